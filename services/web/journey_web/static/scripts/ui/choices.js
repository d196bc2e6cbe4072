// What is long or seldom wanted, such as a course's thousands of concepts, is fetched only when its dialog opens.
import { allOf, request } from "../lib/api.js";
import { fill, h, on, parsed } from "../lib/dom.js";
import { toast } from "./toasts.js";

async function loadOptions(select) {
  const options = (await allOf(select.dataset.from)).map(({ id, name }) => h("option", { value: id }, name));
  select.replaceChildren(select.options[0], ...options);
}

async function loadPart(part) {
  fill(part, parsed(await (await request("GET", part.dataset.fetches)).text()));
}

on("click", "[data-opens]", (_, { nextElementSibling: dialog }) => {
  const selects = [...dialog.querySelectorAll("select[data-from]")].filter((select) => select.length === 1);
  const loading = [...selects.map(loadOptions), ...[...dialog.querySelectorAll("[data-fetches]:empty")].map(loadPart)];
  Promise.all(loading).catch((error) => toast(error.message, "bad"));
});
