// What the dialogs of bulk actions share.
import { fill, h } from "../lib/dom.js";

const LONGEST_OPEN = 5;

export const questions = (count) => `${count.toLocaleString("en")} question${count === 1 ? "" : "s"}`;

export function openDialog(title) {
  const body = h("div.flow.tight");
  const dialog = h("dialog.wide", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", {}, title), body);
  document.body.append(dialog);
  dialog.showModal();
  const show = (...parts) => {
    fill(body, parts);
    // The focus goes to the words, so that no second Enter agrees to what has not been read.
    body.tabIndex = -1;
    (body.querySelector("input") ?? body).focus();
  };
  return { dialog, show };
}

export const closer = (label) => h("button", { type: "button", "data-closes": true }, label);

export const waiting = (words) => [h("p", { role: "status" }, words), h("progress", { "aria-label": words })];

export function listed(summary, items) {
  const link = ({ item, name }) => h("li", {}, h("a", { href: `/items/${item}`, target: "_blank" }, name));
  const list = h("div.scrolls.long", { tabindex: 0, role: "group", "aria-label": summary }, h("ul.bullets.small.linked", {}, items.map(link)));
  return h("details", { open: items.length <= LONGEST_OPEN }, h("summary", {}, summary), list);
}

/** A list for each thing that is said of some of them. */
export function grouped(items, field, summary) {
  const groups = new Map();
  for (const item of items.filter((item) => item[field])) {
    if (!groups.has(item[field])) groups.set(item[field], []);
    groups.get(item[field]).push(item);
  }
  return [...groups].map(([reason, group]) => listed(summary(questions(group.length), reason), group));
}

export const leftOut = (left) => grouped(left, "reason", (count, reason) => `${count} left out: ${reason}`);
