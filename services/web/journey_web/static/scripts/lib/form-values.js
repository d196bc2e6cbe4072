// A form's fields, as the API's JSON.
//
//   name        a path, such as `admin.email`, `options[0].text`, or `roles[]` for checkboxes
//   data-path   stands for the name
//   data-as     one of READERS
//   data-empty  an empty field is left out, unless this says "null", "keep" or "drop-row"
//   data-if-changed  leaves it out while it is as the page gave it
import { momentOf } from "./school-time.js";

const split = (text, at) => text.split(at).map((part) => part.trim()).filter(Boolean);
const DROPPED = Symbol("dropped");
const READERS = {
  number: Number,
  share: (text) => Number(text) / 100,
  list: (text) => split(text, /[,;]/),
  lines: (text) => split(text, "\n"),
  letters: (text) => split(text.toUpperCase(), /[,;\s]+/),
  "datetime-local": momentOf,
};

function pathOf(control) {
  const written = control.dataset.path ?? control.name;
  if (written.startsWith("[")) return JSON.parse(written);
  return [...written.matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([name, index]) => (index ? Number(index) : name));
}

function holderOf(body, path) {
  return path.slice(0, -1).reduce((at, step, depth) => (at[step] ??= typeof path[depth + 1] === "number" ? [] : {}), body);
}

/** A browser refuses to read a file that has been saved again since it was chosen. */
async function requireUnchanged(input) {
  try {
    await input.files[0].slice(0, 1).arrayBuffer();
  } catch {
    input.value = "";
    throw new Error("The file has changed since you chose it. Choose it again.");
  }
}

async function valueOf(control) {
  const { as, empty } = control.dataset;
  if (control.type === "radio") return control.checked ? control.value : undefined;
  if (control.type === "checkbox" && !control.hasAttribute("value")) return control.checked;
  if ("ifChanged" in control.dataset && control.value === control.defaultValue) return undefined;
  if (control.dataset.moment && control.value === control.defaultValue) return control.dataset.moment;
  const text = control.type === "checkbox" && !control.checked ? "" : control.value;
  const read = READERS[as ?? control.type] ?? String;
  if (!text.trim()) return empty === "keep" ? read("") : { null: null, "drop-row": DROPPED }[empty];
  if (control.type === "file") await requireUnchanged(control);
  return control.type === "file" ? control.files[0] : read(text);
}

function withoutDropped(value) {
  if (Array.isArray(value)) {
    return value.filter((row) => !Object.values(Object(row)).includes(DROPPED)).map(withoutDropped);
  }
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, withoutDropped(part)]));
}

const suppliers = new WeakMap();

/** For a form that holds more than named fields. `supply` gets their values, and gives the whole body. */
export const supplyValues = (form, supply) => suppliers.set(form, supply);

export async function valuesOf(form, base = {}) {
  const body = structuredClone(base);
  for (const control of form.querySelectorAll(":is(input, select, textarea)[name]:enabled")) {
    const path = pathOf(control);
    if (control.name.endsWith("[]")) {
      const listed = (holderOf(body, path)[path.at(-1)] ??= []);
      if (control.checked ?? control.value) listed.push(control.value);
      continue;
    }
    const value = await valueOf(control);
    if (value !== undefined) holderOf(body, path)[path.at(-1)] = value;
  }
  return (suppliers.get(form) ?? ((named) => named))(withoutDropped(body));
}
