// The question editor of templates/macros/editing.html. Its state is plain JSON, with each field's HTML in it.
import { fill, h, notice, parsed } from "../lib/dom.js";
import { draftOf, forgetDraft, keepInDraft } from "../ui/drafts.js";
import { supplyValues } from "../lib/form-values.js";
import { emptyParagraph, endOf, isBlank, offsetIn, rangeAt, select } from "./caret.js";
import { Alignment, Sharing } from "./objectives-and-case.js";
import { History } from "./history.js";
import { askForFormula, describe, paste } from "./inserts.js";
import { merged } from "./merge-edits.js";
import { OPTION_ACTIONS, drawOptions, labelCells, newOption } from "./options.js";
import { faultOf, questionOf, writtenOptions } from "./question.js";
import { Reader, render } from "./text-reader.js";
import { Toolbar } from "./toolbar.js";

const PREVIEW_AFTER_MILLISECONDS = 300;
const USUAL_OPTIONS = 5;
const DRAFTED = " question";
const CLEARED_REASON = { reason: "", rich_reason: [], misconception: null, evidence_rule: "" };
const editors = new WeakMap();

export function editorOf(root) {
  if (!editors.has(root)) editors.set(root, new Editor(root));
  return editors.get(root);
}

document.addEventListener("selectionchange", () => editors.get(document.activeElement.closest(".editor"))?.noteCaret());

/** The object that holds a field's value, and its name there. */
function placeOf(state, field) {
  const path = field.dataset.part.split(".");
  const name = path.pop();
  return [path.reduce((holder, step) => holder[step], state), name];
}

class Editor {
  /** The field that was last worked in, and the range in it. */
  caret;
  #underWay = new Set();
  #timer;
  #previews = 0;
  #isDragging = false;

