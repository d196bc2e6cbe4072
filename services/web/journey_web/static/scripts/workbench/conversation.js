import { h, newId } from "../lib/dom.js";

const MOST_KEPT = 200;

export class Conversation {
  #log = document.getElementById("conversation");

  constructor(messages = []) {
    this.messages = [];
    for (const { role, text, id } of messages) this.add(role, text, id);
  }

  /** After a reconnect a message may come again, and is shown once. */
  add(role, text, id = newId(), ...buttons) {
    if (this.messages.some((message) => message.id === id)) return;
    this.messages = [...this.messages, { role, text, id }].slice(-MOST_KEPT);
    const speaker = h("span.unseen", {}, { user: "You: ", error: "Problem: " }[role]);
    this.#log.append(h(`p.message.${role}`, {}, speaker, text, buttons));
    this.scroll();
  }

  scroll() {
    const pane = document.getElementById("talk-scroll");
    pane.scrollTop = pane.scrollHeight;
  }
}
