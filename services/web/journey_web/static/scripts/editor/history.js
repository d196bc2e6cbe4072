// Undo and redo, over the whole question. The browser's own knows nothing of tables or options.
const MOST_STEPS = 200;
const BURST_MILLISECONDS = 1000;

export class History {
  #steps;
  #at = 0;
  #typing = null;

  constructor(state) {
    this.#steps = [{ state: JSON.stringify(state) }];
  }

  get canUndo() {
    return this.#at > 0;
  }

  get canRedo() {
    return this.#at < this.#steps.length - 1;
  }

  /** A burst of typing in one field is one step. */
  record(state, caret, isTyping) {
    const step = { state: JSON.stringify(state), caret };
    if (step.state === this.#steps[this.#at].state) return;
    const now = performance.now();
    const goesOn = isTyping && this.#typing?.part === caret?.part && now - this.#typing?.time < BURST_MILLISECONDS;
    this.#steps = [...this.#steps.slice(0, goesOn ? this.#at : this.#at + 1), step].slice(-MOST_STEPS);
    this.#at = this.#steps.length - 1;
    this.#typing = isTyping ? { part: caret?.part, time: now } : null;
  }

  /** Gives the state one step back or on, and where that change was made. */
  move(step) {
    const [from, to] = [this.#steps[this.#at], this.#steps[this.#at + step]];
    if (!to) return null;
    this.#at += step;
    this.#typing = null;
    return { state: JSON.parse(to.state), caret: step > 0 || to.caret?.part === from.caret?.part ? to.caret : from.caret };
  }
}
