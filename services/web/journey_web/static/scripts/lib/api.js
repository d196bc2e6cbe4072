// Requests to our own server, which outlast the end of a sign-in.
import { fill, newId, notice } from "./dom.js";
import { person } from "./storage.js";

const OFFLINE = "The server can't be reached. Nothing that you typed is lost, so try again.";
const STALE = "urn:journey:problem:stale-form";

let csrfToken = document.querySelector("meta[name=csrf-token]").content;
let signingIn = null;

export class Refusal extends Error {
  constructor(status, problem) {
    super(problem.detail);
    this.status = status;
    this.type = problem.type;
    this.fields = problem.fields ?? [];
    this.faults = problem.faults ?? [];
  }

  /** Whether the very same request may work later. */
  get mayPass() {
    return this.status === 0 || this.status === 401 || this.status === 429 || this.status >= 500;
  }
}

async function reach(url, options) {
  try {
    return await fetch(url, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Refusal(0, { detail: OFFLINE });
  }
}

const problemOf = (reply) =>
  reply.json().catch(() => ({ detail: `The server answered ${reply.status}. Try again shortly.` }));

async function renewCsrfToken() {
  csrfToken = (await (await reach("/csrf-token")).json()).token;
}

/** With `quiet`, an ended sign-in is a refusal like any other, and no one is asked to sign in. */
export async function request(method, url, { body, headers, key = newId(), signal, quiet } = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  for (let tries = 0; ; tries += 1) {
    const reply = await reach(url, {
      method,
      signal,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        "X-CSRF-Token": csrfToken,
        "X-Person": person,
        ...(method === "POST" && { "Idempotency-Key": key }),
        ...(isJson && { "Content-Type": "application/json" }),
        ...headers,
      },
    });
    if (reply.ok) return reply;
    const problem = await problemOf(reply);
    if (problem.type === STALE && tries < 4) await renewCsrfToken();
    else if (reply.status !== 401 || (quiet && tries > 0)) throw new Refusal(reply.status, problem);
    // The first may only mean a token that is out of date, which the server has now dropped.
    else if (tries > 0) await signInAgain();
  }
}

export async function api(method, path, options) {
  const text = await (await request(method, `/api${path}`, options)).text();
  return text ? JSON.parse(text) : null;
}

/** Every page of a list. */
export async function allOf(path) {
  const rows = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await api("GET", `${path}${path.includes("?") ? "&" : "?"}limit=500${cursor && `&cursor=${cursor}`}`);
    rows.push(...page.items);
    cursor = page.next;
  }
  return rows;
}

/** All the requests that are waiting share one dialog. */
function signInAgain() {
  const dialog = document.getElementById("sign-in-again");
  const form = dialog.querySelector("form");
  const outcome = form.querySelector(".outcome");
  signingIn ??= new Promise((resolve, reject) => {
    // They may sign in through their school's provider, in another tab.
    const tryOnReturn = () =>
      fetch("/api/v1/me", { headers: { "X-Person": person } }).then((reply) => reply.ok && dialog.close("in"), () => {});
    addEventListener("focus", tryOnReturn);
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        await renewCsrfToken();
        form.elements.csrf_token.value = csrfToken;
        const body = new URLSearchParams(new FormData(form));
        const reply = await reach("/sign-in", { method: "POST", body, headers: { Accept: "application/json" } });
        if (!reply.ok) throw new Refusal(reply.status, await problemOf(reply));
        dialog.close("in");
      } catch (error) {
        fill(outcome, notice(error.message, "bad"));
      }
    };
    dialog.onclose = () => {
      removeEventListener("focus", tryOnReturn);
      signingIn = null;
      form.elements.password.value = "";
      if (dialog.returnValue === "in") resolve();
      else reject(new Refusal(401, { detail: "It is not saved yet, because your sign-in has ended." }));
    };
    dialog.returnValue = "";
    fill(outcome);
    dialog.showModal();
    form.elements[form.elements.email.value ? "password" : "email"].focus();
  });
  return signingIn;
}
