from collections.abc import Sequence
from datetime import datetime
from typing import Self
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Chunk, DocumentKind
from journey_ingest import history
from journey_ingest.history import DocumentChange, DocumentVersion
from journey_ingest.parsing.parsed import PARSER_VERSION
from journey_ingest.status import Report
from journey_ingest.wording import Wording
from journey_runtime import Work
from journey_runtime.http import Window, etag_of
from journey_runtime.observability.telemetry import current_trace_id
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one


class Upload(Model):
    """A stored original, and what its sender says about it."""

    course: UUID
    title: str
    filename: str
    kind: DocumentKind
    sha256: str
    bytes: int


class Lookalike(Model):
    id: UUID
    title: str
    withdrawn: bool


class StoredReading(Model):
    """What a parser made of one of a document's files."""

    sha256: str
    parser_version: int
    chunks: tuple[Chunk, ...]


class StoredDocument(Upload):
    id: UUID
    version: int
    chunked_version: int | None
    parser_version: int
    """Of the parser that its chunks are from."""
    separate: bool
    may_replace: Lookalike | None
    uploaded: bool
    withdrawn: bool
    released: bool
    warnings: tuple[str, ...]
    trace_id: str | None
    version_at: datetime
    created_at: datetime
    reports: tuple[Report, ...]

    @property
    def subject(self) -> Subject:
        return Subject.document(self.id, self.version)

    @property
    def parsing(self) -> Progress | None:
        return next((report.state for report in self.reports if report.stage == "ingest"), None)

    @property
    def heard_at(self) -> datetime:
        times = (report.reported_at for report in self.reports if report.reported_at)
        return max((self.version_at, *times))

    @property
    def etag(self) -> str:
        return etag_of(self.sha256, self.title, self.kind, self.withdrawn, self.released)

    def as_of(self, version: DocumentVersion) -> Self:
        then = version.model_dump(include={"version", *Upload.model_fields})
        return self.model_copy(update=then)


_CHUNK_COLUMNS = ", ".join(Chunk.model_fields)

_DOCUMENTS = """
    SELECT *, (
        SELECT coalesce(jsonb_agg(reports), '[]') FROM reports
        WHERE document = documents.id AND version = documents.version
    ) AS reports, (
        SELECT to_jsonb(other) FROM documents AS other
        WHERE other.id = documents.lookalike AND NOT (documents.withdrawn OR documents.separate)
    ) AS may_replace
    FROM documents
"""


async def lock_documents(work: Work) -> None:
    """One lock for the school, as a change may move a sender's id from one document to another."""
    await work.lock("documents")


async def document(work: Work, document_id: UUID) -> StoredDocument | None:
    return await fetch_one(work.db, StoredDocument, f"{_DOCUMENTS} WHERE id = $1", document_id)


async def existing(work: Work, document_id: UUID) -> StoredDocument:
    stored = await document(work, document_id)
    assert stored is not None, "documents are withdrawn, never deleted"
    return stored


async def with_same_content(work: Work, upload: Upload) -> StoredDocument | None:
    query = f"{_DOCUMENTS} WHERE course = $1 AND sha256 = $2 AND NOT withdrawn"
    return await fetch_one(work.db, StoredDocument, query, upload.course, upload.sha256)


async def withdrawn_with_same_content(work: Work, upload: Upload) -> StoredDocument | None:
    query = f"""
        {_DOCUMENTS} WHERE course = $1 AND sha256 = $2 AND withdrawn ORDER BY version_at DESC
    """
    return await fetch_one(work.db, StoredDocument, query, upload.course, upload.sha256)


async def with_same_name(work: Work, upload: Upload) -> list[StoredDocument]:
    """In any letter case, and the latest first."""
    query = f"""
        {_DOCUMENTS} WHERE course = $1 AND lower(filename) = lower($2) AND NOT withdrawn
        ORDER BY version_at DESC
    """
    return await fetch_all(work.db, StoredDocument, query, upload.course, upload.filename)


async def in_course(work: Work, course: UUID) -> list[StoredDocument]:
    """The withdrawn too."""
    return await fetch_all(work.db, StoredDocument, f"{_DOCUMENTS} WHERE course = $1", course)


async def save_lookalike(work: Work, document_id: UUID, lookalike: UUID) -> None:
    query = "UPDATE documents SET lookalike = $2 WHERE id = $1"
    await work.db.execute(query, document_id, lookalike)


async def mark_separate(work: Work, document_id: UUID) -> None:
    await work.db.execute("UPDATE documents SET separate = true WHERE id = $1", document_id)


async def documents_of(work: Work, course: UUID, window: Window) -> list[StoredDocument]:
    where = WhereClause(course)
    order = window.falling("created_at", "documents", where)
    query = f"{_DOCUMENTS} WHERE course = $1 AND NOT withdrawn AND {where} {order}"
    return await fetch_all(work.db, StoredDocument, query, *where.values)


async def chunked_documents(work: Work) -> list[StoredDocument]:
    query = f"{_DOCUMENTS} WHERE chunked_version IS NOT NULL"
    return await fetch_all(work.db, StoredDocument, query)


