// Sitting an exam: one question at a time, with the clock, the flags and the saving.
import { Answers } from "./answers.js";
import { api } from "../lib/api.js";
import { counted, fill, notice, on, pause } from "../lib/dom.js";
import { showRefusal } from "../ui/forms.js";
import { toast } from "../ui/toasts.js";

const WARNINGS_AT_SECONDS = [300, 60];
const CHECK_MILLISECONDS = 30_000;
const RETRY_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10_000;
const OUT_OF_REACH =
  "The server can't be reached. Keep this page open, even if the clock runs out: your answers are kept here, " +
  "and we keep trying. If the server is down, you get that time back.";

const { sitting, now, secondsLeft, givenBack } = document.querySelector("main").dataset;
const path = `/v1/sittings/${sitting}`;
const answers = new Answers(sitting, Number(now));
const questions = [...document.querySelectorAll("[data-number]")];
const places = [...document.querySelectorAll(".navigator button")];
const byId = (id) => document.getElementById(id);
const { refused } = answers;

let deadline = Date.now() + 1000 * secondsLeft;
let lastLeft = Number(secondsLeft);
let hasEnded = false;
let secondsGivenBack = Number(givenBack);
let isOutOfReach = false;
let checkAt = Date.now() + CHECK_MILLISECONDS;

const isAnswered = (question) => Boolean(question.querySelector(":checked"));
const isFlagged = (question) => question.querySelector("[data-flag]").ariaPressed === "true";

function count() {
  questions.forEach((question, at) => {
    const marks = { answered: isAnswered(question), flagged: isFlagged(question) };
    for (const [name, holds] of Object.entries(marks)) places[at].classList.toggle(name, holds);
    places[at].ariaLabel = `Question ${at + 1}, ${marks.answered ? "answered" : "not answered"}${marks.flagged ? ", flagged" : ""}`;
    places[at].ariaCurrent = question.hidden ? null : "step";
  });
  const [answered, flagged] = [isAnswered, isFlagged].map((holds) => questions.filter(holds).length);
  const tally = `${answered} of ${questions.length} answered${flagged ? `, ${flagged} flagged` : ""}.`;
  byId("tally").textContent = byId("hand-in-tally").textContent = tally;
}

function show(number) {
  const shown = questions[number - 1] ?? questions[0];
  for (const question of questions) question.hidden = question !== shown;
  history.replaceState(null, "", `#${shown.dataset.number}`);
  count();
  return shown;
}

function tell(text, tone) {
  if (byId("saving").textContent !== text) byId("saving").textContent = text;
  byId("saving").className = tone;
}

function showNews(text, tone) {
  if (byId("news").textContent !== text) fill(byId("news"), text && notice(text, tone));
}

function showStanding() {
  const seconds = Math.round(secondsGivenBack);
  const given = seconds < 120 ? counted(seconds, "second") : counted(Math.round(seconds / 60), "minute");
  if (isOutOfReach) showNews(OUT_OF_REACH, "warning");
  else showNews(seconds ? `The server was down, so you have got ${given} back. The clock includes that.` : "", "good");
}

function choose(question, option) {
  if (byId("saving").className !== "bad") tell("Saving…", "");
  answers.choose(question.dataset.number, option);
  count();
}

function mark(number, option) {
  for (const input of questions[number - 1].querySelectorAll("input")) input.checked = input.value === option;
}

function tick() {
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  byId("clock").textContent = parts.map((part) => String(part).padStart(2, "0")).join(":");
  byId("clock").parentElement.classList.toggle("bad", left <= WARNINGS_AT_SECONDS[0]);
  const passed = WARNINGS_AT_SECONDS.find((at) => left <= at && at < lastLeft);
  if (passed && left) toast(`${counted(Math.ceil(left / 60), "minute")} left.`, "warning");
  lastLeft = left;
}

function end() {
  hasEnded = true;
  const lost = [...refused].join(", ");
  byId("ended-text").textContent = lost
    ? `Your change to question ${lost} did not reach us in time. Tell your teacher. All your other answers are handed in.`
    : "The exam has ended, and all your answers are handed in.";
  byId("hand-in").close();
  byId("ended").showModal();
}

