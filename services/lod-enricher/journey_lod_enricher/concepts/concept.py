from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType
from journey_contracts.documents import Excerpt
from journey_contracts.standard_terms import GroundingStatus
from journey_lod_enricher.lookup.grounding import Grounding
from journey_lod_enricher.lookup.terminology import DescribedTerm


class Stated(Model):
    term: DescribedTerm | None
    """Null says that no term fits."""
    by: UUID
    in_queue: bool = False


class Looked(Grounding):
    """With what a person needs in order to choose."""

    course: UUID
    excerpts: tuple[Excerpt, ...] = ()


class Concept(Model):
    id: UUID
    name: str
    aliases: tuple[str, ...]
    type: ConceptType
    stands: bool
    changes: int
    looked_up: int
    grounding: Looked | None
    stated: Stated | None

    @property
    def standing(self) -> Grounding | None:
        """None for a concept that should have no term."""
        if not self.stands or self.stated is None:
            return self.grounding if self.stands else None
        term = self.stated.term
        return Grounding(
            status=GroundingStatus.VERIFIED if term else GroundingStatus.UNMAPPABLE,
            reason="A person chose this term." if term else "A person has said that no term fits.",
            term=term,
            candidates=self.grounding.candidates if self.grounding else (),
        )
