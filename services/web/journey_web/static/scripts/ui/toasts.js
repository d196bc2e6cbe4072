import { h, notice } from "../lib/dom.js";
import { inTab } from "../lib/storage.js";

const SHOWN_MILLISECONDS = 5000;

/** Bad news stays until it is dismissed. */
export function toast(text, tone = "good") {
  const shown = notice(text, tone);
  const shelf = document.getElementById("toasts");
  shelf.querySelector(".good")?.remove();
  shelf.append(shown);
  if (tone === "bad") shown.append(h("button.small", { onclick: () => shown.remove() }, "Dismiss"));
  else setTimeout(() => shown.remove(), SHOWN_MILLISECONDS);
}

export const toastOnNextPage = (text) => inTab.set("toast", text);

if (inTab.get("toast")) toast(inTab.get("toast"));
inTab.remove("toast");
