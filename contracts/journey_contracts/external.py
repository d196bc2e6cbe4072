"""Events that other systems send, and the results that they get back."""

from typing import ClassVar, Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Event, Model, Name, Note
from journey_contracts.documents import DocumentKind

EXTERNAL_TOPICS = "journey.outside."
CHANNELS = ("uploads", "attempts", "results")
MAX_INLINE_BYTES = 256 * 1024


def external_topic(institution: UUID | str, integration: UUID | str, channel: str) -> str:
    """The topic, under its ACL, is what says which school is speaking."""
    return f"{EXTERNAL_TOPICS}{institution}.{integration}.{channel}"


class ExternalEvent(Event):
    lane = "outside"
    channel: ClassVar[str]

    @classmethod
    def topics(cls) -> list[str]:
        return []


class DocumentSubmitted(ExternalEvent):
    """An outside system adds, replaces or withdraws one of its files."""

    event_type = "journey.document.submitted.v1"
    keyed_by = "id"
    channel = "uploads"

    id: Name
    """The sender's own id for the document."""
    revision: int = Field(default=1, ge=0, lt=2**63)
    """The highest revision of an id stands."""
    course: Name | None = None
    """The course's code or id."""
    filename: Name | None = None
    title: Name | None = None
    kind: DocumentKind = DocumentKind.LECTURE
    uri: Note | None = None
    """Where the file is, under a prefix that the operator allows."""
    content_base64: str | None = Field(default=None, pattern=r"^[A-Za-z0-9+/=\s]*$")
    """The file itself, up to 256 KiB before encoding."""
    withdrawn: bool = False

    @model_validator(mode="after")
    def _names_one_file(self) -> Self:
        if self.withdrawn:
            return self
        if self.course is None or self.filename is None:
            raise ValueError("give course and filename, unless the document is withdrawn")
        if (self.uri is None) == (self.content_base64 is None):
            raise ValueError("give exactly one of uri and content_base64")
        return self


class Sender(Model):
    """Which event of which integration a result is for."""

    integration: UUID
    event_source: str
    event_id: str


class OutsideEventAnswered(Event, Sender):
    """The result of an outside event. accounts passes it on to the integration's results topic."""

    event_type = "journey.outside-event.answered.v1"
    keyed_by = "integration"
    senders = ("ingest", "mastery")

    accepted: bool
    reason: str | None = None
    document: UUID | None = None
    """Our id for the upload, if it became a document."""

    @classmethod
    def accept(cls, sender: Sender, document: UUID | None = None) -> Self:
        return cls(**sender.model_dump(), accepted=True, document=document)

    @classmethod
    def reject(cls, sender: Sender, reason: str, document: UUID | None = None) -> Self:
        return cls(**sender.model_dump(), accepted=False, reason=reason, document=document)
