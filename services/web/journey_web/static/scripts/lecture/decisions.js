// Confirming, verifying and undoing. Each names the version or the decision that the page shows.
import { api } from "../lib/api.js";
import { counted, fill, h, newId, notice, on, pause } from "../lib/dom.js";
import { fetchPage, refresh } from "../lib/page.js";
import { forgetDraft } from "../ui/drafts.js";
import { toast } from "../ui/toasts.js";

const AT_ONCE = 500;
const PATIENCE = 10_000;
const MOST_NAMED = 8;
const LOOKS_AGAIN_AFTER = [1000, 2000, 4000, 8000];
const TIME_TO_NOTICE = 700;

// The same request again has the same key, so one that did arrive takes no second effect.
const keys = new Map();
let isBusy = false;

/** What a ticked box or a menu says of its tasks. Null leaves them for later. */
function answerOf(control) {
  if (control.type !== "checkbox") {
    const { value } = control;
    return value ? { isRejected: value === "reject", choice: ["approve", "reject"].includes(value) ? "" : value } : null;
  }
  if (control.form.id === "verify") return { isRejected: !control.checked };
  const line = control.closest("li");
  const area = line.querySelector("[data-wording]");
  const wording = area && area.value !== area.defaultValue && area.value.trim();
  return { isRejected: !control.checked, choice: line.querySelector("[data-choice]")?.value, wording };
}

function answersIn(form) {
  return [...form.elements].filter((control) => control.dataset.tasks).flatMap((control) => {
    const answer = answerOf(control);
    const titles = JSON.parse(control.dataset.titles);
    const versions = answer ? Object.entries(JSON.parse(control.dataset.tasks)) : [];
    return versions.map(([task, version]) => ({ task, version, title: titles[task], control, ...answer }));
  });
}

function chosenWords(control, choice) {
  const options = control.closest("li").querySelectorAll("option");
  return choice ? [...options].find(({ value }) => value === choice)?.textContent : "";
}

/** A task's version also rises with what this page does not show, such as the wording of another ILO. */
async function atPresentVersions(answers) {
  const page = await fetchPage().catch(() => null);
  return answers.map((answer) => {
    const { control, choice, task } = answer;
    const [now] = page?.getElementsByName(control.name) ?? [];
    if (!now) return answer;
    const isSame = now.dataset.shown === control.dataset.shown && chosenWords(now, choice) === chosenWords(control, choice);
    if (isSame) return { ...answer, version: JSON.parse(now.dataset.tasks)[task] };
    return { ...answer, change: now.closest(".mapping")?.querySelector("[data-remark]")?.textContent ?? "It has changed since you opened the page." };
  });
}

function bodyOf(answers, shared) {
  const byTask = (name) => Object.fromEntries(answers.filter((answer) => answer[name]).map((answer) => [answer.task, answer[name]]));
  return {
    ...shared,
    tasks: answers.map(({ task }) => task),
    except_rejected: answers.filter(({ isRejected }) => isRejected).map(({ task }) => task),
    versions: byTask("version"),
    choices: byTask("choice"),
    wordings: byTask("wording"),
    undoes: byTask("undoes"),
  };
}

/** The decisions once their owners have answered, or as they stand when patience ends. */
async function answered({ decisions, status_url: url }) {
  const deadline = Date.now() + PATIENCE;
  for (let wait = 50; decisions.some(({ status }) => status === "pending") && Date.now() < deadline; wait *= 1.3) {
    await pause(wait);
    decisions = await api("GET", url, { quiet: true }).catch(() => decisions);
  }
  return decisions;
}

/** Why review left it, in this page's words. Null if a colleague has already decided it in the same way. */
function whyLeft({ reason, standing }, { isRejected, choice, wording, undoes, change }, names) {
  if (undoes || !standing) return change ? `${change} It is now shown as it is.` : reason;
  const who = names[standing.decided_by] ?? "Someone";
  if (Boolean(isRejected) !== (standing.verdict === "reject")) {
    return isRejected ? `You left it out, but ${who} has already confirmed it.` : `${who} has already left it out.`;
  }
  const differs = !isRejected && ((choice && choice !== standing.choice) || (wording || null) !== standing.wording);
  return differs ? `${who} has already confirmed it with another choice or wording.` : null;
}

