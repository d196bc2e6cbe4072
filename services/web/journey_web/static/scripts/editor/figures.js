// Takes a figure from a lecture. The canvas is only a preview: the server crops it and paints the covers.
import { allOf, api, request } from "../lib/api.js";
import { fill, h, notice } from "../lib/dom.js";
import { addImages } from "./inserts.js";

const WHOLE = { left: 0, top: 0, right: 1, bottom: 1 };
// A share of the slide's side. A smaller drag is a click.
const SMALLEST = { crop: 0.02, cover: 0.002 };
const CANVAS_SIDE = 1400;
const STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const choosers = new WeakMap();
const clamped = (share) => Math.min(1, Math.max(0, share));
const overlap = (one, other) => one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

export function askForFigure(editor) {
  if (!choosers.has(editor)) choosers.set(editor, new FigureChooser(editor));
  choosers.get(editor).open();
}

class FigureChooser {
  /** Each has a crop and its covers. The last is in force, and Undo goes back to the one before. */
  #steps = [];
  #choices = [];
  #picture = null;
  #etag = null;
  // Shares of the canvas: the corner that has been fixed, and the one that moves.
  #anchor = null;
  #pointer = { x: 0.5, y: 0.5 };
  #loads = 0;

  constructor(editor) {
    this.editor = editor;
    this.dialog = editor.root.querySelector('dialog[data-asks="figure"]');
    this.form = this.dialog.querySelector("form");
    this.fields = this.form.elements;
    this.canvas = this.form.querySelector("canvas");
    const { canvas, fields, form } = this;
    fields.lecture.onchange = () => this.#load("Finding its figures…", (isLatest) => this.#listFigures(isLatest));
    fields.figure.onchange = () => this.#load("Drawing the picture…", (isLatest) => this.#showChosen(isLatest));
    fields.numbered.onchange = () => this.#draw();
    fields.undo.onclick = () => this.#undo();
    fields.whole.onclick = () => this.#take({ crop: WHOLE });
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#anchor = this.#follow(event);
    };
    canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && this.#follow(event);
    canvas.onpointerup = () => this.#finishBox();
    canvas.onkeydown = (event) => this.#onKey(event);
    canvas.onfocus = canvas.onblur = () => this.#draw();
    form.onsubmit = (event) => {
      event.preventDefault();
      if (this.#picture && !fields.done.disabled) this.#insert();
    };
  }

