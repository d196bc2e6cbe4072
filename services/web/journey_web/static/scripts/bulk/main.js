// Bulk actions on questions, in the bank and in the review queue.
import { fill, notice, on } from "../dom.js";
import { act } from "./acting.js";
import { exportList, exportChosen } from "./exporting.js";
import { chosen } from "./selection.js";

on("click", "[data-bulk]", (_, { dataset: { bulk } }) => (bulk === "export" ? exportChosen(chosen()) : act(bulk, chosen())));
on("click", "[data-exports-list]", (_, { dataset }) => exportList(dataset.exportsList, dataset.status));

// The queue hears of a marked key a moment later, so asking for it again would show the old task.
on("saved", "[data-keyless]", (event, place) => {
  event.preventDefault();
  place.closest("tr").querySelector("[data-chooses]").disabled = true;
  fill(place, notice("It has its key, and comes back to this queue once it has been checked.", "good"));
});
