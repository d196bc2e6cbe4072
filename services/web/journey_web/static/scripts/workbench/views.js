// The right pane's views, drawn from the shared state.
import { counted, fill, h, notice, parsed } from "../lib/dom.js";
import { render } from "../editor/text-reader.js";

const STEPS = {
  init: ["Course", "planning"],
  context_compiler: ["Evidence", "planning"],
  load_item: ["Question", "planning"],
  vignette_builder: ["Vignette", "writing"],
  stem_writer: ["Lead-in", "writing"],
  distractor_generator: ["Options", "writing"],
  apply_edit: ["Change", "writing"],
  tagger: ["Tags", "checking"],
  duplicate_detector: ["Duplicates", "checking"],
  validator: ["Rules", "checking"],
  revalidate: ["Rules", "checking"],
  critic: ["Scores", "checking"],
  writer: ["Saving", "checking"],
  router: ["Routing", "checking"],
};
const TONES = { drafted: "good", running: "busy", paused: "warning", failed: "bad", declined: "bad", blocks: "bad", warns: "warning" };
const UNWRITTEN = ["declined", "failed", "cancelled"];
const SCORES = { faithfulness: "Faithfulness", contextual_recall: "Recall", answer_relevancy: "Relevancy", clinical_accuracy: "Accuracy" };

export const stageOf = (draft) => STEPS[draft.stage]?.[1] ?? draft.stage;
export const empty = (text, ...more) => h("div.empty", {}, h("p", {}, text), more);
export const badge = (word, text = word) => h(`span.badge.${TONES[word] ?? "plain"}`, {}, text);

const label = (text) => h("h3.label", {}, text);

export const steps = (listed) =>
  listed.map(({ name, status }) => h(`li.${status}`, {}, STEPS[name]?.[0] ?? name, h("span.unseen", {}, `: ${status}`)));

function marked(text, quote) {
  const words = quote.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const found = quote.trim() && new RegExp(words.join("\\s+"), "i").exec(text);
  return found ? [text.slice(0, found.index), h("mark", {}, found[0]), text.slice(found.index + found[0].length)] : text;
}

const LONGEST_QUOTE = 600;

/** It opens in another tab, so that the conversation stays. */
function slide({ document, chunk, slide, page }, quote) {
  if (!document || !(slide || page)) return null;
  const quoted = new URLSearchParams({ quote: (quote ?? "").slice(0, LONGEST_QUOTE) });
  return h("a.slide", { href: `/documents/${document}/slides?passage=${chunk}&${quoted}`, target: "_blank" },
    h("img", { src: `/api/v1/documents/${document}/chunks/${chunk}/picture?size=small&${quoted}`, alt: `${slide ? "Slide" : "Page"} ${slide ?? page}, to enlarge` }));
}

export function passage(source, quote = source.quote) {
  const place = [source.document_title, source.slide && `slide ${source.slide}`, source.page && `page ${source.page}`, source.heading];
  return h("figure.passage", {},
    h("figcaption", {}, place.filter(Boolean).join(" · "), source.transcribed_by && badge("warns", "Read from a picture")),
    slide(source, quote),
    h("blockquote", {}, marked(source.text ?? quote, quote)));
}

const letter = (at) => h("span.letter", {}, String.fromCharCode(65 + at));
const option = ({ text, correct }, at) =>
  h(correct ? "li.key" : "li", {}, letter(at), h("p", {}, text, " ", correct && badge("drafted", "Key")));
const reason = (option, at) => option.reason && h("li", {}, letter(at), h("span", {}, option.reason));

const isRich = (part) => Object.keys(part).some((name) => name.startsWith("rich_")) || part.images?.length > 0;

/** Its words show as they are written. The server then draws what is more than words. */
function question(written, course, toCome) {
  const shown = h("div.question", {},
    written.vignette && h("p.vignette", {}, written.vignette),
    written.lead_in ? h("p.lead-in", {}, written.lead_in) : toCome,
    h("ol.options", {}, written.options.map(option)),
    written.rationale && [label("Rationale"), h("p.prose", {}, written.rationale)],
    h("ul.findings.quiet", {}, written.options.map(reason)));
  if (written.option_columns?.length || [written, ...written.options].some(isRich)) {
    render("keyed", { course, question: written }).then(({ html }) => fill(shown, parsed(html)), () => {});
  }
  return shown;
}

