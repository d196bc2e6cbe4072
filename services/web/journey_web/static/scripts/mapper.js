// An objective is picked up, by a drag or by its button, and dropped on an ILO.
import { api } from "./lib/api.js";
import { on } from "./lib/dom.js";
import { onEachPage, refresh } from "./lib/page.js";
import { toast } from "./ui/toasts.js";

let held = null;

const ilos = () => [...document.querySelectorAll(".ilo")];

function hold(objective) {
  held = objective;
  const suggested = objective?.dataset.suggested.split(" ") ?? [];
  document.getElementById("mapper").classList.toggle("holding", Boolean(objective));
  for (const card of document.querySelectorAll(".slo")) {
    card.classList.toggle("held", card === objective);
    card.querySelector("[data-pick]").ariaPressed = card === objective;
  }
  for (const ilo of ilos()) {
    ilo.classList.toggle("suggested", suggested.includes(ilo.dataset.ilo));
    ilo.classList.toggle("likeliest", suggested[0] === ilo.dataset.ilo);
    ilo.classList.remove("over");
  }
  return ilos().find((ilo) => ilo.dataset.ilo === suggested[0]) ?? ilos()[0];
}

function putBack() {
  held.querySelector("[data-pick]").focus({ preventScroll: true });
  hold(null);
}

async function drop(ilo) {
  const path = `${document.getElementById("mapper").dataset.path}/${held.dataset.objective}/fulfills/${ilo.dataset.ilo}`;
  const headers = { "If-Match": `"${held.dataset.etag}.${ilo.dataset.etag}"` };
  putBack();
  try {
    await api("PUT", path, { headers });
    await refresh();
    toast(`Mapped to ${ilo.dataset.code}.`);
  } catch (error) {
    toast(error.message, "bad");
    if (error.status === 412) await refresh().catch(() => {});
  }
}

on("click", "[data-pick]", (_, button) => {
  const objective = button.closest(".slo");
  if (objective === held) hold(null);
  else hold(objective).querySelector("[data-drop]").focus();
});
on("click", ".ilo", (_, ilo) => held && drop(ilo));

addEventListener("keydown", (event) => {
  if (!held) return;
  if (event.key === "Escape") putBack();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const all = ilos();
  all.at((all.indexOf(event.target.closest(".ilo")) + step) % all.length).querySelector("[data-drop]").focus();
});

on("dragstart", ".slo", (event, objective) => {
  event.dataTransfer.setData("text/plain", objective.querySelector(".slo-text").textContent);
  hold(objective);
});
on("dragend", ".slo", () => hold(null));
on("dragleave", ".ilo", (_, ilo) => ilo.classList.remove("over"));
on("dragover", ".ilo", (event, ilo) => {
  if (!held) return;
  event.preventDefault();
  ilo.classList.add("over");
});
on("drop", ".ilo", (event, ilo) => {
  event.preventDefault();
  if (held) drop(ilo);
});

// The page may be drawn anew while the next objective is already in hand.
onEachPage(() => held && hold(document.querySelector(`[data-objective="${held.dataset.objective}"]`)));
