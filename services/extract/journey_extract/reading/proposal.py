"""What a reader, built-in or Claude, says about a chunk."""

from uuid import UUID

from journey_contracts.base import Confidence, Model
from journey_contracts.concepts import ConceptType, Coverage
from journey_contracts.usmle import UsmleTag


class Proposal(Model):
    """That one chunk teaches one concept."""

    chunk: UUID
    name: str
    aliases: tuple[str, ...] = ()
    """Other names that this document itself gives the concept."""
    term: str | None = None
    """Its id in the vocabulary, where it has one."""
    type: ConceptType
    definition: str
    tags: tuple[UsmleTag, ...] = ()
    """At most one for each axis."""
    confidence: Confidence
    coverage: Coverage
    quote: str
    """The sentence that teaches it, letter for letter from the chunk's text."""
