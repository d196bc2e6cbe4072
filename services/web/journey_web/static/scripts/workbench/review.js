// Going through the drafts that wait. The next ones are fetched while this one is read.
import { api, request } from "../lib/api.js";
import { refusalOf } from "../decisions.js";
import { counted, fill, h, on, parsed, pause } from "../lib/dom.js";
import { forgetDraft } from "../ui/drafts.js";
import { showRefusal } from "../ui/forms.js";
import { prepare } from "../lib/page.js";
import { toast } from "../ui/toasts.js";
import { empty } from "./views.js";

const FETCHED_AHEAD = 2;
const PAGE = 50;
// No one reads a question in this time, so such a press was meant for the one before.
const TOO_SOON_MILLISECONDS = 300;
const LONG_PATIENCE = 120_000;

export class Review {
  /** The tasks that wait, in the queue's order. */
  waiting = [];
  item = null;
  #panel = document.getElementById("item");
  #fetched = new Map();
  #decidedAt = -Infinity;
  #unrecorded = 0;
  #cursor = null;
  #search = "";

  /** The bench has `conversation`, `isReviewing()`, `reviewChanged()` and `review(item)`. */
  constructor(course, bench) {
    Object.assign(this, { course, bench });
    on("click", "[data-approve]", (event) => {
      const isBounce = event.detail > 1 || performance.now() - this.#decidedAt < TOO_SOON_MILLISECONDS;
      if (!isBounce && !this.#panel.inert) this.#approve();
    });
    on("change", "[name=assessed]", (_, radio) => fill(this.#panel.querySelector("[data-linking]"), radio.labels[0].textContent.trim()));
    on("click", "[data-shows-choices]", () => {
      const chosen = this.#panel.querySelector("[name=assessed]:checked");
      chosen.focus({ preventScroll: true });
      chosen.closest("fieldset").scrollIntoView({ block: "end" });
    });
    on("click", "[data-next]", () => bench.review(this.#following()));
    on("submit", "[data-reject]", (event, form) => {
      event.preventDefault();
      this.#reject(form);
    });
    addEventListener("beforeunload", (event) => this.#unrecorded > 0 && event.preventDefault());
    this.#panel.addEventListener("saved", (event) => {
      event.preventDefault();
      this.show(this.item, true).then(() => this.list()).catch((error) => toast(error.message, "bad"));
    });
  }

  async list(cursor) {
    const query = { kind: "item", course: this.course, limit: PAGE, ...(cursor && { cursor }), ...(this.#search && { q: this.#search }) };
    const page = await api("GET", `/v1/review/tasks?${new URLSearchParams(query)}`);
    const before = cursor ? this.waiting : [];
    this.waiting = [...before, ...page.items.filter(({ id }) => !before.some((item) => item.id === id))];
    this.#cursor = page.next;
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
        const isNew = this.shown?.item !== item;
        const html = await this.#fetch(item);
        this.#fetched.delete(item);
        if (this.item !== item) return;
        this.#put(html, isNew);
        if (this.shown.ready === "true") return;
        await pause(wait);
      }
    } catch (error) {
      if (this.item === item) this.item = this.shown?.item ?? null;
      throw error;
    } finally {
      if (this.item === (this.shown?.item ?? null)) this.#panel.inert = false;
    }
  }

  #put(html, isNew) {
    if (this.#panel.querySelector("dialog[open]") && this.shown.ready === "false") return;
    // Moving the focus out of a field would turn the next word into keys that approve.
    const isTyping = document.activeElement.matches(".talk :is(input, textarea, select)");
    fill(this.#panel, parsed(html));
    this.#panel.inert = false;
    prepare(this.#panel);
    this.#changed();
    if (isNew) this.#panel.parentElement.scrollTop = 0;
    if (!isTyping) this.#panel.querySelector("h2[tabindex]").focus({ preventScroll: true });
  }

  #changed() {
    const at = this.waiting.findIndex(({ subject }) => subject === this.item);
    const place = this.#panel.querySelector("[data-place]");
    if (place) place.textContent = at < 0 ? "" : `${at + 1} of ${this.waiting.length}${this.#cursor ? " or more" : ""}`;
    if (this.#cursor && at >= 0 && at + FETCHED_AHEAD >= this.waiting.length) this.#listMore();
    for (let steps = 1; this.item && steps <= FETCHED_AHEAD; steps += 1) {
      const ahead = this.#following(steps);
      if (ahead && ahead !== this.item) this.#fetch(ahead);
    }
    this.bench.reviewChanged();
  }

  #listMore() {
    const cursor = this.#cursor;
    this.#cursor = null;
    this.list(cursor).catch((error) => toast(error.message, "bad"));
  }

  /** Gives the recording of the decision, which is still under way. */
  #send(verdict, more) {
    const { item, name, task, taskVersion } = this.shown;
    const body = { verdict, version: Number(taskVersion), ...more };
    this.#unrecorded += 1;
    return api("POST", `/v1/review/tasks/${task}/decisions`, { body })
      .then((decision) => void this.#tell(decision, item, name))
      .finally(() => (this.#unrecorded -= 1));
  }

  /** The next question shows at once. If the approval fails, this one is back in the queue. */
  async #approve() {
    const { item, name, version } = this.shown;
    const choice = this.#panel.querySelector("[name=assessed]:checked")?.value;
    const recording = this.#send("approve", { choice }).catch(async (error) => {
      const latest = await api("GET", `/v1/items/${item}`).catch(() => null);
      if (latest?.version > Number(version)) {
        const read = h("button.small", { onclick: () => this.bench.review(item, true) }, `Read version ${latest.version}`);
        this.#fetched.delete(item);
        this.#report(`“${name}” is not approved, as someone has edited it since you opened it. Its new version waits for review.`, read);
      } else this.#report(`“${name}” is not approved. ${error.message}`);
      this.list().catch(() => {});
    });
    await this.#leave(recording);
  }

  /** The reason stays on screen until it is recorded. */
  async #reject(form) {
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await this.#send("reject", { reason: form.elements.reason.value });
    } catch (error) {
      return showRefusal(form, error);
    } finally {
      form.ariaBusy = "false";
    }
    forgetDraft(form);
    await this.#leave();
  }

  async #leave(recording) {
    const [item, next] = [this.item, this.#following()];
    const isReviewing = this.bench.isReviewing();
    this.#panel.inert = true;
    this.waiting = this.waiting.filter(({ subject }) => subject !== item);
    try {
      if (isReviewing && next && next !== item) await this.show(next);
      else {
        await recording;
        if (isReviewing) await this.list();
        await (isReviewing ? this.show(this.waiting[0]?.subject) : this.show(item, true));
      }
    } catch (error) {
      toast(error.message, "bad");
    }
    this.#decidedAt = performance.now();
    if (!this.item || this.item === this.shown?.item) this.#panel.inert = false;
  }

  #report(problem, ...buttons) {
    this.bench.conversation.add("error", problem, undefined, ...buttons);
    toast(problem, "bad");
  }

  async #tell({ id, task, verdict, status_url: status }, item, name) {
    const undo = async ({ target }) => {
      try {
        const undone = await api("POST", `/v1/review/tasks/${task}/decisions`, { body: { verdict: "undo", undoes: id } });
        target.remove();
        const refusal = await refusalOf(undone.status_url);
        if (refusal) throw new Error(refusal);
        this.bench.conversation.add("assistant", `Undone: ${name} is a draft again.`);
        this.#fetched.delete(item);
        await this.bench.review(item, true);
      } catch (error) {
        toast(error.message, "bad");
      }
    };
    const refusal = await refusalOf(status, LONG_PATIENCE);
    if (refusal) {
      this.#report(`“${name}” is not ${verdict === "approve" ? "approved" : "rejected"}. ${refusal}`);
      return this.list();
    }
    const button = h("button.small", { onclick: undo }, "Undo", h("span.unseen", {}, `: ${name}`));
    this.bench.conversation.add("assistant", `${verdict === "approve" ? "Approved" : "Rejected"}: ${name}.`, undefined, button);
  }

