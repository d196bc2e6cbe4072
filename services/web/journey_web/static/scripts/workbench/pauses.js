// What a paused run or a priced batch asks of the teacher.
import { counted, h } from "../lib/dom.js";
import { forgetDraft, restoreDraft } from "../ui/drafts.js";
import { editorOf } from "../editor/main.js";
import { valuesOf } from "../lib/form-values.js";
import { showRefusal } from "../ui/forms.js";
import { passage } from "./views.js";

export function priceOf({ items, dollars, dollars_with_retries: most }) {
  const cost = dollars ? `about $${dollars.toFixed(2)}, or $${most.toFixed(2)} with retries` : dollars === null ? "at an unknown price" : "at no cost";
  return `${counted(items, "question")}, ${cost}`;
}

async function editDraft({ id, reason }, draft, answer) {
  const dialog = document.getElementById("draft-dialog");
  const form = dialog.querySelector("form");
  const editor = editorOf(dialog.querySelector(".editor"));
  const fields = await editor.reader.fieldsOf(draft);
  form.dataset.draft = `pause-${id}`;
  form.querySelector(".outcome").replaceChildren();
  restoreDraft(form);
  editor.root.classList.toggle("only-vignette", reason === "vignette");
  editor.open(fields);
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await answer({ edit: await valuesOf(form) });
      forgetDraft(form);
      dialog.close();
    } catch (error) {
      showRefusal(form, error);
    }
  };
  dialog.showModal();
}

function confirmation({ confirmations }, attempt) {
  const boxes = confirmations.map(({ task }) => h("input", { type: "checkbox", value: task }));
  const confirm = () => attempt({ tasks: boxes.filter((box) => box.checked).map((box) => box.value) });
  const offers = confirmations.map(({ document, document_title: title, excerpts, rejected }, at) => [
    excerpts.map((excerpt) => passage({ ...excerpt, document, document_title: title })),
    h("label.check", {}, boxes[at], h("span", {}, `${title} teaches it`, rejected && " (this was rejected before)")),
  ]);
  return [offers, [h("button.primary", { onclick: confirm }, "Confirm and go on")]];
}

/** `answer(payload)` resolves the interrupt, and `answer(null)` cancels it. */
export function pauseCard(interrupt, state, answer, failed) {
  const attempt = (payload) => answer(payload).catch((error) => failed(error.message));
  const button = (name, payload, look = "") => h(`button${look}`, { onclick: () => attempt(payload) }, name);
  const { reason, message, metadata } = interrupt;
  const edit = () => editDraft(interrupt, state.draft, answer).catch((error) => failed(error.message));
  const [body, buttons] =
    reason === "estimate" ? [h("p", {}, `${priceOf(state.estimate)}.`), [button("Start the batch", {}, ".primary")]]
    : reason === "confirmation" ? confirmation(metadata, attempt)
    : [h("p.quiet.small", {}, "Or say below what should be different."), [
        button("Continue", {}, ".primary"),
        reason !== "context" && h("button", { onclick: edit }, "Edit the draft"),
        button("Write it again", { action: "redo" }),
      ]];
  return h("div.nested.flow.tight", {}, h("p", {}, h("b", {}, message)), body, h("div.actions", {}, buttons, button("Cancel", null, ".plain")));
}
