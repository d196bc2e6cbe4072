from datetime import datetime
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import DocumentKind
from journey_ingest.documents.status import DocumentStatus, Stage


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


class Document(Upload):
    id: UUID
    status_url: str
    version: int
    status: DocumentStatus
    """Ready once every stage is done, the graph's included."""
    stages: list[Stage]
    error: str | None
    """Why it failed. Sending the same file again retries it."""
    warnings: tuple[str, ...]
    released: bool
    """Whether the course's students may be shown its passages."""
    may_replace: Lookalike | None = None
    """The document whose next version it seems to be. Say whether it is, as its `predecessor`."""
    trace_id: str | None
    created_at: datetime
    etag: str = ""


class UploadedDocument(Document):
    change: DocumentChange | None
    """What this request did. Null if the document was like this already."""
    message: str
    """The same, in words for the teacher."""


class Predecessor(Model):
    document: UUID | None
    """Null says that it is a document of its own."""
