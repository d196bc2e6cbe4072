// Brings the page up to date in place, keeping the reader where they were.
import { request } from "./api.js";

const FOCUSABLE = "a, button, input, select, textarea, summary";
const preparers = [];

/** Runs now, and again on each part that is put in later. */
export function onEachPage(prepare) {
  preparers.push(prepare);
  prepare(document);
}

export function prepare(root) {
  for (const preparer of preparers) preparer(root);
}

export async function fetchPage(options) {
  const reply = await request("GET", location.href, options);
  if (reply.redirected) location.assign(reply.url);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

const nameOf = (element) => element.id || element.name || element.textContent.trim();

export function replace(old, fresh) {
  // A dialog's work is done, so the focus goes back to what opened it.
  const active = document.activeElement?.closest("dialog")?.previousElementSibling ?? document.activeElement;
  const place = [...old.querySelectorAll(FOCUSABLE)].filter((control) => !control.closest("dialog")).indexOf(active);
  const opened = [...old.querySelectorAll("details[open] > summary")].map(nameOf);
  for (const kept of old.querySelectorAll("[data-kept]")) fresh.querySelector(`#${kept.id}`)?.replaceWith(kept);
  old.replaceWith(fresh);
  for (const summary of fresh.querySelectorAll("summary")) {
    if (opened.includes(nameOf(summary))) summary.parentElement.open = true;
  }
  prepare(fresh);
  if (place < 0) return;
  const candidates = [...fresh.querySelectorAll(FOCUSABLE)].filter((control) => !control.closest("dialog"));
  const same = candidates.find((control) => nameOf(control) === nameOf(active));
  (same ?? candidates[place] ?? document.querySelector("main")).focus({ preventScroll: true });
}

let latest = 0;

export async function refresh() {
  const number = ++latest;
  const page = await fetchPage();
  if (number !== latest) return;
  replace(document.querySelector("main"), page.querySelector("main"));
  document.querySelector("#bell .count")?.replaceWith(page.querySelector("#bell .count"));
}
