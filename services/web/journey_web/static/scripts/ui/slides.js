// A slide is drawn when it is first asked for, and may turn out to have no picture.
import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { onEachPage } from "../lib/page.js";

function update(image) {
  const slide = image.closest(".slide");
  slide.classList.toggle("drawing", !image.complete);
  slide.hidden = image.complete && !image.naturalWidth;
  if (image.complete && image.naturalWidth && slide.dataset.words) addWords(slide, image);
}

/** Unseen text over the picture's own, so that its words can be selected. */
async function addWords(slide, image) {
  if (slide.querySelector(".words")) return;
  const layer = slide.appendChild(h("span.words", { "aria-hidden": "true" }));
  // Without them, words can still be selected in the slide's passages.
  const words = await request("GET", slide.dataset.words, { quiet: true }).then((reply) => reply.json(), () => []);
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "100px sans-serif" });
  for (const { text, after, box } of words) {
    const height = box.bottom - box.top;
    const aspect = ((box.right - box.left) * image.naturalWidth) / (height * image.naturalHeight);
    Object.assign(layer.appendChild(h("span", {}, text + after)).style, {
      left: `${100 * box.left}%`,
      top: `${100 * box.top}%`,
      fontSize: `${100 * height}cqh`,
      scale: `${(100 * aspect) / ruler.measureText(text).width} 1`,
    });
  }
}

// Neither event bubbles.
for (const type of ["load", "error"]) {
  document.addEventListener(type, ({ target }) => target.matches?.(".slide img") && update(target), true);
}

onEachPage((root) => root.querySelectorAll(".slide img").forEach(update));
