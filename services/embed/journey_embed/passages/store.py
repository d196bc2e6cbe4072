import asyncio
import hashlib
from uuid import UUID

from journey_contracts.documents import Chunk, DocumentChunked
from journey_embed.words import words_of
from journey_runtime import Work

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
