// A student's answers and flags. Each is kept in the browser until the server has said that it has it.
import { api } from "./api.js";
import { pause } from "./dom.js";
import { inBrowser } from "./storage.js";

const RETRY_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10_000;

export class Answers extends EventTarget {
  #path;
  #name;
  #sending = null;
  #sequence;
  #began = Date.now();
  #serverNow;

  /** By the path under the sitting, the body that is still to be put there. */
  unsent;

  constructor(sitting, serverNow) {
    super();
    this.#path = `/v1/sittings/${sitting}`;
    this.#name = `unsent:${sitting}`;
    this.#serverNow = serverNow;
    this.unsent = inBrowser.get(this.#name) ?? {};
    this.#sequence = Math.max(0, ...Object.values(this.unsent).map((body) => body.sequence ?? 0));
  }

  choose(number, option) {
    this.#sequence = Math.max(this.#sequence + 1, this.#serverNow + Date.now() - this.#began);
    this.#put(`answers/${number}`, { option, sequence: this.#sequence });
  }

  flag(number, flagged) {
    this.#put(`flags/${number}`, { flagged });
  }

  #put(path, body) {
    this.unsent[path] = body;
    this.#keep();
    this.send();
  }

  #keep() {
    if (Object.keys(this.unsent).length) inBrowser.set(this.#name, this.unsent);
    else inBrowser.remove(this.#name);
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** Settles once nothing is left to send. */
  send() {
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    return this.#sending;
  }

  async #sendAll() {
    for (let next; (next = Object.entries(this.unsent)[0]); ) {
      const [path, body] = next;
      try {
        const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
        const saved = await api("PUT", `${this.#path}/${path}`, { body, signal });
        if (saved) this.#tell("saved", saved);
      } catch (error) {
        if (error.mayPass ?? true) {
          this.#tell("delayed");
          await pause(RETRY_MILLISECONDS);
          continue;
        }
        this.#tell("refused", { path, message: error.message });
      }
      if (this.unsent[path] === body) delete this.unsent[path];
      this.#keep();
    }
    this.#tell("settled");
  }
}
