from uuid import UUID

from pydantic import AwareDatetime, Field

from journey_contracts.base import Model
from journey_contracts.documents import DocumentKind
from journey_contracts.outlines import AliasedConcept
from journey_curriculum.plans.records import Record, Signature


class KnownConcept(AliasedConcept):
    merged_into: UUID | None = None
    gone: bool = False

    @property
    def stands(self) -> bool:
        return self.merged_into is None and not self.gone


class PlacedChunk(Model):
    id: UUID
    document: UUID
    citation: str
    opening: str
    session: UUID | None
    confidence: float | None
    stated: Signature | None
    """Who moved it. Null if software placed it."""


class ChunkMove(Model):
    session: UUID | None
    """Null takes them out of every session."""
    chunks: list[UUID] = Field(default_factory=list, max_length=5000)
    document: UUID | None = None
    """Moves all of its chunks."""


class Placing(Model):
    """Where people have put a document's passages."""

    sessions: list[UUID | None]
    etag: str


class PassageWords(Model):
    id: UUID
    document: UUID
    kind: DocumentKind
    title: str
    words: list[str]


class PassageLink(Model):
    chunk: UUID
    citation: str
    concept: UUID
    confidence: float
    verified_by: UUID | None
    verified_at: AwareDatetime | None


class Placement(Record):
    offering: UUID
    document: UUID
    chunk: UUID
    session: UUID | None
    """Null if a person has said that it belongs to none."""
    confidence: float | None = None
    stated: Signature | None = None

    @property
    def aggregate(self) -> str:
        """A document's edges are spread over 16 patches, so that a textbook's fit in messages."""
        return f"placements/{self.offering}/{self.document}/{self.chunk.int % 16}"
