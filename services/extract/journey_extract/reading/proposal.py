"""What a reader, built-in or Claude, says about a chunk."""

from dataclasses import dataclass, field
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Confidence, Model
from journey_contracts.concepts import ConceptType, Coverage
from journey_contracts.usmle import UsmleTag

# A reader gives at least this confidence to a passage that explains a concept.
EXPLAINED = 0.7
# It gives this much where a title, a bullet or bold type sets a term apart.
SET_APART = 0.55
# The links of a concept that its document is not about stay below that, however they read.
MOST_FOR_A_MENTION = 0.65


class ConceptName(Model):
    """A concept as one document calls it."""

    name: str
    aliases: tuple[str, ...] = ()
    """Other names that this document itself gives the concept."""
    term: str | None = None
    """Its id in the vocabulary, where it has one."""
    type: ConceptType


class Proposal(ConceptName):
    """That one chunk teaches one concept."""

    chunk: UUID
    definition: str
    tags: tuple[UsmleTag, ...] = ()
    """At most one for each axis."""
    confidence: Confidence
    coverage: Coverage
    quote: str
    """The sentence that teaches it, letter for letter from the chunk's text."""


class RelationType(StrEnum):
    TARGETS = "TARGETS"
    """From a drug or a class of drugs to what it acts on."""
    CAUSES = "CAUSES"
    """From the cause to its effect."""
    CONTRAINDICATES = "CONTRAINDICATES"
    """From the condition, or the other drug, to the treatment that it rules out."""


class ProposedRelation(Model):
    """What one chunk states about two concepts, which it need not teach."""

    chunk: UUID
    start: ConceptName
    type: RelationType
    end: ConceptName
    confidence: Confidence
    quote: str
    """The sentence that states it, letter for letter from the chunk's text."""


class NotedObjective(Model):
    text: str
    bloom: int


class NotedSession(Model):
    title: str
    week: int | None
    date: str | None


class Plans(Model):
    """The objectives and class sessions that Claude saw in one chunk, not yet checked."""

    objectives: tuple[NotedObjective, ...] = ()
    sessions: tuple[NotedSession, ...] = ()


@dataclass
class GroupReading:
    proposals: list[Proposal] = field(default_factory=list)
    relations: list[ProposedRelation] = field(default_factory=list)
    plans: dict[UUID, Plans] = field(default_factory=dict)
    unread: dict[UUID, str] = field(default_factory=dict)
    """The chunks that Claude gave no usable reply for, each with the cause."""

    def add(self, other: "GroupReading") -> None:
        self.proposals += other.proposals
        self.relations += other.relations
        self.plans |= other.plans
        self.unread |= other.unread
