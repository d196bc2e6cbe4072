import { api } from "./lib/api.js";
import { fill, h, newId, on } from "./lib/dom.js";
import { refresh } from "./lib/page.js";
import { toastOnNextPage } from "./ui/toasts.js";

let inTurn = Promise.resolve();
let unsent = 0;

function send(file, kind, row = h("li"), key = newId()) {
  const tell = (tone, state, ...more) => fill(row, h("span", {}, h("b", {}, file.name), " ", more), h(`span.badge.${tone}`, {}, state));
  document.getElementById("uploads").append(row);
  tell("plain", "Waiting");
  unsent += 1;
  inTurn = inTurn.then(async () => {
    const body = new FormData();
    body.set("file", file);
    if (kind) body.set("kind", kind);
    tell("busy", "Sending");
    try {
      const { id, change, message } = await api("POST", document.getElementById("dropzone").dataset.to, { body, key });
      tell("good", "Sent", message);
      // Several files are followed in the list. One leads to its own page, unless it changed nothing.
      if (change && document.getElementById("uploads").children.length === 1) {
        unsent = 0;
        toastOnNextPage(message);
        return location.assign(`/documents/${id}`);
      }
      await refresh().catch(() => {});
    } catch (error) {
      tell("bad", "Not taken", error.message);
      if (error.mayPass) row.append(h("button.small", { onclick: () => send(file, kind, row, key) }, "Try again"));
    }
    unsent -= 1;
  });
}

function sendAll(files) {
  for (const file of files) send(file, document.getElementById("kind").value);
}

on("change", "#files", (_, input) => {
  sendAll([...input.files]);
  input.value = "";
});

// A file that is dropped beside the zone counts too. The browser would leave the page to show it.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.getElementById("dropzone").classList.toggle("over", type === "dragover");
    if (type === "drop") sendAll([...event.dataTransfer.files]);
  });
}

addEventListener("beforeunload", (event) => unsent > 0 && event.preventDefault());
