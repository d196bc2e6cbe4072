// Parts marked data-live="on" show work that is under way, and are asked for until it has ended.
import { pause } from "../lib/dom.js";
import { fetchPage, onEachPage, refresh, replace } from "../lib/page.js";
import { toast } from "./toasts.js";

const FIRST_PAUSE = 500;
const LONGEST_PAUSE = 5000;

let isFollowing = false;

const isLive = (page = document) => page.querySelector('[data-live="on"]');

function isInUse() {
  const hasFile = [...document.querySelectorAll("main input[type=file]")].some((input) => input.value);
  return hasFile || document.querySelector("dialog[open], main :is(input, textarea, select):focus");
}

async function follow() {
  isFollowing = true;
  for (let wait = FIRST_PAUSE; isLive(); wait = Math.min(wait * 1.1, LONGEST_PAUSE)) {
    await pause(wait);
    if (document.hidden) continue;
    const page = await fetchPage({ quiet: true }).catch(() => null);
    if (!page) continue;
    const hasEnded = !isLive(page);
    for (const fresh of page.querySelectorAll("[data-live]")) {
      const old = document.getElementById(fresh.id);
      if (old && !old.querySelector("dialog[open]")) replace(old, fresh);
    }
    if (isLive()) continue;
    // The work may go on in a part that this page does not have yet.
    if (hasEnded) toast("Finished. The page is up to date.", "plain");
    if (!isInUse()) await refresh().catch(() => {});
  }
  isFollowing = false;
}

onEachPage(() => {
  if (!isFollowing && isLive()) follow();
});
