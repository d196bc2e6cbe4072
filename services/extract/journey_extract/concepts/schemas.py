"""Concepts as people see them."""

from datetime import datetime
from uuid import UUID

from pydantic import computed_field

from journey_contracts.base import Model
from journey_contracts.concepts import Coverage
from journey_contracts.documents import Excerpt
from journey_contracts.reviews import Verdict
from journey_contracts.usmle import UsmleTag
from journey_extract.reading.proposal import ConceptName, RelationType
from journey_runtime.http import etag_of


class DescribedConcept(ConceptName):
    id: UUID
    definition: str
    tags: tuple[UsmleTag, ...]


class CourseConcept(DescribedConcept):
    confidence: float | None
    """Of its best link in the course. Null where a person stated it."""
    provider: str
    passages: int
    verified_passages: int


class TeachingPassage(Excerpt):
    course: UUID
    document: UUID
    document_title: str
    coverage: Coverage
    confidence: float | None
    provider: str
    verdict: Verdict | None
    decided_by: UUID | None
    decided_at: datetime | None


class StatedRelation(Model):
    start: UUID
    start_name: str
    type: RelationType
    end: UUID
    end_name: str
    chunk: UUID
    quote: str
    confidence: float
    provider: str


class MergedConcept(Model):
    id: UUID
    name: str
    merged_by: str
    """A person's id, "synonym", "cosine", or "task:" and the id of the task that decided it."""


class ConceptDetails(DescribedConcept):
    merged_into: UUID | None
    """The concept that stands for it, and has its passages."""
    merged: tuple[MergedConcept, ...]
    """The concepts that it stands for."""
    passages: tuple[TeachingPassage, ...]
    """The best 200 in the caller's courses."""
    relations: tuple[StatedRelation, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        tags = {tag.axis: tag.code for tag in self.tags}
        return etag_of(self.name, self.type, self.definition, tags)
