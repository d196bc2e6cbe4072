// One AG-UI thread: what is sent to it, and the state that its events add up to.
import { request } from "../lib/api.js";
import { newId, pause } from "../lib/dom.js";
import { eventsOf } from "../lib/event-stream.js";

const LONGEST_PAUSE = 5000;

/** RFC 6902. Gives the parts of the state that have changed. */
export function applyPatch(state, operations) {
  const locate = (pointer) => {
    const steps = pointer.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    return [steps.slice(0, -1).reduce((at, step) => at[step], state), steps.at(-1)];
  };
  const take = (pointer) => {
    const [holder, key] = locate(pointer);
    const value = holder[key];
    if (Array.isArray(holder)) holder.splice(key, 1);
    else delete holder[key];
    return value;
  };
  const read = (pointer) => locate(pointer).reduce((holder, key) => structuredClone(holder[key]));
  for (const { op, path, from, value } of operations) {
    if (op === "remove" || op === "replace") take(path);
    if (op === "remove" || op === "test") continue;
    const added = op === "move" ? take(from) : op === "copy" ? read(from) : value;
    const [holder, key] = locate(path);
    if (Array.isArray(holder)) holder.splice(key === "-" ? holder.length : key, 0, added);
    else holder[key] = added;
  }
  return operations.map(({ path }) => path.split("/")[1]);
}

export class Thread {
  state = {};
  interrupts = [];
  isBusy = false;
  #connection = new AbortController();
  #unfinished = new Map();

  /** The listener has `changed(thread, parts)`, `said(id, text)`, `called(id, tool, args)` and `failed(text)`. */
  constructor({ course, name, watched, lastSeen = 0 }, listener) {
    Object.assign(this, { course, name, watched, lastSeen, listener });
  }

  /** Settles once the server has taken the input. Its events go on coming after that. */
  async send({ words, ...more } = {}) {
    const messages = words ? [{ id: newId(), role: "user", content: words }] : [];
    const input = { threadId: this.name, runId: newId(), messages, ...more };
    const connection = new AbortController();
    const lastSeen = this.lastSeen;
    const reply = await this.#connect(input, connection.signal, lastSeen);
    this.#connection.abort();
    this.#connection = connection;
    this.isBusy = true;
    this.#follow(reply, input, connection.signal);
  }

  /** Settles once the thread is idle, or else after a few seconds. */
  async idle() {
    for (let waited = 0; this.isBusy && waited < LONGEST_PAUSE; waited += 20) await pause(20);
  }

  #connect(input, signal, lastSeen, quiet = false) {
    const headers = { Accept: "text/event-stream", "Last-Event-ID": lastSeen };
    if (this.watched) return request("GET", `/api/v1/threads/${encodeURIComponent(this.watched)}/events`, { headers, signal, quiet });
    return request("POST", `/api/v1/courses/${this.course}/workbench`, { body: input, headers, signal, quiet });
  }

  /** A stream that breaks off is joined again. The same input only reconnects. */
  async #follow(first, input, signal) {
    let reply = first;
    let quiet = false;
    for (let wait = 250; !signal.aborted; wait = Math.min(2 * wait, LONGEST_PAUSE)) {
      try {
        reply ??= await this.#connect(input, signal, this.lastSeen, quiet);
        for await (const events of eventsOf(reply)) {
          if (signal.aborted) return;
          wait = 250;
          this.listener.changed(this, new Set(events.flatMap((event) => this.#take(event) ?? [])));
        }
        if (!this.isBusy) return;
      } catch (error) {
        // Once they have put signing in off, it waits without asking again.
        quiet ||= error.status === 401;
        if (error.mayPass === false) {
          this.isBusy = false;
          this.listener.failed(error.message);
          return this.listener.changed(this, new Set(["ending"]));
        }
      }
      reply = null;
      await pause(wait);
    }
  }

  #take({ id, data: event }) {
    this.lastSeen = id ?? this.lastSeen;
    const key = event.messageId ?? event.toolCallId;
    switch (event.type) {
      case "RUN_STARTED":
        Object.assign(this, { isBusy: true, interrupts: [] });
        return "ending";
      case "STATE_SNAPSHOT":
        this.state = event.snapshot;
        return Object.keys(this.state);
      case "STATE_DELTA":
        return applyPatch(this.state, event.delta);
      case "TEXT_MESSAGE_START":
      case "TOOL_CALL_START":
        return void this.#unfinished.set(key, { tool: event.toolCallName, text: "" });
      case "TEXT_MESSAGE_CONTENT":
      case "TOOL_CALL_ARGS":
        return void (this.#unfinished.get(key).text += event.delta);
      case "TEXT_MESSAGE_END":
      case "TOOL_CALL_END": {
        const { tool, text } = this.#unfinished.get(key);
        this.#unfinished.delete(key);
        return void (tool ? this.listener.called(key, tool, JSON.parse(text)) : this.listener.said(key, text));
      }
      case "RUN_ERROR":
      case "RUN_FINISHED":
        Object.assign(this, { isBusy: false, interrupts: event.outcome?.interrupts ?? [] });
        if (event.message) this.listener.failed(event.message, `${this.name}:${this.lastSeen}`);
        return "ending";
      default:
        return undefined;
    }
  }
}
