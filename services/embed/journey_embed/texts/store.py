from collections.abc import Sequence

import numpy

from journey_contracts.base import derived_id
from journey_embed.costs import report_cost
from journey_embed.deps import Deps
from journey_runtime import ServiceContext
from journey_runtime.postgres import fetch_mapping


async def cached_vectors(ctx: ServiceContext[Deps], texts: Sequence[str]) -> dict[str, bytes]:
    """As little-endian 32-bit floats. They are stored, so each text is paid for once."""
    embedder = ctx.deps.embedder
    ids = {text: derived_id(embedder.model, text) for text in texts}
    async with ctx.work() as work:
        query = "SELECT id, vector FROM text_vectors WHERE id = ANY($1)"
        vectors = await fetch_mapping(work.db, query, list(ids.values()))
    if new := [text for text, key in ids.items() if key not in vectors]:
        embedded = await embedder.embed_texts(new)
        new_vectors = {
            ids[text]: numpy.array(vector, "<f4").tobytes()
            for text, vector in zip(new, embedded.per_text, strict=True)
        }
        async with ctx.work() as work:
            await work.db.executemany(
                "INSERT INTO text_vectors (id, vector) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                # Two callers with the same texts lock them in the same order.
                sorted(new_vectors.items()),
            )
            report_cost(work, embedded.tokens)
        vectors |= new_vectors
    return {text: vectors[key] for text, key in ids.items()}
