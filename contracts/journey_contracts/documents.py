"""Documents and the chunks that they are cut into."""

from enum import StrEnum
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Event, Model
from journey_contracts.common_events import ProgressReported, Subject


class DocumentKind(StrEnum):
    LECTURE = "lecture"
    SYLLABUS = "syllabus"
    TEXTBOOK = "textbook"
    CLINICAL_GUIDE = "clinical_guide"


def innermost_heading(heading: str) -> str:
    """The "Insulin" of "Pancreas > Insulin"."""
    return heading.rpartition(" > ")[2]


class Place(Model):
    """Where text stands in its file. A format without pages gives the heading alone."""

    heading: str = ""
    """The headings above the text, outermost first, joined by " > "."""
    page: int | None = None
    slide: int | None = None
    transcribed_by: str | None = None
    """Who read the text from a picture: "tesseract", or a model's name. It may be misread."""

    @property
    def number(self) -> int:
        """Of its slide or page. 0 in a format that has neither."""
        return self.slide or self.page or 0

    @property
    def where(self) -> str:
        """In words, such as "slide 4"."""
        if self.slide is not None:
            return f"slide {self.slide}"
        return self.heading if self.page is None else f"page {self.page}"

    def cited_in(self, document_title: str) -> str:
        picture = "read from a picture" if self.transcribed_by else ""
        return ", ".join(filter(None, (document_title, self.where, picture)))


class Excerpt(Place):
    chunk: UUID
    quote: str


class Chunk(Place):
    id: UUID
    position: int
    """Counted from 0 in reading order."""
    text: str
    tokens: int
    emphasis: tuple[str, ...] = ()
    """Short phrases of the text that its author set in bold, italics or the like."""
    local_start: int | None = None
    """In a textbook, how many tokens of headings and passages come before it."""
    formerly: tuple[UUID, ...] = ()
    """The other chunks that held some of its text, before its file was read by a newer reader."""


class DocumentChunked(Event):
    """One numbered batch of a document's chunks.

    All batches of a version together are the document's whole state. A withdrawn document is one
    batch with no chunks.
    """

    event_type = "journey.document.chunked.v1"
    keyed_by = "document"
    senders = ("ingest",)

    document: UUID
    version: int = Field(ge=1)
    course: UUID
    title: str
    kind: DocumentKind
    batch: int = Field(ge=1)
    batches: int = Field(ge=1)
    chunks: tuple[Chunk, ...]

    def refusal(self, service: str, cause: str) -> Event:
        return ProgressReported.failed(
            Subject.document(self.document, self.version), service, cause
        )
