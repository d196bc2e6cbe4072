import asyncio
import hashlib
from collections.abc import Sequence
from uuid import UUID

from pgvector import Vector

from journey_contracts.base import Model
from journey_contracts.common_events import Subject
from journey_contracts.documents import Chunk, DocumentChunked
from journey_embed.embedders.embedder import Embedder
from journey_embed.words import words_of
from journey_runtime import Work
from journey_runtime.postgres import fetch_all

# A word of a heading says more about a passage than a word of its text.
_HEADING_WEIGHT = 2


async def lock_passages(work: Work) -> None:
    """So that no vector is dropped as unused while another document comes to rely on it."""
    await work.lock("passages")


async def save_passages(work: Work, batch: DocumentChunked) -> list[str]:
    """Returns the hashes that these passages had before."""
    rows = await asyncio.to_thread(lambda: [_row(chunk) for chunk in batch.chunks])
    before = await _drop(work, "id = ANY($1)", [chunk.id for chunk in batch.chunks])
    await work.db.execute(
        """
        WITH saved AS (
            INSERT INTO passages (
                course, document, version, document_title,
                id, heading, page, slide, transcribed_by, text, input_hash
            )
            SELECT $2, $3, $4, $5, id, heading, page, slide, transcribed_by, text, input_hash
            FROM jsonb_populate_recordset(NULL::passages, $1)
        )
        INSERT INTO wordings (passage, words, stems)
        SELECT id, length, stems_of(wording, $2)
        FROM jsonb_to_recordset($1) AS chunk (id uuid, length integer, wording text)
        """,
        rows,
        batch.course,
        batch.document,
        batch.version,
        batch.title,
    )
    return before


async def drop_older_passages(work: Work, document: UUID, version: int) -> list[str]:
    """Returns their hashes."""
    return await _drop(work, "document = $1 AND version < $2", document, version)


async def _drop(work: Work, condition: str, *arguments: object) -> list[str]:
    query = f"DELETE FROM passages WHERE {condition} RETURNING id, input_hash"
    rows = await work.db.fetch(query, *arguments)
    ids = [row["id"] for row in rows]
    await work.db.execute("DELETE FROM wordings WHERE passage = ANY($1)", ids)
    return [row["input_hash"] for row in rows]


def _row(chunk: Chunk) -> dict[str, object]:
    words = words_of(chunk.heading) * _HEADING_WEIGHT + words_of(chunk.text)
    return chunk.model_dump() | {
        "input_hash": hashlib.sha256(f"{chunk.heading}\x00{chunk.text}".encode()).hexdigest(),
        "wording": " ".join(words),
        "length": len(words),
    }


class PassageText(Model):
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


# Of a passage. $2 is the model.
UNEMBEDDED = """
    NOT EXISTS (SELECT FROM vectors WHERE input_hash = passages.input_hash AND model = $2)
"""


async def unembedded(work: Work, document: UUID, model: str, most: int) -> list[PassageText]:
    query = f"""
        SELECT DISTINCT ON (input_hash) input_hash, heading, text FROM passages
        WHERE document = $1 AND {UNEMBEDDED} LIMIT $3
    """
    return await fetch_all(work.db, PassageText, query, document, model, most)


async def neglected_documents(work: Work, model: str) -> list[Subject]:
    """Those that lack this model's vectors, and that no job is working on."""
    query = f"""
        SELECT $1::text AS kind, document AS id, min(version) AS version FROM passages
        WHERE {UNEMBEDDED} AND document::text NOT IN (
            SELECT payload->'document'->>'id' FROM jobs
            WHERE failure IS NULL AND payload ? 'document')
        GROUP BY document
    """
    return await fetch_all(work.db, Subject, query, "document", model)


async def count_embedded(work: Work, document: UUID, model: str) -> tuple[int, int]:
    """How many of the document's passages have vectors, and how many it has."""
    query = f"""
        SELECT count(*) FILTER (WHERE NOT {UNEMBEDDED}), count(*) FROM passages WHERE document = $1
    """
    ((done, total),) = await work.db.fetch(query, document, model)
    return done, total


async def save_vectors(
    work: Work,
    embedder: Embedder,
    passages: Sequence[PassageText],
    vectors: list[list[list[float]]],
) -> None:
    """They take the place of any other model's."""
    hashes = [passage.input_hash for passage in passages]
    query = "DELETE FROM vectors WHERE input_hash = ANY($1) AND model <> $2"
    await work.db.execute(query, hashes, embedder.model)
    query = """
        INSERT INTO vectors (input_hash, model, part, dimensions, embedding)
        SELECT $1, $2, $3, $4, $5::text::vector
        WHERE EXISTS (SELECT FROM passages WHERE input_hash = $1)
        ON CONFLICT DO NOTHING
    """
    rows = [
        (input_hash, embedder.model, part, embedder.dimensions, Vector(window).to_text())
        for input_hash, windows in zip(hashes, vectors, strict=True)
        for part, window in enumerate(windows)
    ]
    await work.db.executemany(query, rows)
