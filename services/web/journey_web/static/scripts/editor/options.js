// A question's options, in rows or in columns.
import { fill, h, parsed } from "../lib/dom.js";
import { isEmpty } from "./text-reader.js";

const MOST_OPTIONS = 26;
const MOST_COLUMNS = 8;

export const letterAt = (at) => String.fromCharCode(65 + at);

export const newOption = (columns) => ({ text: "", reason: "", correct: false, cells: columns.map(() => "") });

export const isUnwritten = (option, columns) => (columns.length ? !option.cells.join("").trim() : isEmpty(option.text));

/** A teacher keeps an explanation for the options as they then are, and is asked again if they change. */
export const signatureOf = (...options) => JSON.stringify(options.map(({ text, cells, correct }) => [text, cells, correct]));

function move({ options }, at, step) {
  options.splice(at + step, 0, ...options.splice(at, 1));
}

/** Each changes the state, and gives a selector for what gets the focus. */
export const OPTION_ACTIONS = {
  addOption({ options, columns }) {
    options.push(newOption(columns));
    return `[data-part^="options.${options.length - 1}."]:not([hidden])`;
  },
  removeOption({ options }, at) {
    options.splice(at, 1);
    return '[data-action="addOption"]';
  },
  moveUp(state, at) {
    move(state, at, -1);
    return `[data-at="${at - 1}"] [data-action^="move"]:enabled`;
  },
  moveDown(state, at) {
    move(state, at, 1);
    return `[data-at="${at + 1}"] [data-action="${at + 2 < state.options.length ? "moveDown" : "moveUp"}"]`;
  },
  keepReason({ options }, at) {
    options[at].keptFor = signatureOf(options[at]);
    return `[data-part="options.${at}.reason"]`;
  },
  keepRationale(state) {
    state.keptFor = signatureOf(...state.options);
    return '[data-part="rationale"]';
  },
  async useColumns(state, _, reader) {
    for (const option of state.options) option.cells = [(await reader.part(option.text)).text, ""];
    state.columns = ["", ""];
    return '[data-part="columns.0"]';
  },
  useNoColumns(state) {
    for (const option of state.options) {
      const images = [...parsed(option.text).querySelectorAll("img")];
      const named = option.cells.map((cell, at) => cell && [state.columns[at], cell].filter(Boolean).join(": "));
      option.text = h("p", {}, named.filter(Boolean).join("; "), images).outerHTML;
      option.cells = [];
    }
    state.columns = [];
    return '[data-action="useColumns"]';
  },
  addColumn({ options, columns }) {
    for (const cells of [columns, ...options.map((option) => option.cells)]) cells.push("");
    return `[data-part="columns.${columns.length - 1}"]`;
  },
  removeColumn({ options, columns }, at) {
    for (const cells of [columns, ...options.map((option) => option.cells)]) cells.splice(at, 1);
    return '[data-action="addColumn"]';
  },
};

/** A copy of one of the editor's templates. In its labels, # stands for the option's letter or the column's number. */
function copyOf(root, name, at, mark) {
  const copy = root.querySelector(`template[data-for="${name}"]`).content.firstElementChild.cloneNode(true);
  copy.dataset.at = at;
  for (const labelled of copy.querySelectorAll("[aria-label]")) labelled.ariaLabel = labelled.ariaLabel.replace("#", mark);
  for (const field of copy.querySelectorAll("[data-part]")) field.dataset.part = field.dataset.part.replace("#", at);
  return copy;
}

export function drawOptions(root, { options, columns }) {
  const disable = (holder, action, isDisabled) => (holder.querySelector(`[data-action="${action}"]`).disabled = isDisabled);
  fill(root.querySelector("[data-headings]"), columns.map((_, at) => {
    const heading = copyOf(root, "heading", at, at + 1);
    disable(heading, "removeColumn", columns.length <= 2);
    return heading;
  }));
  fill(root.querySelector("[data-options]"), options.map((option, at) => {
    const row = copyOf(root, "option", at, letterAt(at));
    row.querySelector(".letter").textContent = letterAt(at);
    Object.assign(row.querySelector("[type=radio]"), { name: "key", checked: option.correct });
    row.querySelector('[data-part$=".text"]').hidden = columns.length > 0;
    fill(row.querySelector(".cells"), columns.map((_, column) => h("input", { "data-part": `options.${at}.cells.${column}` })));
    disable(row, "moveUp", at === 0);
    disable(row, "moveDown", at === options.length - 1);
    disable(row, "removeOption", options.length <= 2);
    return row;
  }));
  root.classList.toggle("has-columns", columns.length > 0);
  disable(root, "addOption", options.length >= MOST_OPTIONS);
  disable(root, "addColumn", columns.length >= MOST_COLUMNS);
}

/** This follows the typing of a heading, so it redraws nothing. */
export function labelCells(root, { columns }) {
  for (const [at, row] of root.querySelectorAll("[data-options] > *").entries()) {
    for (const [column, cell] of row.querySelectorAll(".cells input").entries()) {
      cell.placeholder = columns[column];
      cell.ariaLabel = `Option ${letterAt(at)}, ${columns[column] || `column ${column + 1}`}`;
    }
  }
}