  open() {
    const { course } = this.editor.reader;
    this.caret = this.editor.caret;
    this.dialog.showModal();
    this.#load("Finding the course's lectures…", async (isLatest) => {
      const documents = await allOf(`/v1/courses/${course}/documents`);
      if (!isLatest()) return;
      const chosen = this.fields.lecture.value;
      fill(this.fields.lecture, h("option", { value: "" }, "Choose a lecture"),
        documents.map(({ id, title }) => h("option", { value: id, selected: id === chosen }, title)));
      if (!documents.length) throw new Error("This course has no documents. Upload a deck or a PDF first.");
      await this.#listFigures(isLatest);
    });
  }

  #say(text, tone) {
    fill(this.form.querySelector(".outcome"), text && notice(text, tone));
  }

  /** The teacher may choose again while it loads, and only the last choice counts. */
  async #load(progress, work) {
    const number = ++this.#loads;
    const isLatest = () => number === this.#loads;
    this.#picture = null;
    this.#draw();
    this.#say(progress);
    try {
      await work(isLatest);
      if (isLatest()) this.#say(null);
    } catch (error) {
      if (isLatest()) this.#say(error.message, "bad");
    }
  }

  async #listFigures(isLatest) {
    const { lecture, figure } = this.fields;
    fill(figure);
    if (!lecture.value) return;
    const path = `/v1/documents/${lecture.value}`;
    const { version, unit, slides } = await api("GET", `${path}/slides`);
    if (!unit) throw new Error(version ? "Only decks and PDFs have figures." : "This document has not been read yet.");
    const figures = await api("GET", `${path}/figures?version=${version}`);
    if (!isLatest()) return;
    const shown = slides.filter(({ hidden }) => !hidden);
    const whole = shown.map(({ number, title }) => ({ number, caption: title, box: WHOLE }));
    this.#choices = [...figures, ...whole].map((choice) => ({ ...choice, path, version, unit }));
    const name = unit === "slide" ? "Slide" : "Page";
    const options = this.#choices.map(({ number, caption }, at) =>
      h("option", { value: at }, `${name} ${number}`, caption && `: ${caption.slice(0, 120)}`));
    fill(figure,
      figures.length > 0 && h("optgroup", { label: "Figures" }, options.slice(0, figures.length)),
      h("optgroup", { label: `Whole ${unit}s` }, options.slice(figures.length)));
    await this.#showChosen(isLatest);
  }

  get #choice() {
    return this.#choices[this.fields.figure.value];
  }

  async #showChosen(isLatest) {
    const { path, number, version, unit, box } = this.#choice;
    const reply = await request("GET", `/api${path}/slides/${number}/picture?version=${version}`);
    const picture = await reply.blob();
    if (!picture.size) throw new Error(`This ${unit} has no picture.`);
    const decoded = await createImageBitmap(picture);
    if (!isLatest()) return;
    this.#picture = decoded;
    this.#etag = reply.headers.get("ETag");
    this.#steps = [];
    this.fields.tool.value = box === WHOLE ? "crop" : "cover";
    this.#take({ crop: box, covers: [] });
  }

  #take(change) {
    const { crop, covers } = { ...this.#steps.at(-1), ...change };
    this.#steps.push({ crop, covers: covers.filter((cover) => overlap(cover, crop)) });
    this.#anchor = null;
    this.#draw();
  }

  #undo() {
    if (this.#steps.length > 1) this.#steps.pop();
    this.#draw();
  }

  #follow({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    this.#pointer = { x: clamped((clientX - left) / width), y: clamped((clientY - top) / height) };
    this.#draw();
    return this.#pointer;
  }

  #onKey(event) {
    const arrow = ARROWS[event.key];
    if (arrow) {
      const [across, down] = arrow.map((sign) => sign * (event.shiftKey ? STEP / 4 : STEP));
      this.#pointer = { x: clamped(this.#pointer.x + across), y: clamped(this.#pointer.y + down) };
    } else if (event.key !== " ") return;
    else if (this.#anchor) this.#finishBox();
    else this.#anchor = this.#pointer;
    event.preventDefault();
    this.#draw();
  }

  /** In shares of the slide. */
  get #draggedBox() {
    const { crop } = this.#steps.at(-1);
    const along = (axis, start, end) =>
      [this.#anchor, this.#pointer].map((point) => clamped(start + point[axis] * (end - start))).sort((one, other) => one - other);
    const [left, right] = along("x", crop.left, crop.right);
    const [top, bottom] = along("y", crop.top, crop.bottom);
    return { left, top, right, bottom };
  }

  #finishBox() {
    if (!this.#anchor) return;
    const box = this.#draggedBox;
    const { tool } = this.fields;
    this.#anchor = null;
    if (Math.min(box.right - box.left, box.bottom - box.top) <= SMALLEST[tool.value]) return this.#draw();
    this.#take(tool.value === "crop" ? { crop: box } : { covers: [...this.#steps.at(-1).covers, box] });
    tool.value = "cover";
  }

  #draw() {
    const { canvas, fields } = this;
    const picture = this.#picture;
    this.form.querySelector("[data-cutting]").hidden = !picture;
    fields.done.disabled = !picture;
    if (!picture) return;
    const { crop, covers } = this.#steps.at(-1);
    fields.undo.ariaDisabled = String(this.#steps.length === 1);
    const width = picture.width * (crop.right - crop.left);
    const height = picture.height * (crop.bottom - crop.top);
    const scale = CANVAS_SIDE / Math.max(width, height);
    Object.assign(canvas, { width: width * scale, height: height * scale });
    const onCanvas = ({ left, top, right, bottom }) =>
      [(left - crop.left) * picture.width, (top - crop.top) * picture.height, (right - left) * picture.width, (bottom - top) * picture.height]
        .map((pixels) => pixels * scale);
    const pen = Object.assign(canvas.getContext("2d"), { lineWidth: 3, textAlign: "center", textBaseline: "middle", font: "40px sans-serif" });
    pen.drawImage(picture, ...onCanvas(WHOLE));
    for (const [at, [x, y, across, down]] of covers.map(onCanvas).entries()) {
      pen.fillStyle = "#e4e4e4";
      pen.fillRect(x, y, across, down);
      pen.strokeRect(x, y, across, down);
      pen.fillStyle = "#1b232e";
      if (fields.numbered.checked) pen.fillText(at + 1, x + across / 2, y + down / 2);
    }
    pen.strokeStyle = "#c2412f";
    if (this.#anchor) pen.strokeRect(...onCanvas(this.#draggedBox));
    if (canvas.matches(":focus-visible")) pen.strokeRect(this.#pointer.x * canvas.width - 8, this.#pointer.y * canvas.height - 8, 16, 16);
  }

  async #insert() {
    const { path, number, version } = this.#choice;
    const body = { ...this.#steps.at(-1), numbered: this.fields.numbered.checked };
    const headers = { "If-Match": this.#etag };
    this.fields.done.disabled = true;
    this.#say("Cutting it out…");
    try {
      const cutout = await (await request("POST", `/api${path}/slides/${number}/cutouts?version=${version}`, { body, headers })).blob();
      if (!this.dialog.open) return;
      this.dialog.close();
      this.editor.attempt(addImages(this.editor, this.caret, [cutout]));
    } catch (error) {
      this.#say(error.message, "bad");
    } finally {
      this.fields.done.disabled = !this.#picture;
    }
  }
}
