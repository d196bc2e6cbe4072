// Words that are selected on a slide, or in its text, are offered as a concept.
import { on } from "../lib/dom.js";

const MOST_WORDS = 10;
const EDGES = /^[^\p{L}\p{N}]+|[^\p{L}\p{N})+]+$/gu;

const spaced = (text) => text.replace(/\s+/g, " ");

/** A drag often starts or ends inside a word. */
function inWholeWords(selection) {
  const { startContainer: first, startOffset, endContainer: last, endOffset } = selection.getRangeAt(0);
  const text = selection.toString();
  const before = /^[\p{L}\p{N}]/u.test(text) && first.data?.slice(0, startOffset).match(/[\p{L}\p{N}]*$/u)[0];
  const after = /[\p{L}\p{N}]$/u.test(text) && last.data?.slice(endOffset).match(/^[\p{L}\p{N}]*/u)[0];
  return (before || "") + text + (after || "");
}

/** Its words, its place on the screen and its passage. Null if it is no phrase of the lecture. */
function selected() {
  const selection = getSelection();
  const source = document.querySelector("#source .shown");
  if (selection.isCollapsed || !source?.contains(selection.anchorNode) || !source.contains(selection.focusNode)) return null;
  let words = spaced(inWholeWords(selection)).replace(EDGES, "");
  if (!words.includes("(")) words = words.replace(/\)+$/, "");
  if (!words || words.split(" ").length > MOST_WORDS) return null;
  const passages = [...source.querySelectorAll("[data-passage]")];
  // On the picture, it is in the slide's passage that has the same words.
  const passage = passages.find((shown) => shown.contains(selection.anchorNode))
    ?? passages.find((shown) => spaced(shown.textContent).includes(words));
  return { words, passage, box: selection.getRangeAt(0).getBoundingClientRect() };
}

function offer() {
  const button = document.getElementById("add-selection");
  const phrase = selected();
  if (!button) return;
  button.hidden = !phrase;
  if (!phrase) return;
  button.textContent = `Add “${phrase.words}” as a concept`;
  // A phone's own menu stands above the selection, and its handles just below.
  button.style.top = `${Math.min(phrase.box.bottom + 20, innerHeight - 110)}px`;
  button.style.left = `${Math.max(8, Math.min(phrase.box.left, innerWidth - button.offsetWidth - 8))}px`;
}

document.addEventListener("selectionchange", offer);
document.addEventListener("scroll", offer, { capture: true, passive: true });

// Pressing a button must not end the selection.
on("mousedown", "#add-selection, .adds-concept", (event) => event.preventDefault());
on("click", "#add-selection", () => document.querySelector(".adds-concept").click());

// Before the dialog opens, which takes the selection away.
document.addEventListener("click", ({ target }) => {
  if (!target.closest(".adds-concept")) return;
  const { name, words, chunk } = document.getElementById("add-concept").elements;
  const phrase = selected();
  const text = phrase?.words ?? "";
  name.value = /^\p{Ll}+(?![\p{L}\p{N}])/u.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  words.value = text;
  chunk.value = (phrase?.passage ?? document.querySelector("#source [data-passage]"))?.dataset.passage ?? "";
}, true);
