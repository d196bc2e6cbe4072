// The server reads a field's HTML into rich text, and renders rich text as HTML.
import { api, request } from "../lib/api.js";
import { parsed } from "../lib/dom.js";
import { isBlank } from "./caret.js";

const NOTHING = { text: "", rich_text: [], images: [], remarks: [] };

export const isEmpty = (html) => isBlank(parsed(html));

export const render = async (what, body) => (await request("POST", `/editor/${what}`, { body })).json();

/** As the browser writes it back, so that a field that no one has touched is known again. */
function asWritten(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.innerHTML;
}

export class Reader {
  #known = new Map();

  constructor(course) {
    this.course = course;
  }

  /** The editor's state for a question's fields. A part that stays as it is will be sent as it was stored. */
  take({ vignette, lead_in, rationale, columns, options }) {
    const htmlOf = (part) => {
      const html = asWritten(part.html);
      if (!this.#known.has(html)) this.#known.set(html, { ...part, remarks: [] });
      return html;
    };
    return {
      vignette: htmlOf(vignette),
      lead_in: htmlOf(lead_in),
      rationale: htmlOf(rationale),
      columns,
      options: options.map((option) => ({ ...option, text: htmlOf(option.text), reason: htmlOf(option.reason) })),
    };
  }

  fieldsOf(question) {
    return render("fields", { course: this.course, question });
  }

  read(body) {
    return api("POST", `/v1/courses/${this.course}/text-readings`, { body });
  }

  async part(html) {
    if (isEmpty(html)) return NOTHING;
    if (!this.#known.has(html)) this.#known.set(html, await this.read({ html, typed: true }));
    return this.#known.get(html);
  }
}
