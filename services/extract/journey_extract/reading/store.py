"""The copy of ingest's documents, and which of their chunks have been read."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import Chunk, DocumentChunked
from journey_contracts.reports import Subject
from journey_runtime.database import fetch_all
from journey_runtime.work import Work


class Reading(Model):
    """How far a document has been read."""

    id: UUID
    course: UUID
    version: int
    complete: bool
    total: int
    done: int
    problems: list[str]
    providers: list[str]

    @property
    def subject(self) -> Subject:
        return Subject.document(self.id, self.version)


class CopiedChunk(Chunk):
    read_by: str | None


async def save_batch(work: Work, batch: DocumentChunked, complete: bool) -> None:
    """A chunk that a provider gave up on gets another try with each new version."""
    await work.db.execute(
        """
        INSERT INTO documents (id, course, title, version, complete) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (institution, id) DO UPDATE SET title = $3, version = $4, complete = $5
        """,
        batch.document,
        batch.course,
        batch.title,
        batch.version,
        complete,
    )
    await work.db.execute(
        """
        INSERT INTO chunks AS kept
            (document, version, id, position, heading, page, slide, text, tokens)
        SELECT $1, $2, id, position, heading, page, slide, text, tokens
        FROM jsonb_populate_recordset(NULL::chunks, $3)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, position = excluded.position, heading = excluded.heading,
            page = excluded.page, slide = excluded.slide, problem = NULL,
            read_by = CASE WHEN kept.problem IS NULL THEN kept.read_by END
        """,
        batch.document,
        batch.version,
        batch.chunks,
    )


async def drop_older_chunks(work: Work, document: UUID, version: int) -> dict[UUID, list[UUID]]:
    """Returns each dropped chunk with the concepts that it taught."""
    rows = await work.db.fetch(
        """
        DELETE FROM chunks WHERE document = $1 AND version < $2
        RETURNING id, ARRAY(SELECT concept FROM links WHERE chunk = chunks.id) AS concepts
        """,
        document,
        version,
    )
    return {row["id"]: row["concepts"] for row in rows}


async def chunks_of(
    work: Work, document: UUID, only: Sequence[UUID] | None = None
) -> list[CopiedChunk]:
    query = """
        SELECT * FROM chunks WHERE document = $1 AND ($2::uuid[] IS NULL OR id = ANY($2))
        ORDER BY position
    """
    return await fetch_all(work.db, CopiedChunk, query, document, only)


async def mark_read(
    work: Work, chunks: Sequence[UUID], provider: str, problems: Mapping[UUID, str]
) -> set[UUID]:
    """Returns those that are still there, and that no one else has read meanwhile."""
    rows = await work.db.fetch(
        """
        UPDATE chunks SET read_by = $1, problem = outcome.problem
        FROM unnest($2::uuid[], $3::text[]) AS outcome (id, problem)
        WHERE chunks.id = outcome.id AND read_by IS NULL
        RETURNING chunks.id
        """,
        provider,
        chunks,
        [problems.get(chunk) for chunk in chunks],
    )
    return {row["id"] for row in rows}


async def reading_of(work: Work, document: UUID) -> Reading:
    query = """
        SELECT * FROM documents, LATERAL (
            SELECT count(*) AS total, count(read_by) AS done,
                   coalesce(array_remove(array_agg(problem), NULL), '{}') AS problems,
                   coalesce(array_remove(array_agg(DISTINCT read_by), NULL), '{}') AS providers
            FROM chunks WHERE document = documents.id
        ) AS counted
        WHERE id = $1
    """
    (reading,) = await fetch_all(work.db, Reading, query, document)
    return reading
