// What is typed is kept in this tab until it is saved, so that a reload or a sign-in loses none.
import { fill, h, notice, on } from "../lib/dom.js";
import { onEachPage } from "../lib/page.js";
import { inTab } from "../lib/storage.js";

const KEPT = "form:is([data-request], [data-draft]):not([data-forgets], .act)";
// In a draft, the etag of the form when its typing began. No field has this name.
const TYPED_OVER = " etag";

/** A form's body names the version that it edits, so a draft is never laid over a later one. */
function nameOf({ dataset: { draft, request, body } }) {
  return `draft:${location.pathname}:${draft ?? `${request}:${body}`}`;
}

const keyOf = (control) => (control.type === "checkbox" ? `${control.name}=${control.value}` : control.name);

export const draftOf = (form) => inTab.get(nameOf(form));

export const keepInDraft = (form, key, value) =>
  inTab.set(nameOf(form), { [TYPED_OVER]: form.dataset.etag, ...draftOf(form), [key]: value });

export const forgetDraft = (form) => inTab.remove(nameOf(form));

export function keepControl(form, control) {
  if (!control.name || ["password", "file"].includes(control.type)) return;
  const value = control.type === "checkbox" ? control.checked : control.value;
  keepInDraft(form, keyOf(control), value);
}

on("input", KEPT, ({ target }, form) => keepControl(form, target));

export function restoreDraft(form) {
  const draft = draftOf(form);
  if (!draft) return;
  for (const control of form.elements) {
    const value = draft[keyOf(control)];
    if (value === undefined) continue;
    if (control.type === "checkbox") control.checked = value;
    else if (control.type === "radio") control.checked = control.value === value;
    else control.value = value;
  }
  const outcome = form.querySelector(".outcome");
  if (!outcome) return;
  const discard = () => {
    form.reset();
    forgetDraft(form);
    fill(outcome);
  };
  const banner = draft[TYPED_OVER] === form.dataset.etag
    ? notice("This holds changes that you have not saved.")
    : notice("This was changed while you were typing. Your changes are laid over the new version, and are not saved.", "warning");
  banner.append(h("button.small", { type: "button", onclick: discard }, "Discard them"));
  fill(outcome, banner);
}

onEachPage((root) => {
  for (const form of root.querySelectorAll(KEPT)) restoreDraft(form);
});

on("submit", "#sign-out", () => inTab.clear());
