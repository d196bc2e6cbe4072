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

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

onEachPage((root) => {
  for (const time of root.querySelectorAll("time[datetime]")) {
    time.textContent = MOMENT.format(new Date(time.dateTime));
  }
});

// A mailed link holds its code after #, which reaches no server.
const code = document.querySelector("[data-from-address]");
if (code && location.hash) {
  code.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
}
