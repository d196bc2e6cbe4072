// Ticks, chosen ILOs and new wordings wait in the tab until they are confirmed, so no edit or reload loses them.
import { counted, on } from "../lib/dom.js";
import { onEachPage } from "../lib/page.js";
import { keepControl, restoreDraft } from "../ui/drafts.js";

const unticked = (form) => document.querySelectorAll(`[form=${form}][type=checkbox]:not(:checked)`).length;

function show() {
  const summary = document.getElementById("unticked");
  const count = unticked("confirm");
  summary?.classList.toggle("advice", !count);
  if (summary) summary.textContent = count ? `${counted(count, "unticked line")} will be left out.` : summary.dataset.otherwise;
  document.getElementById("why")?.toggleAttribute("hidden", !unticked("verify"));
  for (const area of document.querySelectorAll("[data-wording]")) area.hidden &&= area.value === area.defaultValue;
}

on("input", "[form=confirm], [form=verify]", (_, control) => {
  if (control.form) keepControl(control.form, control);
  show();
});

on("click", "[data-rewords]", (_, button) => {
  const area = button.closest("li").querySelector("[data-wording]");
  area.hidden = false;
  area.focus();
});

on("click", "[data-takes]", (_, button) => {
  const menu = button.closest("li").querySelector("[data-choice]");
  menu.value = button.dataset.takes;
  menu.focus();
  menu.dispatchEvent(new Event("input", { bubbles: true }));
});

let shownWaiting = -1;

on("click", "#next-waiting", () => {
  const waiting = document.querySelectorAll("[form=confirm][data-tasks]");
  const next = waiting[++shownWaiting % waiting.length];
  next.scrollIntoView({ block: "center" });
  next.focus({ preventScroll: true });
});

// Their controls stand outside the forms, and may be replaced without them.
onEachPage(() => {
  for (const form of document.querySelectorAll("#confirm, #verify")) restoreDraft(form);
  show();
});
