// The divider between the two panes, and which view the right one shows.
import { inBrowser } from "../lib/storage.js";

const [LEAST, USUAL, MOST, STEP] = [25, 45, 70, 2];

export function makeResizable(bench, divider) {
  const resize = (share) => {
    const kept = Math.round(Math.min(MOST, Math.max(LEAST, share)));
    bench.style.setProperty("--talk", `${kept}fr`);
    bench.style.setProperty("--stage", `${100 - kept}fr`);
    divider.ariaValueNow = kept;
    inBrowser.set("divider", kept);
  };
  let hasMoved = false;
  divider.addEventListener("pointerdown", (event) => {
    hasMoved = false;
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", (event) => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    const { left, width } = bench.getBoundingClientRect();
    hasMoved = true;
    resize((100 * (event.clientX - left)) / width);
  });
  // For those who can't drag, a click goes between the usual width and the narrowest.
  divider.addEventListener("click", () => hasMoved || resize(Number(divider.ariaValueNow) === USUAL ? LEAST : USUAL));
  divider.addEventListener("keydown", (event) => {
    const now = Number(divider.ariaValueNow);
    const wanted = { ArrowLeft: now - STEP, ArrowRight: now + STEP, Home: LEAST, End: MOST, Enter: USUAL }[event.key];
    if (wanted) resize(wanted);
  });
  resize(inBrowser.get("divider") ?? USUAL);
}

export class Views {
  #tabs = [...document.querySelectorAll("[role=tab]")];
  #pin = document.getElementById("pin");
  #stage;

  constructor() {
    for (const [at, tab] of this.#tabs.entries()) {
      tab.addEventListener("click", () => this.show(tab.dataset.view, true));
      tab.addEventListener("keydown", (event) => {
        const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
        const next = step && this.#tabs.at((at + step) % this.#tabs.length);
        next?.focus();
        next?.click();
      });
    }
    this.#pin.addEventListener("click", () => (this.#pin.ariaPressed = this.#pin.ariaPressed !== "true"));
  }

  /** A view that the teacher chooses is pinned. */
  show(view, isPinned = false) {
    this.#pin.ariaPressed = isPinned;
    for (const tab of this.#tabs) {
      const isShown = tab.dataset.view === view;
      tab.ariaSelected = isShown;
      tab.tabIndex = isShown ? 0 : -1;
      document.getElementById(`view-${tab.dataset.view}`).hidden = !isShown;
    }
  }

  suggest(view) {
    if (this.#pin.ariaPressed !== "true") this.show(view);
  }

  /** A pin holds until the run reaches its next stage. */
  follow(stage, view) {
    if (stage !== this.#stage) this.show(view);
    this.#stage = stage;
  }
}
