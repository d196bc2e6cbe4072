from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Self
from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import DocumentKind
from journey_ingest.documents.schemas import (
    ChunkCounts,
    DocumentChange,
    DocumentVersion,
    Lookalike,
    Upload,
)
from journey_ingest.documents.status import REPORTED_STAGES, StageReport
from journey_ingest.documents.text_fingerprints import Fingerprint
from journey_ingest.parsing.model import PARSER_VERSION
from journey_runtime import Job, Work
from journey_runtime.http import Window, etag_of
from journey_runtime.jobs.store import job_exists_sql
from journey_runtime.observability.telemetry import current_trace_id
from journey_runtime.postgres import WhereClause, fetch_all, fetch_mapping, fetch_one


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
    reports: tuple[StageReport, ...]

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


async def find_document(work: Work, document_id: UUID) -> StoredDocument | None:
    return await fetch_one(work.db, StoredDocument, f"{_DOCUMENTS} WHERE id = $1", document_id)


async def get_document(work: Work, document_id: UUID) -> StoredDocument:
    stored = await find_document(work, document_id)
    assert stored is not None, "documents are withdrawn, never deleted"
    return stored


async def with_same_content(
    work: Work, upload: Upload, withdrawn: bool = False
) -> StoredDocument | None:
    query = f"""
        {_DOCUMENTS} WHERE course = $1 AND sha256 = $2 AND withdrawn = $3 ORDER BY version_at DESC
    """
    return await fetch_one(work.db, StoredDocument, query, upload.course, upload.sha256, withdrawn)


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


async def save_suggested_predecessor(work: Work, document_id: UUID, lookalike: UUID) -> None:
    query = "UPDATE documents SET lookalike = $2 WHERE id = $1"
    await work.db.execute(query, document_id, lookalike)


async def mark_separate(work: Work, document_id: UUID) -> None:
    await work.db.execute("UPDATE documents SET separate = true WHERE id = $1", document_id)


async def documents_of(
    work: Work, course: UUID, window: Window, *, withdrawn: bool
) -> list[StoredDocument]:
    where = WhereClause(course, withdrawn)
    order = window.falling("created_at", "documents", where)
    query = f"{_DOCUMENTS} WHERE course = $1 AND withdrawn = $2 AND {where} {order}"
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
    await _add_version(work, document_id, change)
    return await get_document(work, document_id)


async def set_kind(work: Work, document: StoredDocument, kind: DocumentKind) -> StoredDocument:
    """Of its latest version, before that is put in use."""
    query = """
        WITH latest AS (UPDATE versions SET kind = $3 WHERE document = $1 AND version = $2)
        UPDATE documents SET kind = $3 WHERE id = $1
    """
    await work.db.execute(query, document.id, document.version, kind)
    return await get_document(work, document.id)


async def mark_uploaded(work: Work, document_id: UUID) -> None:
    await work.db.execute("UPDATE documents SET uploaded = true WHERE id = $1", document_id)


async def mark_withdrawn(work: Work, document_id: UUID) -> StoredDocument:
    query = "UPDATE documents SET withdrawn = true, version = version + 1 WHERE id = $1"
    await work.db.execute(query, document_id)
    await _add_version(work, document_id, DocumentChange.WITHDRAWN)
    return await get_document(work, document_id)


async def mark_chunked(work: Work, stored: StoredDocument, warnings: Sequence[str]) -> None:
    """The stored chunks are what this parser makes of the document's latest version."""
    query = """
        UPDATE documents SET chunked_version = version, warnings = $2, parser_version = $3
        WHERE id = $1
    """
    await work.db.execute(query, stored.id, warnings, PARSER_VERSION)


async def save_fingerprint(work: Work, sha256: str, fingerprint: Fingerprint) -> None:
    query = """
        INSERT INTO wordings (sha256, pairs) VALUES ($1, $2)
        ON CONFLICT (institution, sha256) DO UPDATE SET pairs = $2
    """
    await work.db.execute(query, sha256, list(fingerprint))


async def fingerprints_of(work: Work, sha256s: Sequence[str]) -> dict[str, Fingerprint]:
    rows = await work.db.fetch("SELECT sha256, pairs FROM wordings WHERE sha256 = ANY($1)", sha256s)
    return {row["sha256"]: Fingerprint(row["pairs"]) for row in rows}


async def save_progress(work: Work, progress: ProgressReported) -> None:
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
    return await fetch_mapping(work.db, query, course)


async def _add_version(work: Work, document: UUID, change: DocumentChange) -> None:
    """Records the document as it now stands."""
    query = """
        INSERT INTO versions
            (document, version, title, filename, kind, sha256, bytes, change, made_by)
        SELECT id, version, title, filename, kind, sha256, bytes, $2, $3
        FROM documents WHERE id = $1
    """
    await work.db.execute(query, document, change, work.actor)


async def save_chunk_counts(work: Work, document: UUID, version: int, counts: ChunkCounts) -> None:
    query = "UPDATE versions SET chunks = $3 WHERE document = $1 AND version = $2"
    await work.db.execute(query, document, version, counts)


async def versions_of(work: Work, document: UUID) -> list[DocumentVersion]:
    """Oldest first."""
    query = """
        SELECT versions.*,
               versions.version IS NOT DISTINCT FROM chunked_version AND NOT withdrawn AS in_use,
               (SELECT detail FROM reports
                WHERE document = $1 AND version = versions.version
                  AND stage = 'ingest' AND state = 'failed') AS error
        FROM versions JOIN documents ON id = document WHERE id = $1 ORDER BY versions.version
    """
    return await fetch_all(work.db, DocumentVersion, query, document)


async def set_released(work: Work, document_id: UUID, released: bool) -> None:
    await work.db.execute("UPDATE documents SET released = $2 WHERE id = $1", document_id, released)


async def titles_of(work: Work, documents: Collection[UUID]) -> dict[UUID, str]:
    query = "SELECT id, title FROM documents WHERE id = ANY($1)"
    return await fetch_mapping(work.db, query, documents)


def stalled_documents_sql(parse_job: type[Job]) -> str:
    """One that is silent while the school's others move on is only waiting for its turn."""
    return f"""
        SELECT id FROM documents, LATERAL (
            SELECT count(*) FILTER (WHERE state = 'done') AS done,
                   count(*) FILTER (WHERE state = 'failed') AS failed,
                   count(*) FILTER (WHERE state = 'running' AND detail ^@ 'Waiting') AS waiting,
                   greatest(max(reported_at), version_at) AS heard_at
            FROM reports WHERE document = documents.id AND version = documents.version
        ) AS heard
        WHERE NOT withdrawn AND done < {len(REPORTED_STAGES)} AND failed = 0
          AND heard_at < now() - $1::interval
          AND (heard_at < now() - interval '1 day' OR waiting = 0 AND NOT EXISTS (
              SELECT FROM reports WHERE reported_at > now() - $1::interval))
          AND NOT {job_exists_sql(parse_job, "payload->'document'->>'id' = documents.id::text")}
    """
