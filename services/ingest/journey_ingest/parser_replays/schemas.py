from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_ingest.documents.schemas import ChunkCounts


class ReplayOutcome(StrEnum):
    WAITING = "waiting"
    UNCHANGED = "unchanged"
    CHANGED = "changed"
    FAILED = "failed"
    SKIPPED = "skipped"


class ReplayedDocument(Model):
    document: UUID
    course: UUID
    title: str
    outcome: ReplayOutcome
    chunks: ChunkCounts | None
    """What a changed document's new version did to its chunks."""
    detail: str | None
    """Why it failed, was skipped or is waiting. Its earlier chunks stay in use."""


class Replay(Model):
    id: UUID
    status_url: str
    finished: bool
    """Every document has been read. Each changed one then goes on as any new version does."""
    documents: list[ReplayedDocument]


class NewReplay(Model):
    course: UUID | None = None
    document: UUID | None = None
    all: bool = False
    """Also those that the present parser has read."""
