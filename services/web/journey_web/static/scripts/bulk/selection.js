// The chosen questions, each with the version that was shown. They last while the filters do.
import { api } from "../lib/api.js";
import { on } from "../lib/dom.js";
import { onEachPage } from "../lib/page.js";
import { inTab } from "../lib/storage.js";
import { toast } from "../ui/toasts.js";
import { questions } from "./parts.js";

const MOST = 5000;

function scope() {
  const filters = [...new URLSearchParams(location.search)].filter(([name, value]) => value && name !== "page");
  return `${location.pathname}?${new URLSearchParams(filters.sort())}`;
}

const kept = inTab.get("chosen");
const versions = new Map(kept?.scope === scope() ? kept.versions : []);
const boxes = () => [...document.querySelectorAll("[data-chooses]:enabled")];

export const chosen = () => [...versions].map(([item, version]) => ({ item, version }));

export function chooseNone() {
  versions.clear();
  show();
}

function choose({ dataset }, isChosen) {
  if (isChosen) versions.set(dataset.chooses, Number(dataset.version));
  else versions.delete(dataset.chooses);
}

function show() {
  inTab.set("chosen", { scope: scope(), versions: [...versions] });
  const bar = document.querySelector(".bulk");
  if (!bar) return;
  for (const box of boxes()) box.checked = versions.has(box.dataset.chooses);
  const elsewhere = versions.size - boxes().filter((box) => box.checked).length;
  const count = `${questions(versions.size)} chosen${elsewhere ? `, ${elsewhere.toLocaleString("en")} on other pages` : ""}`;
  bar.querySelector("[data-count]").textContent = versions.size ? count : "No question is chosen";
  bar.querySelector("[data-choose=none]").hidden = !versions.size;
  bar.querySelector("fieldset").disabled = !versions.size;
}

async function allFrom(path) {
  if (path.startsWith("/v1/item-selection")) return api("GET", path);
  const found = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await api("GET", `${path}&limit=500${cursor && `&cursor=${cursor}`}`);
    found.push(...page.items.map(({ subject, parts }) => ({ item: subject, version: Number(parts[0]) })));
    if (found.length > MOST) throw new Error(`Over ${questions(MOST)} match. Narrow it by course.`);
    cursor = page.next;
  }
  return found;
}

async function chooseAll(button) {
  const bar = button.closest(".bulk");
  bar.querySelector("[data-count]").textContent = "Finding them…";
  button.disabled = true;
  try {
    const found = await allFrom(bar.dataset.allFrom);
    versions.clear();
    for (const { item, version } of found) versions.set(item, version);
    // What this page shows counts, though the bank may have a newer version by now.
    for (const box of boxes()) choose(box, true);
  } catch (error) {
    toast(error.message, "bad");
  }
  button.disabled = false;
}

on("change", "[data-chooses]", (_, box) => {
  choose(box, box.checked);
  show();
});

on("click", "[data-choose]", async (_, button) => {
  const what = button.dataset.choose;
  if (what === "all") await chooseAll(button);
  else if (what === "page") for (const box of boxes()) choose(box, true);
  else versions.clear();
  show();
});

onEachPage(() => {
  for (const box of boxes()) {
    if (versions.get(box.dataset.chooses) !== Number(box.dataset.version)) choose(box, false);
  }
  show();
});
