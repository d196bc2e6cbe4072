// What every page has.
import "./ui/bell.js";
import "./ui/choices.js";
import "./ui/dialogs.js";
import "./ui/drafts.js";
import "./ui/forms.js";
import "./ui/keys.js";
import "./ui/live.js";
import "./ui/menus.js";
import "./ui/preferences.js";
import "./ui/slides.js";
import { onEachPage } from "./lib/page.js";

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
