// The concepts that a lecture only mentions are fetched when their list opens, and as its search is typed.
import { request } from "../lib/api.js";
import { fill, on, parsed, pause } from "../lib/dom.js";
import { onEachPage } from "../lib/page.js";
import { toast } from "../ui/toasts.js";

const TYPING_PAUSE = 150;

let latest = 0;

async function search(wait = 0) {
  const number = ++latest;
  await pause(wait);
  const list = document.querySelector("#mentions[open]");
  if (!list || number !== latest) return;
  try {
    const reply = await request("GET", `${list.dataset.from}?${new URLSearchParams({ q: list.querySelector("input").value })}`);
    const found = parsed(await reply.text());
    if (number === latest) fill(document.getElementById("mentions-found"), found);
  } catch (error) {
    toast(error.message, "bad");
  }
}

on("input", "#mentions-search", () => search(TYPING_PAUSE));
// It does not bubble.
document.addEventListener("toggle", ({ target }) => target.id === "mentions" && search(), true);
onEachPage((root) => root.querySelector("#mentions[open]") && search());
