// The buttons and keys that format the field that the caret is in.
import { around, endOf, insert, select } from "./caret.js";
import { askForFigure } from "./figures.js";
import { askForFormula, askForImage } from "./inserts.js";
import { changeTable, neighbour, newTable } from "./tables.js";

const NUMBERINGS = ["1", "I", "i", "a", "A"];
// With Ctrl or ⌘, by the place of the key, as Shift gives another sign on each keyboard.
const SHIFTED_KEYS = { Digit7: "insertOrderedList", Digit8: "insertUnorderedList", KeyZ: "redo" };
const KEYS = { b: "bold", i: "italic", u: "underline", ".": "superscript", ",": "subscript", e: "formula", z: "undo", y: "redo" };

function putTable({ field, range }, headings) {
  const content = new DocumentFragment();
  const table = newTable(headings);
  content.append(table);
  insert(field, range, content);
  if (headings[0]) select(endOf(table.rows[1].cells[0]));
}

/** The browser has the others, under the same names. */
const TOOLS = {
  undo: (editor) => editor.undo(-1),
  redo: (editor) => editor.undo(1),
  table: (editor) => putTable(editor.caret, ["", "", ""]),
  labTable: (editor, button) => putTable(editor.caret, JSON.parse(button.value)),
  changeTable: ({ caret }, button) => select(endOf(changeTable(button.value, around(caret.range, "th, td")))),
  numbering({ caret }) {
    const list = around(caret.range, "ol");
    list.type = NUMBERINGS[(NUMBERINGS.indexOf(list.type || "1") + 1) % NUMBERINGS.length];
  },
  symbol: (_, button) => document.execCommand("insertText", false, button.value),
  formula: askForFormula,
  image: askForImage,
  figure: askForFigure,
};

export class Toolbar {
  constructor(editor) {
    this.editor = editor;
    this.element = editor.root.querySelector("[role=toolbar]");
    this.buttons = [...this.element.querySelectorAll("button")];
    // A press must leave the caret where it is.
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
    this.element.addEventListener("click", ({ target }) => this.#use(target.closest("button")));
    this.element.addEventListener("keydown", (event) => this.#rove(event));
    editor.form.addEventListener("keydown", (event) => this.#onKey(event));
  }

  #use(button) {
    if (!button || button.ariaDisabled === "true") return;
    const { editor } = this;
    const { tool } = button.dataset;
    editor.resume();
    if (tool in TOOLS) TOOLS[tool](editor, button);
    else document.execCommand(tool);
    editor.takeFields();
  }

  #onKey(event) {
    const { key, code, shiftKey, altKey, target } = event;
    const isCommand = (event.ctrlKey || event.metaKey) && !altKey;
    if (target.matches("[type=search]")) return;
    const tool = isCommand && (shiftKey ? SHIFTED_KEYS[code] : KEYS[key.toLowerCase()]);
    const cell = key === "Tab" && target.isContentEditable && around(this.editor.caret.range, "th, td");
    const next = cell && neighbour(cell, shiftKey ? -1 : 1);
    if (tool) this.#use(this.buttons.find((button) => button.dataset.tool === tool));
    else if (next) select(endOf(next));
    else if (altKey && key === "F10") this.buttons.find((button) => button.tabIndex === 0).focus();
    else return;
    event.preventDefault();
  }

  #rove(event) {
    const shown = this.buttons.filter((button) => button.offsetParent);
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step) shown.at((shown.indexOf(event.target) + step) % shown.length).focus();
    else if (event.key === "Escape") this.editor.resume();
    else return;
    event.preventDefault();
  }

  /** Shows what can be done where the caret is, and what is in force there. */
  mark() {
    const { caret: { field, range }, history } = this.editor;
    const mayUse = { undo: history.canUndo, redo: history.canRedo, symbol: true };
    for (const group of this.element.querySelectorAll("[data-within]")) group.hidden = !around(range, group.dataset.within);
    for (const button of this.buttons) {
      const { tool } = button.dataset;
      button.ariaDisabled = String(!(mayUse[tool] ?? field.isContentEditable));
      if (button.ariaPressed) button.ariaPressed = String(field.isContentEditable && field.contains(getSelection().anchorNode) && document.queryCommandState(tool));
    }
  }
}
