import { on } from "../lib/dom.js";
import { valuesOf } from "../lib/form-values.js";
import { onEachPage } from "../lib/page.js";
import { inBrowser } from "../lib/storage.js";
import { toast } from "./toasts.js";

export const preferences = () => inBrowser.get("preferences") ?? {};

on("change", "form[data-preferences]", async (_, form) => {
  inBrowser.set("preferences", { ...preferences(), ...(await valuesOf(form)) });
  toast("Saved.");
});

onEachPage((root) => {
  const chosen = preferences();
  document.documentElement.classList.toggle("no-shortcuts", chosen.shortcuts === false);
  for (const control of root.querySelectorAll("form[data-preferences] [name]")) {
    const value = chosen[control.name.replace("[]", "")];
    if (value === undefined) continue;
    if (control.type !== "checkbox") control.value = value;
    else control.checked = Array.isArray(value) ? value.includes(control.value) : value;
  }
});
