// Names the exams that a bulk action bears on.
import { api } from "../lib/api.js";
import { h, notice } from "../lib/dom.js";

const ASKED_AT_ONCE = 100;
const isToCome = ({ status }) => status !== "closed";
const CONCERNS = {
  approve: {
    asks: ({ version }) => version > 1,
    matters: ({ latest_key: key }) => key,
    warning: "Approving changes no exam. These still hold the old key, so open each to put it right:",
  },
  release: { matters: isToCome, warning: "These exams hold some of them. Practice leaves them out only for a published exam's students, until its scores are out:" },
  retire: { matters: isToCome, warning: "These exams keep them. Swap them in a draft, or drop them from a published exam:" },
};

/** The places in exams, of these items, that the person should know of. Null if exams did not answer. */
export async function usesOf(action, items) {
  if (!CONCERNS[action]) return [];
  const { asks = () => true, matters } = CONCERNS[action];
  const pending = items.filter(asks).map(({ item }) => ["item", item]);
  const uses = [];
  try {
    while (pending.length) uses.push(...(await api("GET", `/v1/exam-questions?${new URLSearchParams(pending.splice(0, ASKED_AT_ONCE))}`)));
  } catch {
    return null;
  }
  return uses.filter(matters);
}

export function examsNamed(action, uses, items) {
  if (!uses) return notice("The exams could not be asked whether they hold these questions. Look at their pages.", "warning");
  const taken = new Set(items.map(({ item }) => item));
  const exams = new Map();
  for (const use of uses.filter(({ item }) => taken.has(item))) {
    if (!exams.has(use.exam)) exams.set(use.exam, { ...use, numbers: [] });
    exams.get(use.exam).numbers.push(use.number);
  }
  const line = ({ exam, title, status, numbers }) =>
    h("li", {}, h("a", { href: `/exams/${exam}`, target: "_blank" }, title),
      ` (${status}): question${numbers.length > 1 ? "s" : ""} ${numbers.sort((one, other) => one - other).join(", ")}`);
  return exams.size > 0 && h("div.flow.tight", {}, notice(CONCERNS[action].warning, "warning"), h("ul.bullets", {}, [...exams.values()].map(line)));
}
