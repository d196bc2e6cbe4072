from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model, Name
from journey_contracts.concepts import ConceptType
from journey_contracts.documents import Excerpt
from journey_contracts.usmle import UsmleTag


class ConceptStatus(StrEnum):
    MENTIONED = "mentioned"
    PROPOSED = "proposed"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"


class ConceptInDocument(Model):
    id: UUID
    name: str
    aliases: tuple[str, ...]
    """The document's other names for it."""
    type: ConceptType
    status: ConceptStatus
    """`proposed` while any of its passages waits for a decision."""
    rank: int | None
    """From 1, for the concept that the document is most about. Null until it has been ranked."""
    tasks: tuple[UUID, ...]
    """The review tasks that confirm or reject it. A mention has none until it is promoted."""
    excerpts: tuple[Excerpt, ...]
    """The best first. For a main concept, these are the passages that its tasks cover."""
    tags: tuple[UsmleTag, ...]
    """Its USMLE tags, which are the same throughout the school."""
    awaits_tags: bool
    """Software has yet to give it a system or a discipline."""


class SelectedConcept(Model):
    name: Name
    words: Name | None = None
    """What the document calls it, if not by that name."""
    chunk: UUID | None = None
    """The passage in which to look first. By default, the first that has the words."""


class MainConcepts(Model):
    items: tuple[ConceptInDocument, ...]
    """By rank."""
    versions: dict[UUID, int]
    """Of their tasks, as these are shown here. Send them with your decisions."""
    groups: tuple[UUID, ...] = ()
    """The course's concept groups that are mostly made of these. Each may have a task."""
    mentions: int
    """How many other concepts the document names."""
    needs_ranking: bool
    """It was read by a release that did not rank concepts, so each one still has a task."""
