"""Every version that a document has had, and what each did to its chunks."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import DocumentKind
from journey_runtime import Work
from journey_runtime.postgres import fetch_all


class DocumentChange(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    CORRECTED = "corrected"
    RETRIED = "retried"
    REPLAYED = "replayed"
    WITHDRAWN = "withdrawn"
    RESTORED = "restored"


class ChunkCounts(Model):
    kept: int
    added: int
    removed: int

    @property
    def total(self) -> int:
        return self.kept + self.added


class DocumentVersion(Model):
    version: int
    change: DocumentChange
    title: str
    filename: str
    kind: DocumentKind
    sha256: str
    bytes: int
    made_by: str
    """A person's id, or "integration:ID"."""
    made_at: datetime
    in_use: bool
    """Whether the document's chunks are from this version."""
    chunks: ChunkCounts | None
    """Against the version in use before it. Null unless it has been read."""
    error: str | None
    """Why it could not be read."""


async def add(work: Work, document: UUID, change: DocumentChange) -> None:
    """Records the document as it now stands."""
    await work.db.execute(
        """
        INSERT INTO versions
            (document, version, title, filename, kind, sha256, bytes, change, made_by)
        SELECT id, version, title, filename, kind, sha256, bytes, $2, $3
        FROM documents WHERE id = $1
        """,
        document,
        change,
        work.actor,
    )


async def save_counts(work: Work, document: UUID, version: int, counts: ChunkCounts) -> None:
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
