// Lays unsaved changes over a colleague's later version, so that only what was touched replaces theirs.
import { letterAt } from "./options.js";

const NAMES = { vignette: "the vignette", lead_in: "the lead-in", rationale: "the rationale", objectives: "the objectives", concepts: "the concepts", case: "the shared case" };

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const wordsOf = ({ text, cells }) => JSON.stringify([text, cells]);
const keyOf = (options) => options.find(({ correct }) => correct);

/** The same option in another list: by its words, or by its place if it was reworded there. */
function counterpart(option, own, other) {
  if (!option) return undefined;
  const inPlace = other[own.indexOf(option)];
  const isReworded = inPlace && !own.some((known) => wordsOf(known) === wordsOf(inPlace));
  return [inPlace, ...other].find((candidate) => candidate && wordsOf(candidate) === wordsOf(option)) ?? (isReworded ? inPlace : undefined);
}

function mergedOptions(base, mine, theirs, hasOtherColumns, warnings) {
  const isRearranged = (options) => options.length !== base.length || options.some((option, at) => counterpart(option, options, base) !== base[at]);
  const listed = hasOtherColumns || isRearranged(mine) ? mine : theirs;
  const origins = listed.map((option) => counterpart(option, listed, base));
  const isLost = (option) => !origins.includes(option) && !isSame(option, counterpart(option, base, mine) ?? option);
  if (listed === mine && (hasOtherColumns || isRearranged(theirs))) warnings.push("You have both changed the list of options. Yours is shown.");
  if (base.some(isLost)) warnings.push("Your colleague has removed an option that you had changed.");

  const options = listed.map((option, at) => {
    const before = origins[at];
    if (!before || hasOtherColumns) return { ...option };
    const own = counterpart(before, base, mine) ?? before;
    const other = counterpart(before, base, theirs) ?? before;
    const touched = Object.keys(own).filter((name) => name !== "correct" && !isSame(own[name], before[name]));
    if (touched.some((name) => !isSame(other[name], before[name]) && !isSame(other[name], own[name]))) {
      warnings.push(`You have both changed option ${letterAt(at)}. Yours is shown.`);
    }
    return { ...other, ...Object.fromEntries(touched.map((name) => [name, own[name]])) };
  });

  const hasMovedKey = (list) => (keyOf(base) ? counterpart(keyOf(list), list, base) !== keyOf(base) : Boolean(keyOf(list)));
  const keyed = hasMovedKey(mine) || !hasMovedKey(theirs) ? mine : theirs;
  const origin = counterpart(keyOf(keyed), keyed, base);
  const key = keyed === listed ? listed.indexOf(keyOf(keyed)) : origin ? origins.indexOf(origin) : -1;
  for (const [at, option] of options.entries()) option.correct = at === key;
  if (key < 0) warnings.push("Mark the key again.");
  else if (keyed === theirs) warnings.push(`Your colleague has changed the key to ${letterAt(key)}, and that stays. Check that your words still fit it.`);
  else if (hasMovedKey(theirs)) warnings.push(`You have both changed the key. Yours, ${letterAt(key)}, is marked.`);
  return options;
}

/** `base` has each changed part as it was when the typing began. */
export function merged(base, changes, latest) {
  const state = structuredClone({ ...latest, ...changes });
  const warnings = [];
  const isContested = (name) => name in changes && !isSame(base[name], latest[name]);
  for (const [name, called] of Object.entries(NAMES)) {
    if (isContested(name) && !isSame(changes[name], latest[name])) warnings.push(`You have both changed ${called}. Yours is shown.`);
  }
  if (isContested("options")) {
    const hasOtherColumns = [base, changes].some(({ columns }) => columns.length !== latest.columns.length);
    state.options = structuredClone(mergedOptions(base.options, changes.options, latest.options, hasOtherColumns, warnings));
  }
  const isFitting = state.options.every(({ cells }) => cells.length === latest.columns.length);
  if (isFitting && isSame(base.columns, changes.columns)) state.columns = [...latest.columns];
  return { state, warnings };
}