async def save_version(
    work: Work, document_id: UUID, upload: Upload, change: DocumentChange
) -> StoredDocument:
    """Adds the document, or gives it its next version."""
    await work.db.execute(
        """
        INSERT INTO documents
            (id, course, title, filename, kind, sha256, bytes, trace_id, parser_version)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (id) DO UPDATE
        SET title = $3, filename = $4, kind = $5, sha256 = $6, bytes = $7, trace_id = $8,
            version = documents.version + 1, version_at = now(), withdrawn = false, warnings = '[]',
            lookalike = CASE WHEN documents.sha256 = $6 THEN documents.lookalike END
        """,
        document_id,
        upload.course,
        upload.title,
        upload.filename,
        upload.kind,
        upload.sha256,
        upload.bytes,
        current_trace_id(),
        PARSER_VERSION,
    )
    await history.add(work, document_id, change)
    return await existing(work, document_id)


async def mark_uploaded(work: Work, document_id: UUID) -> None:
    await work.db.execute("UPDATE documents SET uploaded = true WHERE id = $1", document_id)


async def mark_withdrawn(work: Work, document_id: UUID) -> StoredDocument:
    query = "UPDATE documents SET withdrawn = true, version = version + 1 WHERE id = $1"
    await work.db.execute(query, document_id)
    await history.add(work, document_id, DocumentChange.WITHDRAWN)
    return await existing(work, document_id)


async def replace_chunks(work: Work, document_id: UUID, chunks: Sequence[Chunk]) -> set[UUID]:
    """Returns the ids of those that it had before."""
    old = await work.db.fetch("DELETE FROM chunks WHERE document = $1 RETURNING id", document_id)
    await work.db.execute(
        f"""
        INSERT INTO chunks (document, {_CHUNK_COLUMNS})
        SELECT $1, {_CHUNK_COLUMNS} FROM jsonb_populate_recordset(NULL::chunks, $2)
        """,
        document_id,
        chunks,
    )
    return {row["id"] for row in old}


async def put_reading_aside(work: Work, document_id: UUID) -> None:
    """Before other chunks take the place of those in use."""
    await work.db.execute(
        """
        INSERT INTO former_readings (document, sha256, parser_version, chunks)
        SELECT documents.id, versions.sha256, parser_version, jsonb_agg(chunks.* ORDER BY position)
        FROM documents
        JOIN versions ON (versions.document, versions.version) = (documents.id, chunked_version)
        JOIN chunks ON chunks.document = documents.id
        WHERE documents.id = $1 AND (withdrawn OR versions.sha256 <> documents.sha256)
        GROUP BY documents.id, versions.sha256
        ON CONFLICT (document, sha256) DO UPDATE
        SET parser_version = excluded.parser_version, chunks = excluded.chunks
        """,
        document_id,
    )


async def former_reading(work: Work, document_id: UUID, sha256: str) -> StoredReading | None:
    query = "SELECT * FROM former_readings WHERE document = $1 AND sha256 = $2"
    return await fetch_one(work.db, StoredReading, query, document_id, sha256)


async def save_reading(work: Work, stored: StoredDocument, warnings: Sequence[str]) -> None:
    """The stored chunks are what this parser makes of the document's latest version."""
    query = """
        UPDATE documents SET chunked_version = version, warnings = $2, parser_version = $3
        WHERE id = $1
    """
    await work.db.execute(query, stored.id, warnings, PARSER_VERSION)


async def save_wording(work: Work, sha256: str, wording: Wording) -> None:
    query = """
        INSERT INTO wordings (sha256, pairs) VALUES ($1, $2)
        ON CONFLICT (institution, sha256) DO UPDATE SET pairs = $2
    """
    await work.db.execute(query, sha256, list(wording))


async def wordings_of(work: Work, sha256s: Sequence[str]) -> dict[str, Wording]:
    rows = await work.db.fetch("SELECT sha256, pairs FROM wordings WHERE sha256 = ANY($1)", sha256s)
    return {row["sha256"]: Wording(row["pairs"]) for row in rows}


async def chunks_of(
    work: Work, document_id: UUID, window: Window | None = None, only: list[UUID] | None = None
) -> list[Chunk]:
    query = """
        SELECT * FROM chunks
        WHERE document = $1 AND ($4::uuid[] IS NULL OR id = ANY($4))
          AND ($2::uuid IS NULL OR position > (SELECT position FROM chunks WHERE id = $2))
        ORDER BY position LIMIT $3
    """
    after, limit = (window.after, window.limit) if window else (None, None)
    return await fetch_all(work.db, Chunk, query, document_id, after, limit, only)


async def record(work: Work, progress: ProgressReported) -> None:
    await work.db.execute(
        """
        INSERT INTO reports AS kept (document, version, stage, state, done, total, provider, detail)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (institution, document, version, stage) DO UPDATE
        SET state = $4, done = coalesce($5, kept.done), total = coalesce($6, kept.total),
            provider = coalesce($7, kept.provider), detail = $8, reported_at = now()
        WHERE (kept.state, coalesce(kept.done, -1)) < (excluded.state, coalesce(excluded.done, -1))
           OR kept.state = 'running' AND excluded.detail IS NOT NULL
        """,
        progress.subject.id,
        progress.subject.version,
        progress.stage,
        progress.state,
        progress.done,
        progress.total,
        progress.provider,
        progress.detail,
    )


async def chunked_versions(work: Work, course: UUID) -> dict[UUID, int]:
    query = "SELECT id, chunked_version FROM documents WHERE course = $1 AND chunked_version > 0"
    return {row["id"]: row["chunked_version"] for row in await work.db.fetch(query, course)}
