"""Concepts, and the teaching of them that a person has verified."""

from enum import StrEnum
from uuid import UUID

from pydantic import AwareDatetime, Field

from journey_contracts.base import Confidence, Model, StateEvent, derived_id
from journey_contracts.documents import Excerpt, Place
from journey_contracts.usmle import Axis


class ConceptType(StrEnum):
    """Each but OTHER is also a label on the concept's node."""

    DISEASE = "Disease"
    DRUG = "Drug"
    PROCEDURE = "Procedure"
    SKILL = "Skill"
    PATHWAY = "Pathway"
    ANATOMY = "Anatomy"
    CLINICAL_FINDING = "ClinicalFinding"
    BIOLOGICAL_PROCESS = "BiologicalProcess"
    GENE = "Gene"
    PROTEIN = "Protein"
    CELLULAR_COMPONENT = "CellularComponent"
    PHARMACOLOGIC_CLASS = "PharmacologicClass"
    SIDE_EFFECT = "SideEffect"
    OTHER = "Other"


class Coverage(StrEnum):
    """How a passage teaches a concept."""

    DEFINITION = "definition"
    MECHANISM = "mechanism"
    EXAMPLE = "example"
    CLINICAL_APPLICATION = "clinical_application"


def concept_of_term(institution: UUID, term: str) -> UUID:
    """A vocabulary term is one concept, whether a lecture or a question names it first."""
    return derived_id(institution, "concept", term)


class ConceptChanged(StateEvent):
    """The whole state of a concept in the school's register."""

    event_type = "journey.concept.changed.v1"
    keyed_by = "concept"
    senders = ("extract",)

    concept: UUID
    version: int = Field(ge=1)
    name: str
    aliases: tuple[str, ...] = ()
    type: ConceptType
    term: str | None = None
    """Its id in the vocabulary, such as MESH:D017706."""
    merged_into: UUID | None = None
    """The concept that stands for it now, which is never itself merged. Undoing clears this."""
    gone: bool = False
    """Nothing teaches or names it any more. It comes back under the same id."""
    usmle: dict[Axis, str] = Field(default_factory=dict)
    """The codes of its system and its discipline, where it has them."""
    usmle_stated: bool = False
    """A person has chosen or approved its tags."""


class ConceptTeachingChanged(StateEvent):
    """Where and how a school teaches a concept."""

    event_type = "journey.concept.teaching.changed.v1"
    keyed_by = "concept"
    senders = ("extract",)
    read_your_writes = True

    concept: UUID
    version: int = Field(ge=1)
    name: str
    courses: tuple[UUID, ...]
    """Those that teach it, name it or were given it. That of its best passage comes first."""
    confirmed: bool
    """A person has confirmed a passage, or has added the concept."""
    confidence: float
    """The highest among its best passages."""
    definition: str
    """Only one that a person has written, or that is from a confirmed passage."""
    excerpts: tuple[Excerpt, ...]
    """The best few, from the first of its courses."""
    verified_chunks: dict[UUID, tuple[UUID, ...]]
    """The confirmed passages, by course."""
    usmle_systems: tuple[str, ...]
    """Like the next two, the codes that the graph maps it to."""
    usmle_disciplines: tuple[str, ...]
    usmle_topics: tuple[str, ...]


class PrerequisitesChanged(StateEvent):
    """All the direct prerequisites of a concept, whether or not anyone has confirmed them."""

    event_type = "journey.concept.prerequisites.changed.v1"
    keyed_by = "concept"
    senders = ("extract",)
    read_your_writes = True

    concept: UUID
    version: int = Field(ge=1)
    prerequisites: tuple[UUID, ...]


class ConceptLink(Model):
    concept: UUID
    """After every merge and split."""
    formerly: tuple[UUID, ...] = ()
    """The concepts that this link has belonged to before, so that what cites it can follow."""
    confidence: Confidence
    verified: bool
    verified_by: UUID | None = None
    verified_at: AwareDatetime | None = None


class ChunkLinked(StateEvent):
    """All that one chunk teaches, without what is doubtful or rejected."""

    event_type = "journey.chunk.linked.v1"
    keyed_by = "chunk"
    senders = ("extract",)

    chunk: UUID
    version: int = Field(ge=1)
    links: tuple[ConceptLink, ...]
    lesser: tuple[ConceptLink, ...] = ()
    """What it explains although its document is not about that. These are for search alone."""


class VerifiedPassage(Place):
    """A chunk that a person has confirmed as teaching a concept."""

    chunk: UUID
    document: UUID
    document_title: str
    text: str
    quote: str
    """The sentence of the text that teaches the concept, letter for letter."""
    coverage: Coverage
    confidence: Confidence


class TaughtConcept(Model):
    """A concept as verified passages show it. Nothing here comes from an unverified link."""

    id: UUID
    name: str
    aliases: tuple[str, ...] = ()
    type: ConceptType
    term: str | None = None
    """Its id in the vocabulary, such as MESH:D017706."""
    passages: tuple[VerifiedPassage, ...]
    """Most confident first."""

    @property
    def links(self) -> "list[TeachingLink]":
        return [
            TeachingLink(concept=self.id, concept_name=self.name, chunk=passage.chunk)
            for passage in self.passages
        ]


class VerifiedTeaching(Model):
    """All that a question on one concept may be written from."""

    concept: TaughtConcept
    related: tuple[TaughtConcept, ...]
    """Other verified concepts of the course, nearest first, each with its best passage."""


class Confirmation(Model):
    """A review task that would confirm a concept, with the passages that it covers."""

    task: UUID
    document: UUID | None = None
    document_title: str
    excerpts: tuple[Excerpt, ...]
    rejected: bool
    """Someone has rejected it. That has to be undone first."""


class ConceptStanding(Model):
    """Whether a course's teaching of a concept is confirmed."""

    id: UUID
    name: str
    confirmations: tuple[Confirmation, ...]
    """The best first, and none once a passage is verified."""


class TeachingLink(Model):
    concept: UUID
    concept_name: str
    chunk: UUID
