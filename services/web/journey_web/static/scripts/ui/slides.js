// A slide is drawn when it is first asked for, and may turn out to have no picture.
import { onEachPage } from "../lib/page.js";

function update(image) {
  const slide = image.closest(".slide");
  slide.classList.toggle("drawing", !image.complete);
  slide.hidden = image.complete && !image.naturalWidth;
}

// Neither event bubbles.
for (const type of ["load", "error"]) {
  document.addEventListener(type, ({ target }) => target.matches?.(".slide img") && update(target), true);
}

onEachPage((root) => root.querySelectorAll(".slide img").forEach(update));
