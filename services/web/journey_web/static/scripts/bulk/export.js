// Says what each format will lose, before any is downloaded.
import { api, request } from "../lib/api.js";
import { fill, h, notice } from "../lib/dom.js";
import { closer, leftOut, openDialog, questions, waiting } from "./parts.js";

const NEVER_HELD = "No format holds objectives, concepts, comments or earlier versions.";

async function save(reply) {
  const url = URL.createObjectURL(await reply.blob());
  const [, name] = reply.headers.get("content-disposition").match(/filename="(.+)"/);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

async function offer(title, describe, method, query, body) {
  const { show } = openDialog(title);
  const close = h("div.actions", {}, closer("Close"));
  const outcome = h("div.outcome", { role: "status" });
  const download = async (button, format, name) => {
    button.disabled = true;
    fill(outcome, h("progress", { "aria-label": "Writing the file" }));
    try {
      await save(await request(method, `/api/v1/item-exports/${format}${query}`, { body }));
      fill(outcome, notice(`Downloaded as ${name}.`, "good"));
    } catch (error) {
      fill(outcome, notice(error.message, "bad"));
    }
    button.disabled = false;
  };
  const row = ({ format, name, losses }) =>
    h("li", {},
      h("div", {}, h("b", {}, name),
        losses.length ? h("ul.bullets.small", {}, losses.map(({ message }) => h("li", {}, message))) : h("p.quiet.small", {}, "It loses nothing of these.")),
      h("button.small", { onclick: ({ currentTarget }) => download(currentTarget, format, name) }, "Download", h("span.unseen", {}, ` ${name}`)));
  show(waiting("Working out what each format holds…"));
  try {
    const preview = await api(method, `/v1/item-exports${query}`, { body });
    const left = leftOut(preview.left ?? []);
    if (!preview.questions) return show(notice(describe("No question"), "warning"), left, close);
    show(h("p", {}, `${describe(questions(preview.questions))} The file has their keys, so keep it safe.`),
      left, h("ul.lines", {}, preview.formats.map(row)), h("p.quiet.small", {}, NEVER_HELD), outcome, close);
  } catch (error) {
    show(notice(error.message, "bad"), close);
  }
}

export const exportChosen = (items) =>
  offer("Export the chosen questions", (count) => `${count} can be exported.`, "POST", "", { items });

export const exportList = (query, status) =>
  offer("Export what this list shows", (count) => `${count} can be exported, of the ${status} ones that match your search and have a key.`, "GET", query);
