// Formulas, images, and whatever is pasted or dropped.
import { api } from "../lib/api.js";
import { fill, h, notice, parsed } from "../lib/dom.js";
import { insert, isBlank, selected } from "./caret.js";
import { isEmpty, render } from "./text-reader.js";

const PREVIEW_AFTER_MILLISECONDS = 200;

function fragmentOf(...nodes) {
  const fragment = new DocumentFragment();
  fragment.append(...nodes);
  return fragment;
}

/** Opens one of the editor's small dialogs. It stays open while `apply` throws. */
function ask(editor, name, value, apply) {
  const dialog = editor.root.querySelector(`dialog[data-asks="${name}"]`);
  const form = dialog.querySelector("form");
  const input = form.querySelector("input, textarea");
  const outcome = form.querySelector(".outcome");
  const { caret } = editor;
  input.value = value;
  fill(outcome);
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      const change = await apply(input.value.trim(), event.submitter?.value === "remove");
      dialog.close();
      editor.resume(caret);
      change();
      editor.takeFields();
    } catch (error) {
      fill(outcome, notice(error.message, "bad"));
    }
  };
  dialog.showModal();
  return { dialog, input, outcome };
}

export function askForFormula(editor, _, existing = selected(editor.caret.range, ".formula")) {
  const { field, range } = editor.caret;
  const rendered = async (latex) => parsed((await render("formula", { latex })).html).firstChild.firstChild;
  const latex = existing?.querySelector("annotation")?.textContent ?? "";
  const { dialog, input, outcome } = ask(editor, "formula", latex, async (typed, removes) => {
    if (removes) return () => existing.remove();
    const formula = await rendered(typed);
    return () => (existing ? existing.replaceWith(formula) : insert(field, range, fragmentOf(formula)));
  });
  dialog.querySelector("[value=remove]").hidden = !existing;
  const preview = async () => {
    const typed = input.value;
    const shown = typed.trim() ? await rendered(typed).catch((error) => error) : "";
    if (input.value !== typed) return;
    const isFault = shown instanceof Error;
    fill(dialog.querySelector("output"), !isFault && shown);
    fill(outcome, isFault && notice(shown.message, "bad"));
  };
  let timer;
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(preview, PREVIEW_AFTER_MILLISECONDS);
  };
  preview();
}

export function describe(editor, image) {
  const { dialog } = ask(editor, "image", image.alt, (typed, removes) => () => (removes ? image.remove() : (image.alt = typed)));
  fill(dialog.querySelector("output"), h("img.exhibit", { src: image.getAttribute("src"), alt: "" }));
}

export function askForImage(editor) {
  const existing = selected(editor.caret.range, "img");
  if (existing) return describe(editor, existing);
  const { caret } = editor;
  const chooser = editor.root.querySelector("[type=file]");
  chooser.value = "";
  chooser.onchange = () => editor.attempt(addImages(editor, caret, [...chooser.files]));
  chooser.click();
}

export async function addImages(editor, { field, range }, files) {
  const images = [];
  for (const file of files) {
    const body = new FormData();
    body.set("file", file);
    const { url } = await api("POST", `/v1/courses/${editor.reader.course}/images`, { body });
    images.push(h("img", { src: `/api${url}`, alt: "" }));
  }
  field.focus();
  insert(field, range, fragmentOf(...images));
  editor.takeFields();
  if (images.length === 1) describe(editor, images[0]);
  else editor.say([], "Choose each image, to describe it for those who can't see it.");
}

/** Word and browsers give a picture of what was copied, beside the thing itself. */
export async function paste(editor, transfer, caret) {
  const html = transfer.getData("text/html");
  const text = transfer.getData("text/plain");
  const files = [...transfer.files];
  const isRich = caret.field.isContentEditable;
  if (files.length && !(html && text.trim())) {
    if (!isRich) throw new Error("An image can't go into a column.");
    return addImages(editor, caret, files);
  }
  if (html || /[\t\n]/.test(text)) await pasteText(editor, caret, { html, text }, isRich);
  else document.execCommand("insertText", false, text);
}

/** Words that are pasted into a line keep the spaces at their ends. */
function spacedLike(text, content) {
  const line = content.children.length === 1 && content.querySelector("p");
  if (line && text.startsWith(" ")) line.prepend(" ");
  if (line && text.endsWith(" ")) line.append(" ");
  return content;
}

async function pasteText(editor, caret, source, mayBeQuestion) {
  const { field, range } = caret;
  const { reader } = editor;
  const isWhole = mayBeQuestion && /^(vignette|lead_in|options\.\d+\.text)$/.test(field.dataset.part);
  const { text, rich_text, question, remarks } = await reader.read({ ...source, find_question: isWhole });
  // A lettered list with no stem is a question's options only if it is pasted among them.
  if (question && (question.lead_in || field.dataset.part.startsWith("options"))) return pasteQuestion(editor, caret, question, remarks, source);
  const content = parsed((await reader.fieldsOf({ rich_lead_in: rich_text })).lead_in.html);
  if (!field.isConnected) throw new Error("Nothing was pasted, as the options changed meanwhile. Paste it again.");
  field.focus();
  if (!field.isContentEditable) field.setRangeText(text.replace(/\s+/g, " "), field.selectionStart, field.selectionEnd, "end");
  else if (!isBlank(content)) insert(field, range, spacedLike(source.text, content));
  editor.takeFields();
  editor.say(remarks);
}

async function pasteQuestion(editor, { field }, question, remarks, source) {
  const { state, reader } = editor;
  const { part } = field.dataset;
  const pasted = reader.take(await reader.fieldsOf(question));
  const hasKey = pasted.options.some(({ correct }) => correct);
  const hasStem = !isEmpty(pasted.vignette + pasted.lead_in);
  const keepsVignette = !hasStem || state.case.isShared || (part !== "vignette" && !isEmpty(state.vignette));
  if (keepsVignette) {
    pasted.lead_in = hasStem ? pasted.vignette + pasted.lead_in : state.lead_in;
    pasted.vignette = state.vignette;
  }
  if (isEmpty(pasted.rationale)) pasted.rationale = state.rationale;
  editor.change(pasted);
  const asText = () => {
    editor.undo(-1);
    editor.attempt(pasteText(editor, editor.enter(part), source, false));
  };
  const summary = `The pasted question has filled the fields. ${hasKey ? "Check its key." : "Mark its key."}`;
  editor.say(remarks, summary, h("button.small", { type: "button", onclick: asText, "data-until-changed": true }, "Paste it as text instead"));
}
