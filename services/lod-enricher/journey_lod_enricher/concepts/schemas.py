from uuid import UUID

from pydantic import computed_field

from journey_contracts.base import Model, Name
from journey_contracts.standard_terms import GroundingStatus
from journey_lod_enricher.lookup.grounding import Grounding
from journey_runtime.http import etag_of


class ConceptTerm(Grounding):
    stated_by: UUID | None = None
    up_to_date: bool
    """False while it waits to be looked up again, as it does during an outage."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.term and self.term.id, self.stated_by)


class ChosenTerm(Model):
    term: Name | None
    """A term's id, such as MESH:D009203. Null says that no term fits."""


class GroundingProgress(Model):
    concepts: dict[GroundingStatus, int]
    """Those that are confirmed or sure, and those that have not been looked at yet."""
    problem: str | None
    umls: bool
    loaded: list[str]


class ConceptBrief(Model):
    concept: UUID
    text: str
