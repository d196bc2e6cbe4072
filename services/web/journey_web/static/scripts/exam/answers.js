// A student's answers and flags. Each is kept in the browser until the server has said that it has it.
import { api } from "../lib/api.js";
import { pause } from "../lib/dom.js";
import { inBrowser } from "../lib/storage.js";

const RETRY_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10_000;

export class Answers extends EventTarget {
  #path;
  #name;
  #sending = null;
  #sequence;
  #serverNow;

  /** By the path under the sitting, the body that is still to be put there. */
  unsent;

  /** The numbers of the questions whose last change the server has refused. */
  refused;

  constructor(sitting, serverNow) {
    super();
    this.#path = `/v1/sittings/${sitting}`;
    this.#name = `sitting:${sitting}`;
    this.#serverNow = serverNow;
    const kept = inBrowser.get(this.#name);
    this.unsent = kept?.unsent ?? {};
    this.refused = new Set(kept?.refused);
    this.#sequence = Math.max(0, ...Object.values(this.unsent).map((body) => body.sequence ?? 0));
  }

  choose(number, option) {
    this.refused.delete(number);
    this.#sequence = Math.max(this.#sequence + 1, this.#serverNow + Math.round(performance.now()));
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
    const { unsent, refused } = this;
    if (Object.keys(unsent).length || refused.size) inBrowser.set(this.#name, { unsent, refused: [...refused] });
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
      const number = path.split("/")[1];
      try {
        const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
        const saved = await api("PUT", `${this.#path}/${path}`, { body, signal });
        // A later answer from another device stands, and the student must see that it does.
        const isOvertaken = saved?.option !== body.option && this.unsent[path] === body;
        if (saved) this.#tell("saved", { ...saved, number, isOvertaken });
      } catch (error) {
        if (error.mayPass ?? true) {
          this.#tell("delayed");
          await pause(RETRY_MILLISECONDS);
          continue;
        }
        if ("option" in body) this.refused.add(number);
        this.#tell("refused", error.message);
      }
      if (this.unsent[path] === body) delete this.unsent[path];
      this.#keep();
    }
    this.#tell("settled");
  }
}