/** Gives the parts that were left, each with its title and the reason. */
async function send(answers, shared) {
  const byTask = Object.fromEntries(answers.map((answer) => [answer.task, answer]));
  const left = [];
  for (let start = 0; start < answers.length; start += AT_ONCE) {
    const body = bodyOf(answers.slice(start, start + AT_ONCE), shared);
    const fingerprint = JSON.stringify(body);
    if (!keys.has(fingerprint)) keys.set(fingerprint, newId());
    const outcome = await api("POST", "/v1/review/decisions", { body, key: keys.get(fingerprint) });
    keys.delete(fingerprint);
    const names = outcome.undecided.length ? await api("GET", "/v1/staff-names", { quiet: true }).catch(() => ({})) : {};
    left.push(...outcome.undecided.map((part) => ({ task: part.task, reason: whyLeft(part, byTask[part.task], names) })));
    for (const { task, status, problem } of await answered(outcome)) {
      if (status === "refused") left.push({ task, reason: problem });
      if (status === "pending") left.push({ task, reason: "It is recorded, and has yet to take effect. Look again shortly." });
    }
  }
  return left.filter(({ reason }) => reason).map(({ task, reason }) => ({ title: byTask[task].title, reason }));
}

/** Read at the press, and sent after the objectives are approved, since it changes their tasks. */
function sessionStep() {
  const form = document.getElementById("session");
  const session = form?.elements.session.value;
  if (!form || session === form.dataset.saved) return async () => [];
  const [method, path] = form.dataset.request.split(" ");
  return async () => {
    try {
      await api(method, path, { body: { session: session || null }, headers: { "If-Match": `"${form.dataset.etag}"` } });
    } catch (error) {
      // A colleague may have said the same.
      const now = await api("GET", path, { quiet: true }).catch(() => null);
      if (!now?.is_stated || now.session !== (session || null)) return [{ title: "The session", reason: error.status === 404 ? "It has been removed since you opened the page." : error.message }];
    }
    forgetDraft(form);
    return [];
  };
}

function report(left) {
  const lines = [...new Set(left.map(({ reason }) => reason))].map((reason) => {
    const titles = [...new Set(left.filter((part) => part.reason === reason).map(({ title }) => title))];
    const more = titles.length > MOST_NAMED ? ` and ${titles.length - MOST_NAMED} more` : "";
    return h("li", {}, h("b", {}, titles.slice(0, MOST_NAMED).join(", "), more), `: ${reason}`);
  });
  return [notice(`${counted(left.length, "part")} did not go through. Everything else is saved.`, "warning"), h("ul.bullets", {}, lines)];
}

async function run(button, done, act) {
  if (isBusy) return;
  isBusy = true;
  button.ariaBusy = "true";
  const tell = (...shown) => fill(document.getElementById("left") ?? document.getElementById("toasts"), shown);
  const isInBar = button.closest(".decision-bar");
  tell();
  try {
    const left = await act();
    await refresh().catch(() => toast("The page could not be brought up to date. Reload it.", "bad"));
    // Otherwise a second Enter would press the button that has taken this one's place.
    if (isInBar) document.querySelector(".decision-bar")?.focus({ preventScroll: true });
    if (left.length) tell(report(left));
    else toast(button.form?.id === "confirm" && document.getElementById("confirm") ? `${done} Something else still waits.` : done);
  } catch (error) {
    tell(notice(error.message, "bad"));
  }
  button.ariaBusy = "false";
  isBusy = false;
}

/** A concept is matched to a standard term once it is confirmed, which may raise a question a moment later. */
async function watchForQuestions() {
  for (const wait of LOOKS_AGAIN_AFTER) {
    await pause(wait);
    if (document.getElementById("confirm")) return;
    const page = await fetchPage({ quiet: true }).catch(() => null);
    if (!page?.getElementById("confirm") || isBusy || document.querySelector("dialog[open], #confirm, #left > *")) continue;
    // A click that was meant for the old page must not confirm the new one.
    isBusy = true;
    await refresh().then(() => toast("Something new waits for your answer.", "plain"), () => {});
    await pause(TIME_TO_NOTICE);
    isBusy = false;
  }
}

on("submit", "#confirm, #verify", async (event, form) => {
  event.preventDefault();
  const answers = answersIn(form);
  const reason = (answers.some(({ isRejected }) => isRejected) && form.elements.reason?.value.trim()) || undefined;
  const placeInSession = form.id === "confirm" ? sessionStep() : async () => [];
  await run(form.querySelector("button"), answers.length ? form.dataset.done : "It is left for later.", async () => {
    const left = [...(await send(await atPresentVersions(answers), { verdict: "approve", reason })), ...(await placeInSession())];
    if (!left.length) forgetDraft(form);
    return left;
  });
  if (form.id === "confirm") watchForQuestions();
});

on("click", "[data-undoes]", (_, button) => {
  const titles = JSON.parse(button.dataset.titles);
  const answers = Object.entries(JSON.parse(button.dataset.undoes)).map(([task, undoes]) => ({ task, undoes, title: titles[task] }));
  run(button, "Undone.", () => send(answers, { verdict: "undo" }));
});

// The second click of a double click may land on the button that has taken the first one's place.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest(".decision-bar :is(a, button):not(#next-waiting), [data-undoes]")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
