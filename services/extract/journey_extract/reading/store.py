"""The copy of ingest's documents, and which of their chunks have been read."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Chunk, DocumentChunked, DocumentKind
from journey_extract.reading.proposal import GroupReading, Plans
from journey_runtime import Job, Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_one

_COLUMNS = ", ".join(Chunk.model_fields)
_EXCLUDED = ", ".join(f"excluded.{column}" for column in Chunk.model_fields)


class CopiedDocument(Model):
    id: UUID
    course: UUID
    title: str
    kind: DocumentKind
    version: int

    @property
    def subject(self) -> Subject:
        return Subject.document(self.id, self.version)


class ReadingProgress(CopiedDocument):
    """How far a document has been read."""

    complete: bool
    total: int
    done: int
    problems: list[str]
    providers: list[str]

    @property
    def finished(self) -> bool:
        return self.complete and self.done == self.total

    def report(self, state: Progress, detail: str | None = None) -> ProgressReported:
        return ProgressReported(
            subject=self.subject,
            stage="extract",
            state=state,
            done=self.done,
            total=self.total,
            provider=", ".join(self.providers) or None,
            detail=detail,
        )


class CopiedChunk(Chunk):
    read_by: str | None


async def save_batch(work: Work, batch: DocumentChunked, complete: bool) -> None:
    """A chunk that a provider gave up on gets another try with each new version."""
    await work.db.execute(
        """
        INSERT INTO documents (id, course, title, kind, version, complete)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (institution, id) DO UPDATE
        SET title = $3, kind = $4, version = $5, complete = $6
        """,
        batch.document,
        batch.course,
        batch.title,
        batch.kind,
        batch.version,
        complete,
    )
    query = f"""
        INSERT INTO chunks AS kept (document, version, {_COLUMNS})
        SELECT $1, $2, {_COLUMNS} FROM jsonb_populate_recordset(NULL::chunks, $3)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, problem = NULL, ({_COLUMNS}) = ({_EXCLUDED}),
            read_by = CASE WHEN kept.problem IS NULL THEN kept.read_by END,
            linked_text = nullif(coalesce(kept.linked_text, kept.text), excluded.text)
    """
    await work.db.execute(query, batch.document, batch.version, batch.chunks)


async def drop_older_chunks(work: Work, document: UUID, version: int) -> set[UUID]:
    query = "DELETE FROM chunks WHERE document = $1 AND version < $2 RETURNING id"
    return set(await fetch_column(work.db, query, document, version))


async def chunks_of(
    work: Work, document: UUID, unread_among: Sequence[UUID] | None = None
) -> list[CopiedChunk]:
    query = """
        SELECT * FROM chunks
        WHERE document = $1 AND ($2::uuid[] IS NULL OR id = ANY($2) AND read_by IS NULL)
        ORDER BY position
    """
    return await fetch_all(work.db, CopiedChunk, query, document, unread_among)


async def mark_read(
    work: Work, chunks: Sequence[UUID], provider: str, found: GroupReading
) -> set[UUID]:
    """Returns those that are still there, and that no one else has read meanwhile."""
    rows = await work.db.fetch(
        """
        UPDATE chunks SET read_by = $1, problem = outcome.problem, plans = outcome.plans
        FROM jsonb_populate_recordset(NULL::chunks, $2) AS outcome
        WHERE chunks.id = outcome.id AND chunks.id = ANY($3) AND chunks.read_by IS NULL
        RETURNING chunks.id
        """,
        provider,
        [
            {"id": chunk, "problem": found.unread.get(chunk), "plans": found.plans.get(chunk)}
            for chunk in chunks
        ],
        chunks,
    )
    return {row["id"] for row in rows}


async def plans_of(work: Work, document: UUID) -> tuple[dict[UUID, Plans], str | None]:
    """By chunk, with the model that noted them."""
    query = "SELECT id, plans, read_by FROM chunks WHERE document = $1 AND plans IS NOT NULL"
    rows = await work.db.fetch(query, document)
    plans = {row["id"]: Plans.model_validate(row["plans"]) for row in rows}
    return plans, max((row["read_by"] for row in rows), default=None)


async def reading_of(work: Work, document: UUID) -> ReadingProgress | None:
    query = """
        SELECT * FROM documents, LATERAL (
            SELECT count(*) AS total, count(read_by) AS done,
                   coalesce(array_remove(array_agg(problem), NULL), '{}') AS problems,
                   coalesce(array_remove(array_agg(DISTINCT read_by), NULL), '{}') AS providers
            FROM chunks WHERE document = documents.id
        ) AS counted
        WHERE id = $1
    """
    return await fetch_one(work.db, ReadingProgress, query, document)


async def document(work: Work, document_id: UUID) -> CopiedDocument | None:
    return await fetch_one(
        work.db, CopiedDocument, "SELECT * FROM documents WHERE id = $1", document_id
    )


async def others_wait(work: Work, document: CopiedDocument, job: type[Job]) -> bool:
    """Whether another document of its course has such a job queued."""
    query = """
        SELECT true FROM jobs JOIN documents ON documents.id = (payload #>> '{document,id}')::uuid
        WHERE jobs.institution = $1 AND name = $2 AND failure IS NULL
          AND course = $3 AND documents.id <> $4
        LIMIT 1
    """
    arguments = work.institution, job.__name__, document.course, document.id
    return bool(await work.db.fetchval(query, *arguments))
