"""Vectors of short texts, such as objectives, for callers that compare many with many."""

from base64 import b64encode
from collections.abc import Sequence

import numpy

from journey_contracts.base import derived_id
from journey_contracts.calls.embed import TEXT_VECTORS, Vectors, VectorsRequest
from journey_embed.costs import report_cost
from journey_runtime.http import Context, RequestContext, Routes

routes = Routes("similarity")


@routes.serve(TEXT_VECTORS)
async def embed_texts(asked: VectorsRequest, ctx: Context) -> Vectors:
    kept = await vectors_of(ctx, asked.texts)
    vectors = tuple(b64encode(kept[text]).decode() for text in asked.texts)
    return Vectors(model=ctx.deps.embedder.model, vectors=vectors)


async def vectors_of(ctx: RequestContext, texts: Sequence[str]) -> dict[str, bytes]:
    """As little-endian 32-bit floats. They are kept, so each text is paid for once."""
    embedder = ctx.deps.embedder
    ids = {text: derived_id(embedder.model, text) for text in texts}
    async with ctx.work() as work:
        query = "SELECT id, vector FROM text_vectors WHERE id = ANY($1)"
        kept = {row["id"]: row["vector"] for row in await work.db.fetch(query, list(ids.values()))}
    if new := [text for text, key in ids.items() if key not in kept]:
        embedded = await embedder.embed_texts(new)
        made = {
            ids[text]: numpy.array(vector, "<f4").tobytes()
            for text, vector in zip(new, embedded.whole, strict=True)
        }
        async with ctx.work() as work:
            await work.db.executemany(
                "INSERT INTO text_vectors (id, vector) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                # Two callers with the same texts lock them in the same order.
                sorted(made.items()),
            )
            report_cost(work, embedded.tokens)
        kept |= made
    return {text: kept[key] for text, key in ids.items()}
