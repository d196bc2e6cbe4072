"""The passages that teachers have released to their students."""

from uuid import UUID

from journey_contracts.base import BatchedStateEvent
from journey_contracts.documents import Place


class ReleasedPassage(Place):
    chunk: UUID
    document: UUID
    document_title: str
    text: str


class PassagesReleased(BatchedStateEvent):
    """All that students may read of one document, which never includes its speaker notes.

    A document that has been taken back or withdrawn is one batch with no passages.
    """

    event_type = "journey.passages.released.v1"
    keyed_by = "document"
    senders = ("ingest",)
    read_your_writes = True

    document: UUID
    course: UUID
    passages: tuple[ReleasedPassage, ...]