  queue() {
    if (!this.waiting.length && !this.#search) return empty("No question waits for review. Write some in Generate or Bulk mode.");
    const search = (event) => {
      event.preventDefault();
      this.#search = event.target.elements.q.value.trim();
      this.list().catch((error) => toast(error.message, "bad"));
    };
    const field = h("input", { type: "search", name: "q", id: "queue-search", value: this.#search });
    const row = ({ subject, title, evidence }) =>
      h("li", { "aria-current": subject === this.item && "true" },
        h("div", {}, title, h("p.quiet.small", {}, evidence.summary.slice(0, 160))),
        h("button.small", { id: `open-${subject}`, onclick: () => this.bench.review(subject) }, "Open", h("span.unseen", {}, ` ${title}`)));
    return h("div.flow.tight", {},
      h("h2", {}, `${counted(this.waiting.length, "question")}${this.#cursor ? " or more" : ""} to review`),
      h("form.search", { role: "search", onsubmit: search },
        h("label.chooser.grows", {}, h("span.label", {}, "Search the queue"), field), h("button", { id: "queue-find" }, "Search")),
      h("ul.lines", {}, this.waiting.map(row)),
      this.#cursor && h("div.actions", {}, h("button", { id: "queue-more", onclick: () => this.#listMore() }, "Show more")));
  }
}
