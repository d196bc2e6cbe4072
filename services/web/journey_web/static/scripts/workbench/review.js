// Going through the drafts that wait. The next ones are fetched while this one is read.
import { api, request } from "../api.js";
import { refusalOf } from "../decisions.js";
import { counted, fill, h, on, parsed, pause } from "../dom.js";
import { forgetDraft } from "../drafts.js";
import { showRefusal } from "../forms.js";
import { prepare } from "../page.js";
import { toast } from "../toasts.js";
import { empty } from "./views.js";

const FETCHED_AHEAD = 2;
const LONGEST_QUEUE = 200;
const LONG_PATIENCE = 120_000;

export class Review {
  /** The tasks that wait, in the queue's order. */
  waiting = [];
  item = null;
  #panel = document.getElementById("item");
  #fetched = new Map();
  #isDeciding = false;
  #hasMore = false;

  /** The bench has `conversation`, `isReviewing()`, `reviewChanged()` and `review(item)`. */
  constructor(course, bench) {
    Object.assign(this, { course, bench });
    on("click", "[data-approve]", () => this.#decide("approve").catch((error) => this.#refused(error)));
    on("click", "[data-next]", () => bench.review(this.#following()));
    on("submit", "[data-reject]", async (event, form) => {
      event.preventDefault();
      await this.#decide("reject", form).catch((error) => showRefusal(form, error));
    });
    this.#panel.addEventListener("saved", (event) => {
      event.preventDefault();
      this.show(this.item, true).then(() => this.list()).catch((error) => toast(error.message, "bad"));
    });
  }

  async list() {
    const page = await api("GET", `/v1/review/tasks?kind=item&course=${this.course}&limit=${LONGEST_QUEUE}`);
    this.waiting = page.items;
    this.#hasMore = Boolean(page.next);
    this.#changed();
  }

  get shown() {
    return this.#panel.querySelector("[data-item]")?.dataset;
  }

  #following(steps = 1) {
    const at = this.waiting.findIndex(({ subject }) => subject === this.item);
    return this.waiting[(at + steps) % this.waiting.length]?.subject;
  }

  #fetch(item) {
    if (!this.#fetched.has(item)) {
      const fetching = request("GET", `/workbench/items/${encodeURIComponent(item)}`).then((reply) => reply.text());
      fetching.catch(() => this.#fetched.delete(item));
      this.#fetched.set(item, fetching);
    }
    return this.#fetched.get(item);
  }

  async show(item, afresh = false) {
    this.item = item;
    if (!item) {
      fill(this.#panel, empty("No question waits for review. Write some in Generate or Bulk mode, or import them.",
        h("a.button", { href: `/items?course=${this.course}` }, "Go to the item bank")));
      return this.#changed();
    }
    // Until the new one is here, no key may act on the one that is leaving.
    this.#panel.inert = true;
    try {
      for (let wait = 100; this.item === item; wait = Math.min(1.5 * wait, 3000)) {
        if (afresh) this.#fetched.delete(item);
        const html = await this.#fetch(item);
        this.#fetched.delete(item);
        if (this.item !== item) return;
        this.#put(html);
        if (this.shown.ready === "true") return;
        await pause(wait);
      }
    } finally {
      this.#panel.inert = false;
    }
  }

  #put(html) {
    if (this.#panel.querySelector("dialog[open]") && this.shown.ready === "false") return;
    const isTyping = document.activeElement.matches(".talk :is(input, textarea)") && document.activeElement.value;
    fill(this.#panel, parsed(html));
    this.#panel.inert = false;
    prepare(this.#panel);
    this.#changed();
    this.#panel.parentElement.scrollTop = 0;
    if (!isTyping) this.#panel.querySelector("h2[tabindex]").focus({ preventScroll: true });
  }

  #changed() {
    const at = this.waiting.findIndex(({ subject }) => subject === this.item);
    const place = this.#panel.querySelector("[data-place]");
    if (place) place.textContent = at < 0 ? "" : `${at + 1} of ${this.waiting.length}${this.#hasMore ? " or more" : ""}`;
    for (let steps = 1; this.item && steps <= FETCHED_AHEAD; steps += 1) {
      const ahead = this.#following(steps);
      if (ahead && ahead !== this.item) this.#fetch(ahead);
    }
    this.bench.reviewChanged();
  }

  async #decide(verdict, form) {
    if (this.#isDeciding || this.#panel.inert) return;
    this.#isDeciding = true;
    try {
      const { item, task, taskVersion } = this.shown;
      const name = this.#panel.querySelector("h2[tabindex]").textContent;
      const choice = form ? undefined : this.#panel.querySelector("[name=assessed]:checked")?.value;
      const body = { verdict, choice, version: Number(taskVersion), reason: form?.elements.reason.value };
      const decision = await api("POST", `/v1/review/tasks/${task}/decisions`, { body });
      if (form) forgetDraft(form);
      this.#tell(decision, item, name);
      const next = this.#following();
      this.waiting = this.waiting.filter(({ subject }) => subject !== item);
      if (!this.bench.isReviewing()) return await this.show(item, true);
      if (!this.waiting.length) await this.list();
      await this.show(next && next !== item ? next : this.waiting[0]?.subject);
    } finally {
      this.#isDeciding = false;
    }
  }

  async #tell({ task, verdict, status_url: status }, item, name) {
    const undo = async ({ target }) => {
      try {
        const undone = await api("POST", `/v1/review/tasks/${task}/decisions`, { body: { verdict: "undo" } });
        target.remove();
        const refusal = await refusalOf(undone.status_url);
        if (refusal) throw new Error(refusal);
        this.#fetched.delete(item);
        await this.bench.review(item, true);
      } catch (error) {
        toast(error.message, "bad");
      }
    };
    const button = h("button.small", { onclick: undo }, "Undo", h("span.unseen", {}, `: ${name}`));
    this.bench.conversation.add("assistant", `${verdict === "approve" ? "Approved" : "Rejected"}: ${name}.`, undefined, button);
    const refusal = await refusalOf(status, LONG_PATIENCE);
    if (!refusal) return;
    button.remove();
    this.bench.conversation.add("error", `Your decision on ${name} did not take effect. ${refusal}`);
    toast(`${name}: ${refusal}`, "bad");
    await this.list();
  }

  /** Someone else may have decided it or changed it, so it is shown as it now is. */
  #refused(error) {
    toast(error.message, "bad");
    if (error.status === 409) this.show(this.item, true).then(() => this.list());
  }

  queue() {
    if (!this.waiting.length) return empty("No question waits for review. Write some in Generate or Bulk mode.");
    const row = ({ subject, title, evidence }) =>
      h("li", { "aria-current": subject === this.item && "true" },
        h("div", {}, title, h("p.quiet.small", {}, evidence.summary.slice(0, 160))),
        h("button.small", { onclick: () => this.bench.review(subject) }, "Open", h("span.unseen", {}, ` ${title}`)));
    return [h("h2", {}, `${counted(this.waiting.length, "question")} to review`), h("ul.lines", {}, this.waiting.map(row))];
  }
}
