// Ties the workbench's parts to its threads: one for writing, and one for revising.
import { fill, newId, on } from "../lib/dom.js";
import { forgetDraft } from "../ui/drafts.js";
import { inTab } from "../lib/storage.js";
import { Conversation } from "./conversation.js";
import { makeResizable, Views } from "./panes.js";
import { asksForMany, Parameters } from "./parameters.js";
import { pauseCard, priceOf } from "./pauses.js";
import { Review } from "./review.js";
import { Thread } from "./thread.js";
import * as draw from "./views.js";

const byId = (id) => document.getElementById(id);
const bench = byId("bench");
const { course } = bench.dataset;
const templates = JSON.parse(bench.dataset.templates);
const query = new URLSearchParams(location.search);
const name = query.get("thread") ?? newId();
const watched = query.get("watch");
const kept = inTab.get(`bench:${name}`) ?? {};

const conversation = new Conversation(kept.messages);
const views = new Views();
const parameters = new Parameters(kept, keep);
const failed = (text, id) => conversation.add("error", text, id);
const attempt = (work) => work.catch((error) => failed(error.message));
const listener = { changed, called, failed, said: (id, text) => conversation.add("assistant", text, id) };
const writing = new Thread({ course, name, watched, lastSeen: kept.lastSeen }, listener);
const revising = new Thread({ course, name: newId() }, listener);
const review = new Review(course, { conversation, isReviewing: () => mode === "review", reviewChanged, review: startReview });

let mode;
let handedIn;

const inUse = () => (mode === "review" ? revising : writing);

function keep() {
  const { values, shared } = parameters;
  inTab.set(`bench:${name}`, { messages: conversation.messages, lastSeen: writing.lastSeen, values, shared });
  const place = { mode, ...(watched ? { watch: watched } : { thread: name }), ...(mode === "review" && review.item && { item: review.item }) };
  if (query.has("lecture")) place.lecture = query.get("lecture");
  const search = `?${new URLSearchParams(place)}`;
  if (search !== location.search) history.replaceState(null, "", search);
}

function setMode(wanted) {
  mode = wanted;
  parameters.isSingle = mode === "generate";
  for (const button of document.querySelectorAll("[data-mode]")) button.ariaPressed = button.dataset.mode === mode;
  for (const part of document.querySelectorAll("[data-in]")) part.hidden = !part.dataset.in.includes(mode);
  byId("composer").elements.words.placeholder = mode === "review" ? "Say what should change…" : "Say what you want…";
  drawRun(new Set(["draft", "steps", "queue", "ending"]));
}

async function startReview(item, afresh = mode !== "review") {
  setMode("review");
  views.show("question");
  try {
    if (item) review.show(item).catch((error) => failed(error.message));
    if (afresh || !item) await review.list();
    if (!item) await review.show(review.waiting[0]?.subject);
  } catch (error) {
    failed(error.message);
  }
}

function reviewChanged() {
  drawRun(new Set(["draft", "queue"]));
}

function drawQuestion({ state: { draft }, state, isBusy, interrupts }) {
  const isAtWork = draft && draft.stage !== "drafted" && (mode !== "review" || isBusy || interrupts.length > 0);
  const showsItem = !isAtWork && (mode === "review" || (draft?.item && draft.item === review.item));
  byId("item").hidden = !showsItem;
  byId("draft").hidden = showsItem;
  // A run that wrote nothing is old news once the next one has been asked for.
  const isOldNews = !draft?.lead_in && !draft?.vignette && interrupts.some(({ reason }) => reason === "parameters");
  if (!showsItem) fill(byId("draft"), draft && !isOldNews ? draw.draft(state, course) : draw.empty("The question fills in here as it is written."));
}

function drawControls({ state, isBusy, interrupts }) {
  const isPaused = interrupts.some(({ metadata }) => metadata?.run);
  const isRunning = isBusy && (state.batch?.status === "running" || state.steps?.some(({ status }) => status === "running"));
  const isStopped = state.batch ? state.batch.status === "cancelled" : state.draft?.stage === "cancelled";
  byId("generate").textContent = mode === "bulk" && !interrupts.some(({ reason }) => reason === "parameters") ? "Plan the batch" : "Generate";
  byId("generate").disabled = Boolean(watched || isPaused || isRunning);
  byId("stop").hidden = !isRunning || watched;
  byId("resume").hidden = !isStopped || isBusy || watched;
  byId("estimate").textContent = state.estimate && interrupts.length && !isPaused ? priceOf(state.estimate) : "";
  byId("composer").hidden = Boolean(watched) && mode !== "review";
}

function drawRun(parts) {
  const thread = inUse();
  const { state } = thread;
  const any = (...names) => names.some((name) => parts.has(name));
  if (any("draft", "context", "review", "ending")) drawQuestion(thread);
  if (any("steps")) fill(byId("steps"), draw.steps(state.steps ?? []));
  if (any("queue", "batch")) fill(byId("view-queue"), mode === "review" ? review.queue() : draw.batch(state, (item) => startReview(item)));
  if (any("ending")) {
    const waiting = thread.watched ? [] : thread.interrupts.filter(({ reason }) => reason !== "parameters");
    const card = (interrupt) => pauseCard(interrupt, state, (payload) => answer(thread, interrupt, payload), failed);
    fill(byId("pause"), waiting.map(card));
    if (document.activeElement === document.body || document.activeElement.disabled) byId("pause").querySelector("button")?.focus();
  }
  // A lecture's subjects are at the top, and stay in view until something is said.
  if (any("steps", "ending") && (conversation.messages.length || state.steps?.length || !query.has("lecture"))) conversation.scroll();
  drawControls(thread);
  keep();
}

