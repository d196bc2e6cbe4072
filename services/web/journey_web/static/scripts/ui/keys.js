// One key presses the button, or enters the field, that has it as its data-key.
import { preferences } from "./preferences.js";

const TAKES_TEXT = "textarea, select, [contenteditable=true], input:not([type=checkbox], [type=radio])";

addEventListener("keydown", (event) => {
  // A key that is held down must not approve a whole queue.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (preferences().shortcuts === false || event.target.closest?.(TAKES_TEXT)) return;
  if (document.querySelector("dialog[open]")) return;
  const target = [...document.querySelectorAll("[data-key]")].find(
    (control) => control.dataset.key === event.key.toLowerCase() && control.offsetParent && !control.closest("[inert]"),
  );
  if (!target) return;
  event.preventDefault();
  target.focus();
  if (!target.matches(TAKES_TEXT)) target.click();
});
