from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType
from journey_contracts.documents import Excerpt
from journey_contracts.standard_terms import GroundingStatus
from journey_lod_enricher.lookup.grounding import Grounding
from journey_lod_enricher.lookup.terminology import DescribedTerm


class TermChoice(Model):
    """A person's choice of term, which outlives every look-up."""

    term: DescribedTerm | None
    """Null says that no term fits."""
    by: UUID
    in_queue: bool = False
    """It was chosen in a review task, which stays open to an undo."""


class LookupResult(Grounding):
    """The result of a look-up, with what a person needs in order to choose."""

    course: UUID
    excerpts: tuple[Excerpt, ...] = ()


class StoredConcept(Model):
    id: UUID
    name: str
    aliases: tuple[str, ...]
    type: ConceptType
    stands: bool
    """False once it is merged or gone."""
    changes: int
    looked_up: int
    """It is due for a look-up while this differs from `changes`."""
    grounding: LookupResult | None
    stated: TermChoice | None

    @property
    def current_grounding(self) -> Grounding | None:
        """A person's choice, or else the look-up's. None for a concept that should have no term."""
        if not self.stands:
            return None
        if self.stated is None:
            return self.grounding
        term = self.stated.term
        return Grounding(
            status=GroundingStatus.VERIFIED if term else GroundingStatus.UNMAPPABLE,
            reason="A person chose this term." if term else "A person has said that no term fits.",
            term=term,
            candidates=self.grounding.candidates if self.grounding else (),
        )
