"""A concept's standard term, and what Hetionet says of it."""

from enum import StrEnum
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, StateEvent
from journey_contracts.concepts import ConceptType


class GroundingStatus(StrEnum):
    VERIFIED = "verified"
    """One exact name or synonym of a fitting type, or a person's choice."""
    INFERRED = "inferred"
    """A looser match, or one chosen from context."""
    AMBIGUOUS = "ambiguous"
    UNMAPPABLE = "unmappable"
    WAITING = "waiting"
    """It has not been looked up yet."""


class StandardTerm(Model):
    id: str
    """Its code in the most open system that has it, such as MESH:D009203."""
    name: str
    ids: dict[str, str]
    """By system. One on which the sources disagree without a majority is left out."""
    other_ids: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Further codes that some source gives."""

    @property
    def codes(self) -> list[str]:
        """Its ids as SYSTEM:VALUE."""
        return [code if ":" in code else f"{system}:{code}" for system, code in self.ids.items()]


class ConceptGrounded(StateEvent):
    """The whole state of a concept's grounding."""

    event_type = "journey.concept.grounded.v1"
    keyed_by = "concept"
    senders = ("lod-enricher",)

    concept: UUID
    version: int = Field(ge=1)
    status: GroundingStatus
    name: str
    type: ConceptType
    term: StandardTerm | None = None
    wanted: bool = True
    """False once the concept is merged or gone, or is neither confirmed nor sure."""
    definition: str = ""
    """The term's, where a vocabulary gives one."""
    parents: tuple[str, ...] = ()
    """The names of what the term is filed under."""


class Relation(Model):
    """One kind of Hetionet edge of a concept, with the best few of its other ends."""

    phrase: str
    """Such as "treats" or "is bound by"."""
    names: tuple[str, ...]
    total: int
    weak: bool
    """From co-occurrence in the literature or from a drug's label. It never makes an answer key."""


class PathPurpose(StrEnum):
    MECHANISM = "mechanism"
    SIDE_EFFECTS = "side_effects"
    ALTERNATIVES = "alternatives"
    PRESENTATION = "presentation"


class ConceptPath(Model):
    """A metapath in words, for a question's writer."""

    purpose: PathPurpose
    sentence: str
    end: str
    """The name of what it leads to. For an alternative, that is the other drug."""
    weak: bool


class ConceptRelated(StateEvent):
    """All that Hetionet says of a concept, in brief."""

    event_type = "journey.concept.related.v1"
    keyed_by = "concept"
    senders = ("hetionet-importer",)

    concept: UUID
    version: int = Field(ge=1)
    relations: tuple[Relation, ...]
    paths: tuple[ConceptPath, ...] = ()
    """Its best few metapaths for each purpose."""
