// Shows a slide beside the lists, and marks the lines that come from it.
import { request } from "../lib/api.js";
import { on, parsed } from "../lib/dom.js";
import { onEachPage, replace } from "../lib/page.js";
import { toast } from "../ui/toasts.js";

const isStacked = matchMedia("(max-width: 999px)");

let latest = 0;
let cameFrom = null;

function markShown() {
  const source = document.getElementById("source");
  if (!source) return;
  const chunks = [...source.querySelectorAll("[data-passage]")].map(({ dataset }) => dataset.passage);
  const isOnePlace = source.dataset.number || chunks.length === 1;
  for (const link of document.querySelectorAll("[data-chunk]")) {
    link.ariaCurrent = isOnePlace && chunks.includes(link.dataset.chunk) ? "true" : null;
  }
  for (const link of document.querySelectorAll(".filmstrip a")) {
    const isShown = link.dataset.number === source.dataset.number;
    link.ariaCurrent = isShown ? "true" : null;
    if (isShown) link.closest("ol").scrollLeft = link.offsetLeft - link.closest("ol").clientWidth / 2 + link.offsetWidth / 2;
  }
}

/** A page is taller than its pane. The quote is about as far down the picture as down the text. */
async function scrollToQuote(source) {
  const [pane, picture, mark] = [".shown", ".slide img", "mark"].map((part) => source.querySelector(part));
  if (!mark) return;
  await picture?.decode().catch(() => {});
  const topOf = (element) => element.getBoundingClientRect().top;
  const text = mark.closest("[data-passage]").parentElement;
  const place = picture?.naturalWidth ? (picture.height * (topOf(mark) - topOf(text))) / text.offsetHeight : topOf(mark) - topOf(pane);
  if (!picture?.naturalWidth || picture.height > pane.clientHeight) pane.scrollTop = place - pane.clientHeight / 3;
}

/** Where the slide is above the lists, it goes there and offers the way back. */
function bringIntoView(link) {
  cameFrom = link;
  const back = document.getElementById("back-to-list");
  back.hidden = false;
  document.getElementById("source").scrollIntoView();
  back.focus({ preventScroll: true });
}

on("click", "a[data-shows]", async (event, link) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const number = ++latest;
  const isFromList = !link.closest(".viewer");
  try {
    const reply = await request("GET", document.getElementById("source").dataset.from + link.search);
    const fresh = parsed(await reply.text()).getElementById("source");
    if (number !== latest) return;
    // A search of the passages belongs to the page, so a passage that has gone is told of there.
    if (fresh.querySelector("form")) return location.assign(link.href);
    replace(document.getElementById("source"), fresh);
    if (isFromList && isStacked.matches) bringIntoView(link);
    await scrollToQuote(fresh);
  } catch (error) {
    toast(error.message, "bad");
  }
});

on("click", "#back-to-list", (_, button) => {
  button.hidden = true;
  cameFrom.scrollIntoView({ block: "center" });
  cameFrom.focus({ preventScroll: true });
});

onEachPage(markShown);
