import hashlib
from collections.abc import Sequence
from uuid import UUID

from pgvector import Vector

from journey_contracts.base import Model
from journey_contracts.documents import Chunk, DocumentChunked, Place
from journey_contracts.reports import Subject
from journey_embed.embedders.embedder import Embedder
from journey_runtime.database import fetch_all
from journey_runtime.work import Work

# A passage is found through its best window, and the other windows take up places too.
_WINDOWS_PER_HIT = 6


class Input(Model):
    input_hash: str
    heading: str
    text: str


class Hit(Place):
    chunk: UUID
    document: UUID
    document_title: str
    course: UUID
    text: str
    score: float
    """The cosine between the query and the passage's nearest window."""


def _input_hash(chunk: Chunk) -> str:
    return hashlib.sha256(f"{chunk.heading}\x00{chunk.text}".encode()).hexdigest()


async def lock_vectors(work: Work) -> None:
    """So that no vector is dropped as unused while another document comes to rely on it."""
    await work.lock("vectors")


async def save_passages(work: Work, batch: DocumentChunked) -> list[str]:
    """Returns the hashes that these passages had before."""
    rows = await work.db.fetch(
        """
        WITH before AS (SELECT input_hash FROM passages WHERE document = $1), saved AS (
            INSERT INTO passages (
                document, version, course, document_title,
                id, heading, page, slide, text, input_hash
            )
            SELECT $1, $2, $3, $4, id, heading, page, slide, text, input_hash
            FROM jsonb_populate_recordset(NULL::passages, $5)
            ON CONFLICT (institution, id) DO UPDATE
            SET version = $2, document_title = $4, heading = excluded.heading, page = excluded.page,
                slide = excluded.slide, input_hash = excluded.input_hash
        )
        SELECT input_hash FROM before
        """,
        batch.document,
        batch.version,
        batch.course,
        batch.title,
        [chunk.model_dump() | {"input_hash": _input_hash(chunk)} for chunk in batch.chunks],
    )
    return [row["input_hash"] for row in rows]


async def drop_older_passages(work: Work, document: UUID, version: int) -> None:
    query = "DELETE FROM passages WHERE document = $1 AND version < $2"
    await work.db.execute(query, document, version)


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
            SELECT payload->'document'->>'id' FROM jobs WHERE failure IS NULL)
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


def nearest_query(dimensions: int) -> str:
    """The size is written in, because the index is on that very expression."""
    vector = f"vector({dimensions:d})"
    return f"""
        WITH near AS MATERIALIZED (
            SELECT input_hash, embedding::{vector} <=> $1::text::{vector} AS distance FROM vectors
            WHERE dimensions = {dimensions:d} AND model = $2 AND (
                $3::uuid[] IS NULL
                OR input_hash IN (SELECT input_hash FROM passages WHERE course = ANY($3)))
            ORDER BY distance LIMIT $4 * {_WINDOWS_PER_HIT}
        )
        SELECT passages.*, id AS chunk, 1 - distance AS score
        FROM (SELECT input_hash, min(distance) AS distance FROM near GROUP BY input_hash) AS best
        JOIN passages USING (input_hash)
        WHERE $3::uuid[] IS NULL OR course = ANY($3)
        ORDER BY distance, id LIMIT $4
    """


async def nearest(
    work: Work, embedder: Embedder, query: list[float], courses: Sequence[UUID] | None, most: int
) -> list[Hit]:
    # Filters apply after the index, so a small school would find little without scanning on.
    await work.db.execute(
        """
        SET LOCAL hnsw.iterative_scan = relaxed_order;
        SET LOCAL hnsw.ef_search = 100;
        SET LOCAL plan_cache_mode = force_custom_plan;
        """
    )
    statement = nearest_query(embedder.dimensions)
    vector = Vector(query).to_text()
    return await fetch_all(work.db, Hit, statement, vector, embedder.model, courses, most)
