// A concept's form sends only what was changed, so that a new name does not also put the tags in its author's name.
import { on } from "../lib/dom.js";
import { supplyValues } from "../lib/form-values.js";

const isChanged = (menu) => menu.selectedIndex !== Math.max(0, [...menu.options].findIndex((option) => option.defaultSelected));

on("input", "[data-edits-concept]", (_, form) => {
  supplyValues(form, ({ name, tags = {} }) => {
    if (![...form.querySelectorAll("select")].some(isChanged)) return { name };
    return name === form.elements.name.defaultValue ? { tags } : { name, tags };
  });
});
