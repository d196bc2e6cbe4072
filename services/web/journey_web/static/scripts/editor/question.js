// The editor's state, as the API's question.
import { isUnwritten, letterAt, signatureOf } from "./options.js";
import { isEmpty } from "./text-reader.js";

/** An option that is left empty is left out. */
export const writtenOptions = ({ options, columns }) => options.filter((option) => option.correct || !isUnwritten(option, columns));

/** Gives the question, what could not be read of it, and the explanations that the teacher has chosen to keep. */
export async function questionOf(state, reader) {
  const { columns } = state;
  const remarks = new Set();
  const part = async (html) => {
    const reading = await reader.part(html);
    for (const remark of reading.remarks) remarks.add(remark);
    return reading;
  };
  const vignette = await part(state.vignette);
  const leadIn = await part(state.lead_in);
  const rationale = await part(state.rationale);
  const options = [];
  const kept = { reasons: [], rationale: state.keptFor === signatureOf(...state.options) };
  for (const option of writtenOptions(state)) {
    const { correct, cells, misconception, evidence_rule } = option;
    const { text, rich_text, images } = await part(option.text);
    const reason = await part(option.reason);
    const words = columns.length ? { cells, text: cells.map((cell, at) => `${columns[at]}: ${cell}`).join("; ") } : { text, rich_text };
    if (option.keptFor === signatureOf(option)) kept.reasons.push(options.length);
    options.push({ ...words, images, correct, reason: reason.text, rich_reason: reason.rich_text, misconception, evidence_rule });
  }
  const question = {
    vignette: vignette.text,
    rich_vignette: vignette.rich_text,
    lead_in: leadIn.text,
    rich_lead_in: leadIn.rich_text,
    rationale: rationale.text,
    rich_rationale: rationale.rich_text,
    images: leadIn.images,
    option_columns: columns,
    options,
  };
  return { question, remarks: [...remarks], kept };
}

/** Why it can't be saved yet, and the part to mend. */
export function faultOf({ lead_in, options, columns }) {
  if (isEmpty(lead_in)) return ["Write the lead-in, which asks the question.", "lead_in"];
  const heading = columns.findIndex((name) => !name.trim());
  if (heading >= 0) return [`Give column ${heading + 1} a heading.`, `columns.${heading}`];
  for (const [at, option] of options.entries()) {
    const first = `options.${at}.${columns.length ? "cells.0" : "text"}`;
    if (isUnwritten(option, columns)) {
      if (option.correct) return [`Option ${letterAt(at)} is the key, but it is empty.`, first];
      continue;
    }
    const cell = option.cells.findIndex((text) => !text.trim());
    if (cell >= 0) return [`Option ${letterAt(at)} has nothing under “${columns[cell]}”.`, `options.${at}.cells.${cell}`];
  }
  if (options.filter((option) => !isUnwritten(option, columns)).length < 2) return ["Write at least two options."];
  return options.some(({ correct }) => correct) ? null : ["Mark the key, by choosing the right option's letter."];
}
