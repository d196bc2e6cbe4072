from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import Chunk, DocumentKind
from journey_contracts.outside import Sender
from journey_contracts.reports import ProgressReported
from journey_ingest.status import Report
from journey_runtime.database import fetch_all, fetch_one
from journey_runtime.http.paging import Window
from journey_runtime.telemetry import current_trace_id
from journey_runtime.work import Work


class Upload(Model):
    """A stored original, and what its sender says about it."""

    course: UUID
    title: str
    filename: str
    kind: DocumentKind
    sha256: str
    bytes: int


class StoredDocument(Upload):
    id: UUID
    version: int
    chunked_version: int | None
    uploaded: bool
    withdrawn: bool
    warnings: tuple[str, ...]
    trace_id: str | None
    version_at: datetime
    created_at: datetime
    reports: tuple[Report, ...]


class Submission(Model):
    revision: int
    document: UUID | None
    sha256: str | None


_CHUNK_COLUMNS = ", ".join(Chunk.model_fields)

_DOCUMENTS = """
    SELECT *, (
        SELECT coalesce(jsonb_agg(reports), '[]') FROM reports
        WHERE document = documents.id AND version = documents.version
    ) AS reports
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


async def documents_of(work: Work, course: UUID, window: Window) -> list[StoredDocument]:
    query = f"""
        {_DOCUMENTS} WHERE course = $1 AND NOT withdrawn AND (
            $2::uuid IS NULL
            OR (created_at, id) < (SELECT created_at, id FROM documents WHERE id = $2))
        ORDER BY created_at DESC, id DESC LIMIT $3
    """
    return await fetch_all(work.db, StoredDocument, query, course, window.after, window.limit)


async def chunked_documents(work: Work) -> list[StoredDocument]:
    query = f"{_DOCUMENTS} WHERE chunked_version IS NOT NULL"
    return await fetch_all(work.db, StoredDocument, query)


async def save_version(work: Work, document_id: UUID, upload: Upload) -> StoredDocument:
    """Adds the document, or gives it its next version."""
    await work.db.execute(
        """
        INSERT INTO documents (id, course, title, filename, kind, sha256, bytes, trace_id)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (id) DO UPDATE
        SET title = $3, filename = $4, kind = $5, sha256 = $6, bytes = $7, trace_id = $8,
            version = documents.version + 1, version_at = now(), warnings = '[]'
        """,
        document_id,
        upload.course,
        upload.title,
        upload.filename,
        upload.kind,
        upload.sha256,
        upload.bytes,
        current_trace_id(),
    )
    return await existing(work, document_id)


async def mark_uploaded(work: Work, document_id: UUID) -> None:
    await work.db.execute("UPDATE documents SET uploaded = true WHERE id = $1", document_id)


async def mark_withdrawn(work: Work, document_id: UUID) -> StoredDocument:
    query = "UPDATE documents SET withdrawn = true, version = version + 1 WHERE id = $1"
    await work.db.execute(query, document_id)
    return await existing(work, document_id)


async def replace_chunks(
    work: Work, document_id: UUID, chunks: Sequence[Chunk], warnings: Sequence[str]
) -> set[UUID]:
    """Returns the ids of those that are gone."""
    old = await work.db.fetch("DELETE FROM chunks WHERE document = $1 RETURNING id", document_id)
    await work.db.execute(
        f"""
        INSERT INTO chunks (document, {_CHUNK_COLUMNS})
        SELECT $1, {_CHUNK_COLUMNS} FROM jsonb_populate_recordset(NULL::chunks, $2)
        """,
        document_id,
        chunks,
    )
    query = "UPDATE documents SET chunked_version = version, warnings = $2 WHERE id = $1"
    await work.db.execute(query, document_id, warnings)
    return {row["id"] for row in old} - {chunk.id for chunk in chunks}


async def chunks_of(work: Work, document_id: UUID, window: Window | None = None) -> list[Chunk]:
    query = """
        SELECT * FROM chunks
        WHERE document = $1
          AND ($2::uuid IS NULL OR position > (SELECT position FROM chunks WHERE id = $2))
        ORDER BY position LIMIT $3
    """
    after, limit = (window.after, window.limit) if window else (None, None)
    return await fetch_all(work.db, Chunk, query, document_id, after, limit)


async def record(work: Work, progress: ProgressReported) -> None:
    await work.db.execute(
        """
        INSERT INTO reports AS kept (document, version, stage, state, done, total, provider, detail)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (institution, document, version, stage) DO UPDATE
        SET state = $4, done = coalesce($5, kept.done), total = coalesce($6, kept.total),
            provider = coalesce($7, kept.provider), detail = $8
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


async def submission(work: Work, integration: UUID, sender_id: str) -> Submission | None:
    query = "SELECT * FROM submissions WHERE integration = $1 AND sender_id = $2"
    return await fetch_one(work.db, Submission, query, integration, sender_id)


async def save_submission(work: Work, integration: UUID, sender_id: str, new: Submission) -> None:
    await work.db.execute(
        """
        INSERT INTO submissions (integration, sender_id, revision, document, sha256)
        VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (integration, sender_id) DO UPDATE SET revision = $3, document = $4, sha256 = $5
        """,
        integration,
        sender_id,
        new.revision,
        new.document,
        new.sha256,
    )


async def count_submissions(work: Work, document_id: UUID) -> int:
    query = "SELECT count(*) FROM submissions WHERE document = $1"
    return int(await work.db.fetchval(query, document_id))


async def add_waiting_sender(work: Work, stored: StoredDocument, sender: Sender) -> None:
    query = "INSERT INTO waiting_senders (document, version, sender) VALUES ($1, $2, $3)"
    await work.db.execute(query, stored.id, stored.version, sender)


async def take_waiting_senders(work: Work, document_id: UUID, up_to: int) -> list[Sender]:
    query = "DELETE FROM waiting_senders WHERE document = $1 AND version <= $2 RETURNING sender"
    rows = await work.db.fetch(query, document_id, up_to)
    return [Sender.model_validate(row["sender"]) for row in rows]


async def chunked_versions(work: Work, course: UUID) -> dict[UUID, int]:
    query = "SELECT id, chunked_version FROM documents WHERE course = $1 AND chunked_version > 0"
    return {row["id"]: row["chunked_version"] for row in await work.db.fetch(query, course)}
