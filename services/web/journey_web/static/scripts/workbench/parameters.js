// The chips. The server changes them only when it has understood something new.
import { fill, h } from "../lib/dom.js";
import { preferences } from "../ui/preferences.js";

const NUMBERS = ["bloom", "week", "count"];
const BLANK = {
  concepts: [], objectives: [], scope: "chosen", week: null, count: null, bloom: null, difficulty: null,
  shell: null, instructions: null, use: "secure", mode: "checkpoints", pauses: ["options", "warnings"],
};

const known = (given) => Object.fromEntries(Object.keys(BLANK).map((name) => [name, given[name] ?? BLANK[name]]));

export const asksForMany = ({ count, scope, week, concepts, objectives }) =>
  count > 1 || scope !== "chosen" || week !== null || (!count && concepts.length + objectives.length > 1);

export class Parameters {
  form = document.getElementById("parameters");
  isSingle = true;
  #objectives = [];

  constructor({ values, shared }, changed) {
    this.shared = shared;
    this.changed = changed;
    this.set(values ?? preferences());
    const adding = document.getElementById("concept");
    this.form.addEventListener("input", ({ target: { name, value } }) => {
      if (!name) return;
      this.values[name] = value.trim() === "" ? null : NUMBERS.includes(name) ? Number(value) : value;
      changed();
    });
    adding.addEventListener("change", () => this.takeTyped());
    adding.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !adding.value) return;
      event.preventDefault();
      this.takeTyped();
    });
  }

  takeTyped() {
    const adding = document.getElementById("concept");
    if (adding.value.trim()) this.add("concepts", adding.value.trim());
    adding.value = "";
  }

  add(kind, subject) {
    if (this.isSingle) Object.assign(this.values, { concepts: [], objectives: [] });
    this.set({ ...this.values, scope: "chosen", [kind]: [...new Set([...this.values[kind], subject])] });
    this.changed();
  }

  set(values) {
    this.values = known(values);
    for (const control of this.form.querySelectorAll("[name]")) control.value = this.values[control.name] ?? "";
    this.showSubjects();
  }

  showSubjects(objectives = this.#objectives) {
    this.#objectives = objectives;
    const names = {
      concepts: (id) => [...document.getElementById("concepts").options].find((option) => option.dataset.id === id)?.value ?? id,
      objectives: (id) => objectives.find((objective) => objective.id === id)?.text ?? "An objective",
    };
    const chip = (kind, subject) => {
      const name = names[kind](subject);
      const remove = () => {
        this.set({ ...this.values, [kind]: this.values[kind].filter((other) => other !== subject) });
        document.getElementById("concept").focus();
        this.changed();
      };
      const button = h("button", { type: "button", "aria-label": `Remove ${name}`, onclick: remove }, "×");
      return h("span.chip.subject", { title: name }, h("span", {}, name), button);
    };
    fill(document.getElementById("subjects"), Object.keys(names).map((kind) => this.values[kind].map((subject) => chip(kind, subject))));
  }

  /** As the mode in use means them. */
  get asked() {
    return this.isSingle ? { ...this.values, scope: "chosen", week: null, count: 1 } : this.values;
  }

  share(values = this.asked) {
    this.shared = JSON.stringify(known(values));
    return values;
  }

  /** Gives whether they were news. */
  takeFromServer(values) {
    if (JSON.stringify(known(values)) === this.shared) return false;
    this.set(this.share(values));
    return true;
  }
}
