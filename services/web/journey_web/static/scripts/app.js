// What every page has.
import "./bell.js";
import "./choices.js";
import "./dialogs.js";
import "./drafts.js";
import "./forms.js";
import "./keys.js";
import "./live.js";
import "./menus.js";
import "./preferences.js";
import { onEachPage } from "./page.js";

// The browser's zone is the best first guess at the school's.
onEachPage((root) => {
  const choice = root.querySelector("[data-guesses-zone] select");
  if (choice && !choice.value) choice.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
});

// Few pages have the editor, so only those load it.
onEachPage((root) => {
  for (const editor of root.querySelectorAll(".editor")) import("./editor/main.js").then(({ editorOf }) => editorOf(editor));
});

// A mailed link holds its code after #, which reaches no server.
const code = document.querySelector("[data-from-address]");
if (code && location.hash) {
  code.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
}
