// The selection in an editable field, and putting things in its place.
import { h } from "../lib/dom.js";

const BLOCKS = "p, div, ul, ol, table";

export const emptyParagraph = () => h("p", {}, h("br"));
export const isBlank = (node) => !node.textContent.trim() && !node.querySelector("img, math, table");

/** The nearest such element around the start of a range, within its field. */
export function around(range, selector) {
  const node = range?.startContainer;
  const found = (node?.closest ? node : node?.parentElement)?.closest(selector);
  return found?.parentElement?.isContentEditable ? found : null;
}

export function select(range) {
  getSelection().removeAllRanges();
  getSelection().addRange(range);
}

export function endOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  range.collapse(isBlank(node));
  return range;
}

/** The image or formula that a range holds, if it holds nothing else. */
export function selected(range, selector) {
  const held = range.cloneContents();
  const [only, ...others] = held.querySelectorAll(selector);
  only?.remove();
  if (!only || others.length || !isBlank(held)) return null;
  const holder = range.commonAncestorContainer;
  return [...holder.querySelectorAll(selector)].find((element) => range.intersectsNode(element));
}

/** How many characters come before the caret, which still means something once a field is redrawn. */
export function offsetIn(field, range) {
  const before = new Range();
  before.setStart(field, 0);
  before.setEnd(range.endContainer, range.endOffset);
  return before.toString().length;
}

export function rangeAt(field, offset) {
  const texts = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
  let left = offset;
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (left <= text.length && text.parentElement.isContentEditable) {
      const range = new Range();
      range.setStart(text, Math.max(left, 0));
      return range;
    }
    left -= text.length;
  }
  return endOf(field.lastElementChild ?? field);
}

/** One paragraph joins the line at the caret. Anything more stands between that line's halves. */
export function insert(field, range, content) {
  range.deleteContents();
  const [first, ...others] = content.childNodes;
  if (!first) return;
  if (first.matches?.("p") && !others.length) content.replaceChildren(...first.childNodes);
  const last = content.lastChild;
  if (!content.querySelector(BLOCKS)) {
    range.insertNode(content);
    range.setStartAfter(last);
    range.collapse(true);
    return select(range);
  }
  const table = around(range, "table");
  if (table) range.setStartAfter(table);
  const rest = new Range();
  rest.setStart(range.startContainer, range.startOffset);
  rest.setEnd(field, field.childNodes.length);
  const after = rest.extractContents();
  for (const half of [field.lastElementChild, after.firstElementChild]) {
    if (half?.matches(BLOCKS) && !half.matches("table") && isBlank(half)) half.remove();
  }
  field.append(content, after);
  if (field.lastElementChild.matches("table")) field.append(emptyParagraph());
  select(endOf(last.matches("table") ? last.rows[0].cells[0] : last));
}
