import datetime
from typing import Self
from uuid import UUID

from pydantic import AwareDatetime, Field, model_validator

from journey_contracts.base import Model, Name
from journey_contracts.documents import DocumentKind
from journey_contracts.outlines import AliasedConcept
from journey_curriculum.plans.records import Record, Signature
from journey_curriculum.sessions.schemas import LAST_WEEK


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
    session: UUID | None = None
    """The session that a person has said the whole document is."""
    is_stated: bool = False
    """Whether a person has placed the whole document, in a session or in none."""
    suggested: UUID | None = None
    """The session in which software has put most of its passages."""
    etag: str


class DocumentSession(Model):
    """Send `session` or `title`."""

    session: UUID | None = None
    """A proposed one is approved by this. Null says that the document belongs to no session."""
    title: Name | None = None
    """The session with this title. It is added if the course has none."""
    week: int | None = Field(default=None, ge=0, le=LAST_WEEK)
    """Of a session that is added."""
    date: datetime.date | None = None
    """Of a session that is added."""

    @model_validator(mode="after")
    def _names_one_session(self) -> Self:
        if self.session and self.title:
            raise ValueError("Choose a session or give a new one's title, but not both")
        return self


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
    with_document: bool = False
    """A person placed its whole document, so chunks that the document gains go the same way."""

    @property
    def is_kept_for_restoring(self) -> bool:
        """A withdrawn document has no chunks, so one placement of itself remembers its session."""
        return self.chunk == self.document

    @property
    def aggregate(self) -> str:
        """A document's edges are spread over 16 patches, so that a textbook's fit in messages."""
        return f"placements/{self.offering}/{self.document}/{self.chunk.int % 16}"