export function draft({ draft: written, context, review }, course) {
  const isAtWork = written.stage in STEPS;
  if (UNWRITTEN.includes(written.stage) && !written.vignette && !written.lead_in) {
    return empty("No question was written. The conversation says why.");
  }
  const toCome = isAtWork && h("div.to-come");
  const quotes = new Map(written.sources.map((source) => [source.chunk, source.quote]));
  const offered = context?.passages ?? [];
  const cited = offered.filter(({ chunk }) => quotes.has(chunk));
  const sources = cited.length ? cited : offered.length ? offered.slice(0, 2) : written.sources;
  const scores = Object.entries(SCORES).filter(([name]) => written.scores?.[name] != null);
  return h("div.beside", {},
    h("div.question", {},
      h("h2", {}, isAtWork ? "Being written" : "The draft", written.try_number > 1 && `, try ${written.try_number}`),
      context && h("p.quiet.small", {}, `It tests: ${context.plan.testing_point}`),
      question(written, course, toCome),
      review?.diff.map(({ field, before, after }) => h("p.small", {}, h("b", {}, `${field}: `), h("del", {}, before), " ", h("ins", {}, after)))),
    h("div.flow.tight", {},
      sources.length > 0 && label("Source"),
      sources.map((source) => passage(source, quotes.get(source.chunk))),
      written.findings.length > 0 && label("Findings"),
      h("ul.findings", {}, written.findings.map(({ rule, severity, message }) =>
        h("li", {}, badge(severity, `${severity} ${rule}`), h("span", {}, message)))),
      written.notes.map((note) => h("p.small", {}, note)),
      scores.length > 0 && label("Scores"),
      h("dl.facts", {}, scores.map(([name, title]) => h("div", {}, h("dt", {}, title), h("dd", {}, written.scores[name].toFixed(2)))))));
}

function byWeek(objectives) {
  const weeks = [...new Set(objectives.map(({ week }) => week))].sort((a, b) => (a ?? Infinity) - (b ?? Infinity));
  return weeks.map((week) => [week === null ? "No week" : `Week ${week}`, objectives.filter((objective) => objective.week === week)]);
}

function objectiveRow(objective, choose) {
  const { text, approved, drafts } = objective;
  const tally = approved ? badge("drafted", `${approved} approved`) : drafts ? badge("paused", counted(drafts, "draft")) : badge("none", "Untested");
  const button = h("button.small", { onclick: () => choose(objective) }, "Use", h("span.unseen", {}, `: ${text}`));
  return h("li", {}, h("span", {}, text), tally, button);
}

const noObjectives = (course) =>
  empty("This course has no approved objective yet. You can still ask by concept.",
    h("a.button", { href: `/courses/${course}/objectives` }, "Go to the objectives"));

export function syllabus({ objectives }, course, choose) {
  if (!objectives.length) return noObjectives(course);
  return [h("h2", {}, "Objectives"), byWeek(objectives).map(([week, own]) =>
    [label(week), h("ul.lines", {}, own.map((objective) => objectiveRow(objective, choose)))])];
}

export function coverage({ objectives }, course, choose) {
  if (!objectives.length) return noObjectives(course);
  const gaps = objectives.filter(({ approved }) => !approved);
  return [
    h("h2", {}, `${objectives.length - gaps.length} of ${counted(objectives.length, "objective")} have an approved question`),
    h("p", {}, h("a", { href: `/coverage?course=${course}` }, "See the course's heatmap")),
    label("By week"),
    h("ul.lines", {}, byWeek(objectives).map(([week, own]) => {
      const tested = own.filter(({ approved }) => approved).length;
      return h("li", {}, h("span", {}, week), h("progress", { value: tested, max: own.length, "aria-label": week }), h("b", {}, `${tested} of ${own.length}`));
    })),
    gaps.length > 0 && [label("Gaps"), h("ul.lines", {}, gaps.map((objective) => objectiveRow(objective, choose)))],
  ];
}

export function batch({ batch: planned, queue, estimate }, review) {
  if (!planned) return empty("A batch's questions are listed here as they are written. Plan one in Bulk mode.");
  const ended = queue.filter(({ status }) => !["queued", "running", "paused"].includes(status)).length;
  return h("div.flow.tight", {},
    h("h2", {}, planned.status === "proposed" ? `A plan for ${counted(queue.length, "question")}` : `${ended} of ${queue.length} are done`),
    h("progress", { value: ended, max: queue.length || 1, "aria-label": "The batch" }),
    planned.status === "proposed" && estimate?.warning && notice(estimate.warning, "warning"),
    planned.left_out.map((reason) => notice(reason, "warning")),
    h("ul.lines", {}, queue.map(({ concept_name: name, status, step, error, waiting, item }) =>
      h("li", {},
        h("div", {}, name, (error ?? waiting) && h("p.quiet.small", {}, error ?? waiting)),
        badge(status, status === "running" ? (STEPS[step]?.[0] ?? status) : status),
        item && h("button.small", { id: `review-${item}`, onclick: () => review(item) }, "Review", h("span.unseen", {}, ` ${name}`))))));
}
