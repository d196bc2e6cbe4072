from datetime import date
from enum import StrEnum
from typing import Any
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.items import MOST_CONCEPTS_IN_A_BATCH
from journey_contracts.usmle import OUTLINE, Axis
from journey_insights.coverage.heatmap import ConceptCoverage
from journey_insights.graph.scope import ScopeFilter

UsmleSystem = StrEnum("UsmleSystem", {code: code for code in OUTLINE[Axis.SYSTEM]})  # type: ignore[misc]
UsmleDiscipline = StrEnum(  # type: ignore[misc]
    "UsmleDiscipline", {code: code for code in OUTLINE[Axis.DISCIPLINE]}
)


class TopicCoverage(ConceptCoverage):
    topic: str
    title: str


class CoveredConcept(Model):
    id: UUID
    name: str
    courses: list[UUID]
    """Those in view that teach it."""
    items: int
    page_rank: float
    """How much rests on it. The school's mean is 1."""
    betweenness: float | None
    """How many shortest chains of prerequisites pass through it, as of the last scan."""


class GapRequest(ScopeFilter):
    """With no course, it is the one that teaches the most of the cell's untested concepts."""

    system: UsmleSystem
    discipline: UsmleDiscipline
    count: int | None = Field(default=None, ge=1, le=MOST_CONCEPTS_IN_A_BATCH)
    """The most concepts to write on. By default as many as you may ask for."""


class GapBatch(Model):
    course: UUID
    left: int
    """The cell's untested concepts that this batch leaves."""
    batch: dict[str, Any]
    """As at GET /v1/batches/{batch}. Nothing is spent until it is started."""


class TrendPoint(Model):
    day: date
    concepts: int
    tested: int
    items: int
    coverage: float | None
