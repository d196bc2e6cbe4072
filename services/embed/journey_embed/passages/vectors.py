"""The passages' vectors, kept by the hash of what the model read."""

from collections.abc import Sequence
from uuid import UUID

from pgvector import Vector

from journey_contracts.base import Model
from journey_contracts.common_events import Subject
from journey_embed.embedders.embedder import Embedder
from journey_runtime import Work
from journey_runtime.postgres import fetch_all


class Input(Model):
    input_hash: str
    heading: str
    text: str


async def drop_unused_vectors(work: Work, hashes: Sequence[str]) -> None:
    await work.db.execute(
        """
        DELETE FROM vectors WHERE input_hash = ANY($1)
        AND NOT EXISTS (SELECT FROM passages WHERE input_hash = vectors.input_hash)
        """,
        hashes,
    )


_UNEMBEDDED = """
    NOT EXISTS (SELECT FROM vectors WHERE input_hash = passages.input_hash AND model = $2)
"""


async def unembedded(work: Work, document: UUID, model: str, most: int) -> list[Input]:
    query = f"""
        SELECT DISTINCT ON (input_hash) input_hash, heading, text FROM passages
        WHERE document = $1 AND {_UNEMBEDDED} LIMIT $3
    """
    return await fetch_all(work.db, Input, query, document, model, most)


async def neglected_documents(work: Work, model: str) -> list[Subject]:
    """Those that lack this model's vectors, and that no job is working on."""
    query = f"""
        SELECT $1::text AS kind, document AS id, min(version) AS version FROM passages
        WHERE {_UNEMBEDDED} AND document::text NOT IN (
            SELECT payload->'document'->>'id' FROM jobs
            WHERE failure IS NULL AND payload ? 'document')
        GROUP BY document
    """
    return await fetch_all(work.db, Subject, query, "document", model)


async def count_embedded(work: Work, document: UUID, model: str) -> tuple[int, int]:
    """How many of the document's passages have vectors, and how many it has."""
    query = f"""
        SELECT count(*) FILTER (WHERE NOT {_UNEMBEDDED}), count(*) FROM passages WHERE document = $1
    """
    ((done, total),) = await work.db.fetch(query, document, model)
    return done, total


async def save_vectors(
    work: Work, embedder: Embedder, inputs: Sequence[Input], vectors: list[list[list[float]]]
) -> None:
    """They take the place of any other model's."""
    await work.db.execute(
        "DELETE FROM vectors WHERE input_hash = ANY($1) AND model <> $2",
        [each.input_hash for each in inputs],
        embedder.model,
    )
    await work.db.executemany(
        """
        INSERT INTO vectors (input_hash, model, part, dimensions, embedding)
        SELECT $1, $2, $3, $4, $5::text::vector
        WHERE EXISTS (SELECT FROM passages WHERE input_hash = $1)
        ON CONFLICT DO NOTHING
        """,
        [
            (each.input_hash, embedder.model, part, embedder.dimensions, Vector(window).to_text())
            for each, windows in zip(inputs, vectors, strict=True)
            for part, window in enumerate(windows)
        ],
    )
