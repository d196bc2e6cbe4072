import { h, on } from "../lib/dom.js";

on("click", "[data-opens]", (_, button) => button.nextElementSibling.showModal());
on("click", "[data-closes]", (_, button) => button.closest("dialog").close());

// Ctrl+Enter sends a form from a field in which Enter makes a new line.
on("keydown", "textarea", (event, area) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  [...(area.form?.elements ?? [])].find((control) => control.type === "submit")?.click();
});

/** For a reply that must be read, such as a key that is shown once. */
export function showInDialog(content) {
  const done = h("div.actions", {}, h("button.primary", { "data-closes": true }, "Done"));
  const dialog = h("dialog", { "aria-label": "Please note", onclose: () => dialog.remove() }, content, done);
  document.body.append(dialog);
  dialog.showModal();
}
