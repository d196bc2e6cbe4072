// Server-sent events from a fetch, as EventSource can neither POST nor send headers.

function eventOf(frame) {
  const fields = Object.fromEntries(frame.split("\n").map((line) => line.split(/: ?(.*)/s, 2)));
  return fields.data && { type: fields.event, id: fields.id, data: JSON.parse(fields.data) };
}

/** Yields all that have come together, so that a page is drawn once for them. */
export async function* eventsOf(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const frames = (rest + read.value).split("\n\n");
    rest = frames.pop();
    yield frames.map(eventOf).filter(Boolean);
  }
}
