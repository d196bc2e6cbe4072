// Says what an action will do, does it a part at a time, and tells what came of it.
import { api } from "../lib/api.js";
import { h, notice, pause } from "../lib/dom.js";
import { refresh } from "../lib/page.js";
import { examsNamed, usesOf } from "./exams.js";
import { closer, grouped, leftOut, listed, openDialog, questions, waiting } from "./parts.js";
import { chooseNone } from "./selection.js";

const AT_ONCE = 200;
const LONGEST_SILENCE = 60_000;
const ACTIONS = {
  approve: {
    verb: "Approve", done: "approved",
    effect: "They are approved in your name, and can go into exams or practice. None counts for an objective unless a person has chosen one for it.",
  },
  tag: { verb: "Tag", done: "tagged", effect: "They keep the tags that they have.", asksTags: true },
  untag: { verb: "Untag", done: "untagged", effect: "They keep their other tags.", asksTags: true },
  find_concepts: {
    verb: "Match", done: "matched to concepts",
    effect: "Each gets the concepts that its words name, within a few minutes. Past answers will then count for those concepts, so students' mastery figures and early warnings may change.",
  },
  release: {
    verb: "Release", done: "released for practice",
    effect: "Once they are approved, students can see them in practice, with their keys. What they have seen can't be taken back.",
  },
  secure: { verb: "Keep", done: "kept for exams", effect: "They leave practice. Students may have seen them there." },
  retire: { verb: "Retire", done: "retired", effect: "They go into no new exam or practice. Past results stay, and you can restore them." },
  restore: { verb: "Restore", done: "restored", effect: "Each comes back as it was before it was retired." },
};

const field = (name, label, hint) =>
  h("label.field", {}, h("span.caption", {}, label), h("span.hint", {}, hint), h("input", { name, required: true, pattern: ".*[^\\s,;].*", maxlength: 2000 }));

function asking(fields, label, answered) {
  const onsubmit = (event) => {
    event.preventDefault();
    answered(Object.fromEntries(new FormData(event.target)));
  };
  return h("form.fields", { onsubmit }, fields, h("div.actions", {}, h("button.primary", {}, label), closer("Cancel")));
}

class BulkAction {
  #taken = [];
  #left = [];
  #decisions = [];
  #uses = [];
  #isRunning = false;
  #isStopped = false;

