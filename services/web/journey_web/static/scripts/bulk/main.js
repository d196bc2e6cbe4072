// Bulk actions on questions, in the bank and in the review queue.
import { fill, h, notice, on } from "../lib/dom.js";
import { act } from "./actions.js";
import { exportList, exportChosen } from "./export.js";
import { chosen } from "./selection.js";

on("click", "[data-bulk]", (_, { dataset: { bulk } }) => (bulk === "export" ? exportChosen(chosen()) : act(bulk, chosen())));
on("click", "[data-exports-list]", (_, { dataset }) => exportList(dataset.exportsList, dataset.status));

// The row stays where it is, so that a slip is seen, and no other question slides under the pointer.
on("saved", "[data-keyless]", (event, place) => {
  event.preventDefault();
  const row = place.closest("tr");
  const box = row.querySelector("[data-chooses]");
  if (box.checked) box.click();
  box.disabled = true;
  row.querySelector("td .badge.bad")?.remove();
  const message = notice(`${event.detail.submitter.ariaLabel}. It now waits for review. `, "good");
  message.firstChild.append(h("a", { href: `/items/${box.dataset.chooses}` }, "Open it"));
  fill(place, message);
});