function drawCourse({ objectives }) {
  const choose = ({ id }) => {
    if (mode === "review") setMode("generate");
    parameters.add("objectives", id);
    byId("generate").focus();
  };
  parameters.showSubjects(objectives);
  fill(byId("view-syllabus"), draw.syllabus({ objectives }, course, choose));
  fill(byId("view-coverage"), draw.coverage({ objectives }, course, choose));
}

function changed(thread, parts) {
  const { state } = thread;
  if (thread === writing) {
    if (state.course && (parts.has("objectives") || parts.has("course"))) drawCourse(state);
    const isNews = parts.has("parameters") && parameters.takeFromServer(state.parameters);
    if (isNews && mode === "generate" && asksForMany(parameters.values)) setMode("bulk");
  }
  if (thread !== inUse()) return keep();
  if (state.batch) views.follow(`${state.batch.id} ${state.batch.status}`, "queue");
  else if (state.draft) views.follow(`${state.draft.run} ${draw.stageOf(state.draft)}`, "question");
  if (state.draft?.stage === "drafted" && handedIn !== state.draft.run) {
    handedIn = state.draft.run;
    attempt(review.show(state.draft.item, true));
  }
  drawRun(parts);
}

function called(id, tool, given) {
  if (tool === "switch_view" && mode !== "review") views.suggest(given.view);
  if (tool === "suggest_objective") conversation.add("assistant", `It seems to assess this objective: ${given.text}`, id);
  if (tool === "highlight_element") {
    // A finding's message has been said already, and stands beside the draft.
    if (given.element === "parameters") conversation.add("assistant", given.message, id);
    bench.dataset.highlighted = given.element;
  }
}

function send(thread, input) {
  delete bench.dataset.highlighted;
  return thread.send(input);
}

function answer(thread, { id }, payload) {
  return send(thread, { resume: [{ interruptId: id, status: payload ? "resolved" : "cancelled", payload }] });
}

/** Opening a thread keeps it busy for a moment, and what is asked meanwhile waits for that. */
async function whenIdle() {
  await opening;
  await writing.idle();
}

async function generate() {
  parameters.takeTyped();
  await whenIdle();
  const proposed = writing.interrupts.find(({ reason }) => reason === "parameters");
  const wanted = parameters.share();
  if (proposed) return answer(writing, proposed, { parameters: wanted });
  return send(writing, { state: { parameters: wanted }, forwardedProps: { action: "generate" } });
}

async function say(form) {
  const words = form.elements.words.value.trim();
  if (!words) return;
  if (mode === "review") {
    const { item, version } = review.shown ?? {};
    if (!item) throw new Error("No question is open. To write one, go to Generate.");
    const forwardedProps = revising.interrupts.length ? {} : { action: "review", item, version: Number(version) };
    await send(revising, { words, forwardedProps, state: { parameters: { mode: "auto" } } });
  } else {
    await whenIdle();
    await send(writing, { words, state: { parameters: parameters.share(parameters.values) } });
  }
  conversation.add("user", words);
  form.reset();
  forgetDraft(form);
}

function fillFromAddress() {
  const subjects = { concepts: query.getAll("concept"), objectives: query.getAll("objective") };
  if (templates[query.get("template")]) useTemplate(query.get("template"));
  else if (subjects.concepts.length || subjects.objectives.length) parameters.set({ ...parameters.values, ...subjects });
}

function useTemplate(id) {
  parameters.set(templates[id]);
  setMode(asksForMany(parameters.values) ? "bulk" : "generate");
}

function oneAtATime(work) {
  let isAtWork = false;
  return async (event, target) => {
    event.preventDefault();
    if (isAtWork) return;
    isAtWork = true;
    await attempt(work(target));
    isAtWork = false;
  };
}

on("click", "[data-mode]", (_, { dataset }) => {
  if (dataset.mode === "review") return startReview();
  setMode(dataset.mode);
  const { batch, draft } = writing.state;
  if (draft?.stage === "drafted") attempt(review.show(draft.item, true));
  views.show(batch ? "queue" : draft ? "question" : "syllabus");
});
on("click", "[data-adds]", (_, { dataset, value }) => {
  parameters.add(dataset.adds, value);
  byId("generate").focus();
});
on("submit", "#parameters", oneAtATime(generate));
on("submit", "#composer", oneAtATime(say));
on("keydown", "#composer textarea", (event, area) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  area.form.requestSubmit();
});
on("click", "#stop", () => attempt(send(writing, { forwardedProps: { action: "cancel" } })));
on("click", "#resume", () => attempt(send(writing, { forwardedProps: { action: "resume" } })));
on("change", "#template", (_, select) => select.value && useTemplate(select.value));
on("click", "#keep-template", () => {
  byId("template-dialog").querySelector("form").dataset.body = JSON.stringify({ parameters: parameters.asked });
  byId("template-dialog").showModal();
});
on("saved", "#template-dialog", (event) => event.preventDefault());

makeResizable(bench, byId("divider"));
views.show("syllabus");
for (const view of ["syllabus", "coverage"]) fill(byId(`view-${view}`), draw.empty("Loading the course…"));
if (query.get("mode") === "review") startReview(query.get("item"));
else setMode(query.get("mode") === "bulk" ? "bulk" : "generate");
fillFromAddress();
const opening = attempt(writing.send(query.has("thread") ? {} : { state: { parameters: parameters.share(parameters.values) } }));
