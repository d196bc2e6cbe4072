// A course has thousands of concepts, so a list of them is fetched only when its dialog opens.
import { api } from "./api.js";
import { h, on } from "./dom.js";
import { toast } from "./toasts.js";

async function load(select) {
  const options = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await api("GET", `${select.dataset.from}?limit=500${cursor && `&cursor=${cursor}`}`);
    options.push(...page.items.map(({ id, name }) => h("option", { value: id }, name)));
    cursor = page.next;
  }
  select.replaceChildren(select.options[0], ...options);
}

on("click", "[data-opens]", (_, button) => {
  for (const select of button.nextElementSibling.querySelectorAll("select[data-from]")) {
    if (select.length === 1) load(select).catch((error) => toast(error.message, "bad"));
  }
});