  constructor(action, items) {
    this.words = ACTIONS[action];
    this.request = { action };
    this.items = items;
    Object.assign(this, openDialog(`${this.words.verb} the chosen questions`));
    this.dialog.addEventListener("cancel", (event) => this.#isRunning && event.preventDefault());
    this.dialog.addEventListener("close", () => (this.#isStopped = true));
  }

  begin() {
    if (!this.words.asksTags) return this.#preview();
    this.show(asking(field("tags", "Tags", "With commas between them."), "Show what it would do", ({ tags }) => {
      this.request.tags = tags.split(/[,;]/).map((tag) => tag.trim()).filter(Boolean);
      this.#preview();
    }));
  }

  #send = (items, more) => api("POST", "/v1/item-actions", { body: { ...this.request, items, ...more } });

  async #preview() {
    this.show(waiting("Working out what it would do…"));
    let plan;
    try {
      plan = await this.#send(this.items);
    } catch (error) {
      return this.show(notice(error.message, "bad"), h("div.actions", {}, closer("Close")));
    }
    const { verb, done, effect } = this.words;
    const count = questions(plan.taken.length);
    if (!plan.taken.length) {
      return this.show(notice(`None of them can be ${done}.`, "warning"), leftOut(plan.left), h("div.actions", {}, closer("Close")));
    }
    this.#uses = await usesOf(this.request.action, plan.taken);
    const tags = this.request.tags ? `: ${this.request.tags.join(", ")}` : "";
    const reason = this.request.action === "retire" && field("reason", "Why", "This goes to the audit log.");
    this.show(
      notice(`${count} will be ${done}${tags}. ${effect}`),
      examsNamed(this.request.action, this.#uses, plan.taken),
      grouped(plan.taken, "note", (some, note) => `For ${some}: ${note}`),
      leftOut(plan.left),
      listed(`The ${count} that will be ${done}`, plan.taken),
      asking(reason, `${verb} ${count}`, (answers) => {
        Object.assign(this.request, answers);
        this.unsent = plan.taken;
        this.total = plan.taken.length;
        this.#left = plan.left;
        this.#run();
      }));
  }

  async #run() {
    const statusLine = h("p", { role: "status" });
    const bar = h("progress", { max: this.total, "aria-label": "Questions done" });
    const stop = ({ target }) => (this.#isStopped = target.disabled = true);
    const tell = () => {
      bar.value = this.total - this.unsent.length - this.#decisions.reduce((sum, { open }) => sum + open.size, 0);
      statusLine.textContent = `${bar.value.toLocaleString("en")} of ${questions(this.total)} done. Keep this page open.`;
    };
    const warn = (event) => event.preventDefault();
    this.show(statusLine, bar, h("div.actions", {}, h("button", { onclick: stop }, "Stop")));
    addEventListener("beforeunload", warn);
    this.#isRunning = true;
    this.#isStopped = false;
    let fault;
    try {
      while (this.unsent.length && !this.#isStopped) {
        tell();
        await this.#applyNext();
        // Stopping means something only while few approvals are on their way.
        if (this.#decisions.length > 1) await this.#follow(tell);
      }
      while (this.#decisions.length) await this.#follow(tell);
    } catch (error) {
      fault = error.message;
    }
    this.#isRunning = false;
    removeEventListener("beforeunload", warn);
    this.#report(fault);
  }

  async #applyNext() {
    const items = this.unsent.slice(0, AT_ONCE).map(({ item, version, etag }) => ({ item, version, etag }));
    const report = await this.#send(items, { apply: true });
    this.unsent = this.unsent.slice(AT_ONCE);
    this.#left.push(...report.left);
    if (!report.status_url) return void this.#taken.push(...report.taken);
    this.#decisions.push({ url: report.status_url, open: new Map(report.taken.map((taken) => [taken.task, taken])) });
  }

  /** Waits for the bank's answers to the oldest approvals that are on their way. */
  async #follow(tell) {
    const { url, open } = this.#decisions[0];
    for (let heardAt = Date.now(); open.size; ) {
      for (const { task, status, problem } of await api("GET", url)) {
        if (status === "pending" || !open.has(task)) continue;
        if (status === "applied" || status === "in_graph") this.#taken.push(open.get(task));
        else this.#left.push({ ...open.get(task), reason: problem ?? "Someone has decided it again since." });
        open.delete(task);
        heardAt = Date.now();
      }
      tell();
      if (Date.now() - heardAt > LONGEST_SILENCE) throw new Error("Some approvals are recorded, and have not taken effect yet. They will, without you.");
      if (open.size) await pause(400);
    }
    this.#decisions.shift();
  }

  #report(fault) {
    const isUnfinished = this.unsent.length > 0 || this.#decisions.length > 0;
    const unreached = this.unsent.map((item) => ({ ...item, reason: "It was not reached." }));
    const updatePage = () => {
      chooseNone();
      refresh().catch(() => location.reload());
    };
    if (!this.dialog.open) return updatePage();
    this.dialog.onclose = () => {
      this.dialog.remove();
      if (!this.#isRunning) updatePage();
    };
    this.show(
      fault && notice(fault, "bad"),
      notice(`${questions(this.#taken.length)} ${this.words.done}.`, this.#taken.length ? "good" : "warning"),
      examsNamed(this.request.action, this.#uses, this.#taken),
      leftOut([...this.#left, ...unreached]),
      h("div.actions", {}, isUnfinished && h("button.primary", { onclick: () => this.#run() }, "Go on with the rest"), closer("Close")));
  }
}

export const act = (action, items) => new BulkAction(action, items).begin();
