"""Structure as people see it."""

from uuid import UUID

from journey_contracts.base import Model, Name
from journey_extract.concept_structure.related_concepts import Kinship


class Member(Model):
    id: UUID
    name: str


class ConceptGroup(Member):
    course: UUID
    domain: str | None
    """Once a person has approved or stated it."""
    proposed_domain: str | None
    """Null unless most of its concepts are in one organ system."""
    concepts: tuple[Member, ...]


class Prerequisite(Member):
    confidence: float | None
    """That of the less sure of the two links that it rests on. Null where a person stated it."""


class RelatedConcept(Member):
    reason: Kinship


class ConceptStructure(Model):
    groups: tuple[Member, ...]
    """One for each of the caller's courses that teaches it."""
    prerequisites: tuple[Prerequisite, ...]
    prerequisite_of: tuple[Prerequisite, ...]
    related: tuple[RelatedConcept, ...]


class Naming(Model):
    name: Name
