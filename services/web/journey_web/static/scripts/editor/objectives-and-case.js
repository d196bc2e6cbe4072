// What the editor changes beside the text: objectives, concepts and the shared case.
import { allOf, api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { isEmpty } from "./text-reader.js";

const FOUND = 8;
const SEARCH_AFTER_MILLISECONDS = 250;

const sameIds = (one, other) => Object.keys(one).sort().join() === Object.keys(other).sort().join();
const shortened = (text) => (text.length > 160 ? `${text.slice(0, 160)}…` : text);

export class Alignment {
  #offered = null;

  constructor(editor, element) {
    Object.assign(this, { editor, element });
    element.addEventListener("toggle", () => this.load());
    element.querySelector("select").addEventListener("change", ({ target }) => {
      if (target.value) editor.state.concepts[target.value] = target.selectedOptions[0].text;
      target.value = "";
      editor.changed();
      this.draw();
    });
    element.querySelector("[data-latest-only] input").addEventListener("change", ({ target }) => {
      editor.state.latestOnly = target.checked;
      editor.changed();
    });
  }

  /** A course has thousands of concepts, so they are fetched only when they are wanted. */
  load() {
    const { course } = this.editor.reader;
    if (!this.element.open || this.#offered?.course === course) return;
    const lists = ["objectives?status=approved", "item-concepts"].map((list) => allOf(`/v1/courses/${course}/${list}`));
    this.editor.attempt(Promise.all(lists).then(([objectives, concepts]) => {
      this.#offered = { course, objectives: Object.fromEntries(objectives.map(({ id, text }) => [id, text])) };
      const select = this.element.querySelector("select");
      fill(select, select.options[0], concepts.map(({ id, name }) => h("option", { value: id }, name)));
      this.draw();
    }));
  }

  draw() {
    const { state, opened } = this.editor;
    const boxes = (kind, offered) => Object.entries(offered).map(([id, words]) => {
      const onchange = ({ target }) => {
        // An objective of an earlier term is not offered, and the bank leaves its record alone.
        const chosen = Object.entries(offered).filter(([other]) => (other === id ? target.checked : other in state[kind]));
        state[kind] = Object.fromEntries(chosen);
        this.editor.changed();
      };
      return h("label.check", {}, h("input", { type: "checkbox", checked: id in state[kind], onchange }), h("span", {}, words));
    });
    const objectives = boxes("objectives", this.#offered?.objectives ?? {});
    const none = this.#offered ? "The course has no approved objective yet." : "Loading…";
    fill(this.element.querySelector("[data-objectives]"), objectives.length ? objectives : h("p.quiet", {}, none));
    fill(this.element.querySelector("[data-concepts]"), boxes("concepts", { ...opened.concepts, ...state.concepts }));
    this.element.querySelector("[data-latest-only] input").checked = state.latestOnly;
  }

  mark() {
    const { state, opened, item } = this.editor;
    this.element.querySelector("[data-latest-only]").hidden = !item || sameIds(state.concepts, opened.concepts);
  }

  values() {
    const { state: { objectives, concepts, latestOnly }, opened } = this.editor;
    const hasOtherConcepts = !sameIds(concepts, opened.concepts);
    if (hasOtherConcepts && !Object.keys(concepts).length) throw new Error("Keep at least one concept, or add another.");
    return {
      ...(!sameIds(objectives, opened.objectives) && { objectives: Object.keys(objectives), wordings: objectives }),
      ...(hasOtherConcepts && { concepts: Object.keys(concepts), ...(latestOnly && { latest_only: true }) }),
    };
  }
}

/** Its state says which question's case this one `joins`, which others it is shared `with`, and whether it `leaves`. */
export class Sharing {
  #purpose = null;
  #timer;

  constructor(editor, element) {
    Object.assign(this, { editor, element });
    this.search = element.querySelector("[type=search]");
    this.search.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => editor.attempt(this.#find()), SEARCH_AFTER_MILLISECONDS);
    });
    element.addEventListener("click", ({ target }) => {
      const purpose = target.closest("[data-case]")?.dataset.case;
      if (purpose === "leave") this.#set({ isShared: false, leaves: editor.opened.case.isShared && !editor.opened.case.joins, with: {} });
      else if (purpose === "stay") this.#set(editor.opened.case, editor.state.case.joins && editor.opened.vignette);
      else if (purpose) this.#choose(purpose === this.#purpose ? null : purpose);
    });
  }

  #choose(purpose) {
    this.#purpose = purpose;
    this.search.closest("[data-finder]").hidden = !purpose;
    for (const button of this.element.querySelectorAll("[aria-expanded]")) button.ariaExpanded = String(button.dataset.case === purpose);
    fill(this.element.querySelector("[data-found]"));
    if (!purpose) return;
    this.search.focus();
    this.editor.attempt(this.#find());
  }

  async #find() {
    const { reader, item, state } = this.editor;
    const [words, purpose] = [this.search.value, this.#purpose];
    const query = new URLSearchParams({ course: reader.course, limit: 5 * FOUND, ...(words.trim() && { q: words.trim() }) });
    const { items } = await api("GET", `/v1/items?${query}`);
    if (words !== this.search.value || purpose !== this.#purpose) return;
    const isJoining = purpose === "join";
    const isOther = ({ id, case: shared }) => id !== item && !(id in state.case.with) && !(shared && shared.id === state.case.id);
    const found = items.filter((other) => isOther(other) && other.status !== "retired" && (other.vignette || !isJoining));
    const row = (other) => h("li", {},
      h("span.small", {}, shortened(other.stem), other.vignette && !isJoining && h("p.quiet", {}, "This case takes the place of its own vignette.")),
      h("button.small", { type: "button", onclick: () => this.editor.attempt(isJoining ? this.#join(other) : this.#share(other)) },
        isJoining ? "Use its case" : "Share with it", h("span.unseen", {}, `: ${shortened(other.lead_in)}`)));
    const none = h("li.quiet", {}, `No other question ${isJoining ? "with a vignette " : ""}was found.`);
    fill(this.element.querySelector("[data-found]"), found.length ? found.slice(0, FOUND).map(row) : none);
  }

  async #join(other) {
    const { reader } = this.editor;
    const { vignette } = reader.take(await reader.fieldsOf({ vignette: other.vignette, rich_vignette: other.rich_vignette }));
    this.#set({ isShared: true, id: other.case?.id, joins: { id: other.id, name: other.lead_in }, with: {} }, vignette);
  }

  async #share(other) {
    const { case: shared, vignette } = this.editor.state;
    if (isEmpty(vignette)) throw new Error("Write the case in the vignette first.");
    this.#set({ ...shared, isShared: true, with: { ...shared.with, [other.id]: other.lead_in } });
  }

  #set(shared, vignette) {
    this.#choose(null);
    Object.assign(this.editor.state, { case: structuredClone(shared) }, typeof vignette === "string" && { vignette });
    this.editor.draw();
    this.editor.changed();
    this.element.querySelector("[data-case]:not([hidden])").focus();
  }

  draw() {
    const { state, opened, root } = this.editor;
    const { isShared, joins, leaves, with: others } = state.case;
    const notes = [
      joins && `It will share the case of “${shortened(joins.name)}”. You can edit the case once this is saved.`,
      leaves && "It will leave the case, and keep its own copy of the vignette.",
      isShared && !joins && !leaves && opened.case.isShared && "This is a shared case. If you change it, each of its questions gets a new draft.",
      ...Object.values(others).map((name) => `“${shortened(name)}” will share this case, as a new draft.`),
    ];
    fill(this.element.querySelector("[role=status]"), notes.filter(Boolean).map((words) => h("p.small", {}, words)));
    const isChanged = JSON.stringify(state.case) !== JSON.stringify(opened.case);
    const offered = { join: true, share: !joins && !leaves, leave: isShared && !isChanged, stay: isChanged };
    for (const button of this.element.querySelectorAll("[data-case]")) button.hidden = !offered[button.dataset.case];
    const vignette = root.querySelector('[data-part="vignette"]');
    vignette.contentEditable = String(!joins);
    vignette.ariaReadOnly = String(Boolean(joins));
  }

  values() {
    const { joins, leaves, with: others } = this.editor.state.case;
    return {
      ...(joins && { join_case_of: joins.id }),
      ...(leaves && { leave_case: true }),
      ...(Object.keys(others).length > 0 && { share_case_with: Object.keys(others) }),
    };
  }
}