  constructor(root) {
    this.root = root;
    this.item = root.dataset.item;
    this.form = root.querySelector("form");
    this.courses = this.form.elements.course;
    this.reader = new Reader(this.courses?.value ?? root.dataset.course);
    this.toolbar = new Toolbar(this);
    const [alignment, sharing] = ["[data-alignment]", "[data-sharing]"].map((part) => root.querySelector(part));
    this.alignment = alignment && new Alignment(this, alignment);
    this.sharing = sharing && new Sharing(this, sharing);
    this.#listen();
    supplyValues(this.form, (named) => this.#values(named));
    this.open(JSON.parse(root.dataset.fields));
    root.classList.add("ready");
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && this.#preview()).observe(root);
  }

  /** Begins on a question, with any changes to it that this tab has kept. */
  open(fields) {
    const { objectives = {}, concepts = {}, case: shared = { isShared: false, with: {} } } = fields;
    const state = { ...this.reader.take(fields), objectives, concepts, case: shared, latestOnly: false };
    if (!state.options.length) state.options = Array.from({ length: USUAL_OPTIONS }, () => newOption([]));
    this.opened = state;
    const { base = {}, changes = {} } = draftOf(this.form)?.[DRAFTED] ?? {};
    const { state: resumed, warnings } = merged(base, changes, this.opened);
    this.state = resumed;
    this.history = new History(this.opened);
    this.history.record(this.state);
    this.say(warnings);
    this.draw();
    this.#mark();
  }

  #listen() {
    const { form } = this;
    const listen = (type, selector, handle) =>
      form.addEventListener(type, (event) => {
        const target = (event.target.closest ? event.target : event.target.parentElement).closest(selector);
        if (target) handle(event, target);
      });
    listen("focusin", "[data-part]", () => this.noteCaret());
    listen("input", "[data-part]", ({ inputType }) => this.takeFields(/^(insertText|insertComposition|deleteContent)/.test(inputType)));
    listen("beforeinput", "[data-part]", (event) => {
      const step = { historyUndo: -1, historyRedo: 1 }[event.inputType];
      if (!step) return;
      event.preventDefault();
      this.undo(step);
    });
    listen("input", "[name=key]", (event, radio) => {
      event.stopPropagation();
      const key = Number(radio.closest("[data-at]").dataset.at);
      for (const [at, option] of this.state.options.entries()) option.correct = at === key;
      this.changed();
    });
    listen("keydown", "input, [data-part]", (event, field) => {
      if (event.key !== "Enter") return;
      if (event.ctrlKey || event.metaKey) form.requestSubmit();
      else if (field.isContentEditable) return;
      event.preventDefault();
    });
    listen("click", "[data-action]", (_, button) => this.attempt(this.#act(button)));
    listen("click", '[contenteditable="true"] :is(img, .formula)', (_, chosen) => {
      chosen.closest("[data-part]").focus();
      if (chosen.matches("img")) describe(this, chosen);
      else askForFormula(this, null, chosen);
    });
    listen("paste", 'input[data-part], [contenteditable="true"]', (event) => {
      event.preventDefault();
      this.noteCaret();
      this.attempt(paste(this, event.clipboardData, this.caret));
    });
    form.addEventListener("dragstart", () => (this.#isDragging = true));
    form.addEventListener("dragend", () => (this.#isDragging = false));
    // A file that is dropped beside a field would otherwise open in place of the page.
    this.root.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    this.root.addEventListener("drop", (event) => this.#drop(event));
    form.addEventListener("reset", () => setTimeout(() => this.#discard()));
    this.courses?.addEventListener("change", () => this.#moveToCourse());
  }

  #drop(event) {
    if (this.#isDragging || event.target.closest("[data-asks]")) return void (this.#isDragging = false);
    event.preventDefault();
    const field = event.target.closest('input[data-part], [contenteditable="true"]');
    const point = document.caretPositionFromPoint?.(event.clientX, event.clientY);
    if (field) this.enter(field.dataset.part);
    else this.resume();
    if (field?.isContentEditable && field.contains(point?.offsetNode)) getSelection().collapse(point.offsetNode, point.offset);
    this.noteCaret();
    this.attempt(paste(this, event.dataTransfer, this.caret));
  }

  #discard() {
    this.state = structuredClone(this.opened);
    this.#moveToCourse();
  }

  /** Objectives, concepts and cases are a course's own. Images are copied when their field is read again. */
  #moveToCourse() {
    if (this.courses && this.courses.value !== this.reader.course) {
      this.reader = new Reader(this.courses.value);
      Object.assign(this.state, { objectives: {}, concepts: {}, case: { isShared: false, with: {} } });
      this.alignment.load();
    }
    this.draw();
    this.changed();
  }

  async #act(button) {
    const at = Number(button.closest("[data-at]")?.dataset.at);
    const focused = await OPTION_ACTIONS[button.dataset.action](this.state, at, this.reader);
    this.draw();
    this.changed();
    this.root.querySelector(focused)?.focus();
  }

  /** Saving waits for it, and its failure is told. */
  attempt(work) {
    const done = work.catch((error) => fill(this.root.querySelector("[data-said]"), notice(error.message, "bad")));
    this.#underWay.add(done);
    done.then(() => this.#underWay.delete(done));
  }

  say(remarks, summary, ...buttons) {
    const notices = [...(summary ? [notice(summary)] : []), ...remarks.map((remark) => notice(remark, "warning"))];
    const status = this.root.querySelector("[data-said]");
    notices[0]?.append(...buttons, h("button.small", { type: "button", onclick: () => fill(status) }, "Dismiss"));
    fill(status, notices);
  }

  noteCaret() {
    const field = document.activeElement;
    if (!field.matches("[data-part]")) return;
    const range = getSelection().rangeCount && getSelection().getRangeAt(0);
    const isWithin = range && field.contains(range.commonAncestorContainer);
    this.caret = { field, range: isWithin ? range.cloneRange() : endOf(field.lastElementChild ?? field) };
    this.toolbar.mark();
  }

  /** Puts the focus and the caret back where they were. */
  resume(caret) {
    const { field, range } = caret ?? this.caret;
    if (!caret && document.activeElement === field) return this.noteCaret();
    field.focus({ preventScroll: true });
    if (field.isContentEditable) select(range);
    this.noteCaret();
  }

  enter(part, offset = Infinity) {
    const field = this.root.querySelector(`[data-part="${part}"]`);
    field?.focus();
    if (field?.isContentEditable) select(rangeAt(field, offset));
    this.noteCaret();
    return this.caret;
  }

  /** All of them, as text can be dragged from one to another. */
  takeFields(isTyping = false) {
    this.noteCaret();
    // When it joins two lines, the browser spells out how each looked.
    for (const styled of this.form.querySelectorAll("[data-part] [style]")) styled.removeAttribute("style");
    for (const field of this.form.querySelectorAll("[data-part]")) {
      const [holder, name] = placeOf(this.state, field);
      const isEmpty = isBlank(field) && !field.querySelector("li");
      holder[name] = field.matches("input") ? field.value : isEmpty ? "" : field.innerHTML;
    }
    this.changed(isTyping);
  }

  change(parts) {
    Object.assign(this.state, parts);
    this.draw();
    this.changed();
  }

  undo(step) {
    const moved = this.history.move(step);
    if (!moved) return;
    this.state = moved.state;
    this.draw();
    this.changed();
    this.enter(moved.caret?.part, moved.caret?.offset);
    if (!this.root.contains(document.activeElement)) this.resume();
  }

  draw() {
    drawOptions(this.root, this.state);
    for (const field of this.root.querySelectorAll("[data-part]")) {
      const [holder, name] = placeOf(this.state, field);
      if (field.matches("input")) field.value = holder[name];
      else fill(field, holder[name] ? parsed(holder[name]) : emptyParagraph());
    }
    this.alignment?.draw();
    this.sharing?.draw();
    const field = this.root.querySelector(`[data-part="${this.caret?.field.dataset.part}"]`) ?? this.root.querySelector("[data-part]");
    this.caret = { field, range: endOf(field.lastElementChild ?? field) };
  }

  get #changes() {
    const isChanged = (name) => JSON.stringify(this.state[name]) !== JSON.stringify(this.opened[name]);
    // Cells make no sense under another version's columns.
    const hasOtherOptions = isChanged("options") || isChanged("columns");
    const names = Object.keys(this.state).filter((name) => (["options", "columns"].includes(name) ? hasOtherOptions : isChanged(name)));
    return Object.fromEntries(names.map((name) => [name, this.state[name]]));
  }

  changed(isTyping = false) {
    const { field, range } = this.caret;
    this.history.record(this.state, { part: field.dataset.part, offset: offsetIn(field, range) }, isTyping);
    this.root.querySelector("[data-until-changed]")?.remove();
    const changes = this.#changes;
    const base = Object.fromEntries(Object.keys(changes).map((name) => [name, this.opened[name]]));
    if (Object.keys(changes).length || (this.courses && draftOf(this.form))) keepInDraft(this.form, DRAFTED, { base, changes });
    else forgetDraft(this.form);
    this.#mark();
  }

  #mark() {
    labelCells(this.root, this.state);
    for (const box of this.root.querySelectorAll("[aria-placeholder]")) box.classList.toggle("blank", isBlank(box));
    this.toolbar.mark();
    this.alignment?.mark();
    this.root.classList.toggle("unsaved", Object.keys(this.#changes).length > 0);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#preview(), PREVIEW_AFTER_MILLISECONDS);
  }

  /** The question as it is written, its preview, and the explanations that its changes have made untrue. */
  async #review() {
    const state = structuredClone(this.state);
    const { course } = this.reader;
    const before = (await questionOf(this.opened, this.reader)).question;
    const written = await questionOf(state, this.reader);
    const review = await render("preview", { course, before, is_shared: state.case.isShared, ...written });
    const outdated = review.outdated_reasons.map((at) => `options.${state.options.indexOf(writtenOptions(state)[at])}.reason`);
    return { ...review, written, outdated: review.has_outdated_rationale ? [...outdated, "rationale"] : outdated };
  }

  async #preview() {
    if (!this.root.offsetParent || !this.reader.course) return;
    const number = ++this.#previews;
    const review = await this.#review().catch((error) => ({ error, outdated: [] }));
    if (number !== this.#previews) return;
    const shown = review.error ? notice(`There is no preview just now. ${review.error.message}`, "warning") : parsed(review.html);
    fill(this.root.querySelector("[data-preview]"), shown);
    for (const warning of this.root.querySelectorAll(".outdated")) {
      warning.hidden = !review.outdated.includes(warning.previousElementSibling.dataset.part);
    }
  }

  async #values({ key, ...named }) {
    await Promise.all(this.#underWay);
    const isWhole = !this.root.matches(".only-vignette");
    const [fault, part] = (isWhole && faultOf(this.state)) || [];
    if (part) this.enter(part);
    if (fault) throw new Error(fault);
    const { written: { question, kept }, outdated_reasons: reasons, has_outdated_rationale: isOutdated } = await this.#review();
    if (!isWhole) return { vignette: question.vignette, rich_vignette: question.rich_vignette };
    // Unless the teacher keeps an explanation, the bank clears them itself, and then says which.
    const keeps = kept.rationale || kept.reasons.length > 0;
    if (keeps || !this.item) {
      for (const at of reasons) Object.assign(question.options[at], CLEARED_REASON);
      if (isOutdated) Object.assign(question, { rationale: "", rich_rationale: [] });
    }
    return { ...named, ...question, ...(this.item && { keep_reasons: keeps }), ...this.alignment?.values(), ...this.sharing?.values() };
  }
}
