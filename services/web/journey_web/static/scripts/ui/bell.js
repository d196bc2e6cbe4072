// Listens only while the tab is seen, as a browser has few connections to one host.
import { request } from "../lib/api.js";
import { pause } from "../lib/dom.js";
import { eventsOf } from "../lib/event-stream.js";

const FIRST_PAUSE = 2000;
const PAUSE_AFTER_FAULT = 30_000;

let listening = new AbortController();

function show(unread) {
  const count = document.querySelector("#bell .count");
  count.hidden = !unread;
  count.querySelector("b").textContent = unread;
}

async function listen(signal) {
  for (await pause(FIRST_PAUSE); !signal.aborted; await pause(FIRST_PAUSE)) {
    try {
      const headers = { Accept: "text/event-stream" };
      const reply = await request("GET", "/api/v1/notifications/events", { headers, signal, quiet: true });
      for await (const events of eventsOf(reply)) {
        for (const { type, data } of events) if (type === "unread") show(data.unread);
      }
    } catch {
      await pause(PAUSE_AFTER_FAULT);
    }
  }
}

function followVisibility() {
  listening.abort();
  listening = new AbortController();
  if (!document.hidden) listen(listening.signal);
}

if (document.getElementById("bell")) {
  document.addEventListener("visibilitychange", followVisibility);
  followVisibility();
}
