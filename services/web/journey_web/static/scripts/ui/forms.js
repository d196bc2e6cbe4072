// Sends the forms of templates/macros/forms.html. A refusal leaves a form as it was typed.
import { request } from "../lib/api.js";
import { refusalOf } from "../decisions.js";
import { showInDialog } from "./dialogs.js";
import { fill, h, newId, notice, on, parsed } from "../lib/dom.js";
import { forgetDraft } from "./drafts.js";
import { valuesOf } from "../lib/form-values.js";
import { refresh } from "../lib/page.js";
import { toast, toastOnNextPage } from "./toasts.js";

const PLACEHOLDER = /\{(\w+)\}/g;
const CHANGED_SINCE = ["urn:journey:problem:changed-since", "urn:journey:problem:item-has-changed"];
const CONFIRM_FIRST = "urn:journey:problem:confirm-first";
const lastTries = new WeakMap();

async function requestOf(form, options, submitter) {
  const [own, pressed] = [form, submitter].map((element) => JSON.parse(element?.dataset.body ?? "null"));
  const values = await valuesOf(form, { ...own, ...pressed });
  const [method, template] = options.request.split(" ");
  const path = template.replace(PLACEHOLDER, (_, name) => {
    const value = values[name];
    delete values[name];
    return encodeURIComponent(value);
  });
  const fingerprint = JSON.stringify([path, values], (_, value) => (value instanceof File ? [value.name, value.size, value.lastModified] : value));
  // The same request again has the same key, so one that did arrive takes no second effect.
  if (lastTries.get(form)?.fingerprint !== fingerprint) lastTries.set(form, { fingerprint, key: newId() });
  let body = options.part ? values[options.part] : values;
  if (form.enctype === "multipart/form-data") {
    body = new FormData();
    for (const [name, value] of Object.entries(values)) body.set(name, value);
  } else if (!own && !Object.keys(values).length) body = undefined;
  return [method, `/api${path}`, { body, key: lastTries.get(form).key }];
}

/** The API names a field by its path. People know it by its label, if the form has that field. */
function inOwnWords(form, error) {
  const labelled = (error.fields ?? []).map(({ path, message }) => {
    const control = [...form.elements].find(({ name }) => `body.${name.replace(/\[(\d+)\]/g, ".$1").replace("[]", "")}` === path);
    control?.setAttribute("aria-invalid", "true");
    const caption = control?.name.endsWith("[]")
      ? control.closest("fieldset")?.querySelector("legend")
      : control?.labels?.[0]?.querySelector(".caption");
    const label = caption?.firstChild.textContent.trim() ?? control?.ariaLabel;
    return label && `${label}: ${message}`;
  });
  return labelled.length && labelled.every(Boolean) ? labelled.join(" ") : error.message;
}

export function showRefusal(form, error) {
  const message = inOwnWords(form, error);
  const isStale = CHANGED_SINCE.includes(error.type);
  if (form.matches(".act") && !form.closest("dialog")) {
    if (isStale) refresh().catch(() => {});
    return toast(message, "bad");
  }
  form.querySelector("[data-opens-on-refusal]")?.setAttribute("open", "");
  const places = error.faults ?? [];
  const isToldAlready = places.length === 1 && message.includes(places[0].message);
  const faults = (isToldAlready ? [] : places).map(({ row, column, message: fault }) =>
    h("li", {}, row ? `Row ${row}${column ? `, ${column}` : ""}: ` : "", fault));
  const outcome = form.querySelector(".outcome");
  const refusalNotice = notice(message, "bad");
  if (isStale) refusalNotice.append(h("button.small", { type: "button", onclick: () => location.reload() }, "Show it as it is now"));
  fill(outcome, refusalNotice, faults.length > 0 && h("ul.bullets", {}, faults));
  outcome.scrollIntoView({ block: "nearest" });
}

async function send(form, options, submitter) {
  const [method, url, sent] = await requestOf(form, options, submitter);
  const headers = {
    ...(options.show && { "X-Show-As": options.show }),
    ...(options.etag && { "If-Match": `"${options.etag}"` }),
  };
  const reply = await request(method, url, { ...sent, headers });
  const text = await reply.text();
  lastTries.delete(form);
  if (options.show) return { shown: parsed(text) };
  const answer = text ? JSON.parse(text) : {};
  if (options.etag && answer.etag) form.dataset.etag = answer.etag;
  const refusal = "follows" in options && (await refusalOf(answer.status_url));
  if (refusal) throw new Error(refusal);
  return { answer };
}

/** Where the server tells of a consequence, it asks. Null if the answer is no. */
async function sendOrAsk(form, options, submitter) {
  try {
    return await send(form, options, submitter);
  } catch (error) {
    if (error.type !== CONFIRM_FIRST) throw error;
    if (!confirm(`${error.message} Go ahead?`)) return null;
    const confirmed = `${options.request}${options.request.includes("?") ? "&" : "?"}confirm=true`;
    return send(form, { ...options, request: confirmed }, submitter);
  }
}

async function goOn(form, options, { answer, shown }, submitter) {
  if ("stays" in options) {
    if (JSON.parse(options.body ?? "{}").apply) forgetDraft(form);
    const place = form.querySelector(".reply");
    fill(place, shown);
    place.tabIndex = -1;
    return place.focus();
  }
  forgetDraft(form);
  const done = options.done?.replace(PLACEHOLDER, (whole, name) => answer?.[name] ?? whole);
  if (options.then) {
    if (done) toastOnNextPage(done);
    return location.assign(options.then.replace(PLACEHOLDER, (_, name) => encodeURIComponent(answer[name])));
  }
  for (const { dataset } of shown?.querySelectorAll("[data-decision]") ?? []) {
    const refusal = await refusalOf(dataset.decision);
    if (refusal) shown.append(notice(refusal, "bad"));
  }
  const isGoodNews = !shown?.querySelector(":is(.notice, code):not(.good)");
  // A page that keeps its own state takes the news itself.
  if (form.dispatchEvent(new CustomEvent("saved", { bubbles: true, cancelable: true, detail: { submitter } }))) {
    await refresh().catch(() => toast("It is saved, but the page could not be brought up to date. Reload it.", "bad"));
  }
  form.closest("dialog")?.close();
  if (!isGoodNews) showInDialog(shown);
  else if (shown || done) toast(shown?.textContent.trim() ?? done);
}

on("submit", "form[data-request]", async (event, form) => {
  event.preventDefault();
  const options = { ...form.dataset, ...event.submitter?.dataset };
  if (form.ariaBusy === "true" || (options.confirm && !confirm(options.confirm))) return;
  if ("needsChoice" in options && !form.querySelector('[name$="[]"]:checked')) {
    return showRefusal(form, new Error("Tick at least one first."));
  }
  form.ariaBusy = "true";
  fill(form.querySelector(".outcome"));
  for (const control of form.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
  try {
    const sent = await sendOrAsk(form, options, event.submitter);
    if (sent) await goOn(form, options, sent, event.submitter);
    // It stays busy while the next page loads, or a second press would send it again.
    if (sent && options.then && !("stays" in options)) return;
  } catch (error) {
    showRefusal(form, error);
  }
  form.ariaBusy = "false";
});

// A report, and the button in it, are about the form as it was when it was checked.
on("input", "form[data-request]", (event, form) => {
  if (!event.target.closest(".reply")) form.querySelector(".reply")?.replaceChildren();
});

on("click", "[data-checks-all]", (_, button) => {
  const boxes = [...button.form.querySelectorAll("input[type=checkbox]")];
  const wanted = boxes.some((box) => !box.checked);
  for (const box of boxes) box.checked = wanted;
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