function reloadMissingImages() {
  for (const image of document.images) {
    if (image.complete && !image.naturalWidth) image.setAttribute("src", image.getAttribute("src"));
  }
}

async function checkClock() {
  try {
    const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
    const own = await api("GET", `${path}/clock`, { quiet: true, signal });
    isOutOfReach = false;
    secondsGivenBack = own.seconds_given_back;
    showStanding();
    reloadMissingImages();
    if (own.is_open) deadline = Date.now() + 1000 * own.seconds_left;
    else if (!hasEnded) await answers.send().then(end);
  } catch (error) {
    isOutOfReach = (error.mayPass ?? true) && error.status !== 401;
    if (isOutOfReach) showStanding();
    else showNews(error.message, "bad");
  }
}

/** Only the server ends a sitting. An outage or a teacher may have given more time. */
async function watchClock() {
  while (!hasEnded) {
    const wasOutOfReach = isOutOfReach;
    if (isOutOfReach || Date.now() >= Math.min(checkAt, deadline)) {
      await checkClock();
      // Time is given back a moment after the server answers again.
      checkAt = Date.now() + (wasOutOfReach ? RETRY_MILLISECONDS : CHECK_MILLISECONDS);
    }
    await pause(isOutOfReach ? RETRY_MILLISECONDS : 1000);
  }
}

answers.addEventListener("saved", ({ detail: { seconds_left: left, number, option, isOvertaken } }) => {
  deadline = Date.now() + 1000 * left;
  if (!isOvertaken) return;
  mark(number, option);
  count();
  toast(`Question ${number} was changed later, in another window. It now shows what is saved.`, "bad");
});
answers.addEventListener("delayed", () => {
  tell("Not saved yet. Keep this page open: we keep trying.", "bad");
  checkAt = 0;
});
answers.addEventListener("refused", ({ detail }) => toast(detail, "bad"));
answers.addEventListener("settled", () => {
  // A refused hand-in may still say that answers are not saved.
  fill(byId("hand-in").querySelector(".outcome"));
  if (refused.size) tell(`Not saved: question ${[...refused].join(", ")}`, "bad");
  else tell("All answers are saved", "good");
});

on("change", "[data-number]", (event, question) => choose(question, event.target.value));
on("click", "[data-go]", (_, button) => show(button.dataset.go).querySelector("h2").focus());
on("click", "[data-hand-in]", () => byId("hand-in").showModal());
on("click", "[data-clear]", (_, button) => {
  const question = button.closest("[data-number]");
  for (const input of question.querySelectorAll("input")) input.checked = false;
  choose(question, null);
});
on("click", "[data-flag]", (_, button) => {
  button.ariaPressed = button.ariaPressed !== "true";
  answers.flag(button.closest("[data-number]").dataset.number, button.ariaPressed === "true");
  count();
});
on("submit", "#hand-in form", async (event, form) => {
  event.preventDefault();
  fill(form.querySelector(".outcome"));
  form.ariaBusy = "true";
  try {
    await Promise.race([answers.send(), pause(5000)]);
    if (!byId("hand-in").open) return;
    if (Object.keys(answers.unsent).length) {
      throw new Error("Some answers are not saved yet, so it is not handed in. Check your connection, and try again.");
    }
    await api("PUT", `${path}/end`);
    hasEnded = true;
    location.replace(`/sittings/${sitting}/result`);
  } catch (error) {
    showRefusal(form, error);
  } finally {
    form.ariaBusy = "false";
  }
});
addEventListener("beforeunload", (event) => Object.keys(answers.unsent).length > 0 && event.preventDefault());

for (const [where, body] of Object.entries(answers.unsent)) {
  const number = where.split("/")[1];
  if ("flagged" in body) questions[number - 1].querySelector("[data-flag]").ariaPressed = body.flagged;
  else mark(number, body.option);
}
show(Number(location.hash.slice(1)));
answers.send();
showStanding();
tick();
setInterval(tick, 250);
watchClock();
