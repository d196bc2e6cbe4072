from datetime import date, datetime
from typing import Literal
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import NamedConcept
from journey_contracts.released_passages import ReleasedPassage


class Mastery(Model):
    probability: float | None = None
    """Null where nothing has been attempted."""
    low: float | None = None
    high: float | None = None
    """With `low`, a 90% interval."""
    trend: float | None = None
    """The change over the last five attempts on a concept."""
    evidence: int = 0
    """How many attempts it rests on."""


class Rollup(Mastery):
    key: str
    name: str
    concepts: int | None = None
    attempted: int | None = None
    """How many of its concepts the figures cover."""


class ConceptMastery(Mastery):
    """`probability` is the chance of knowing a typical item on the concept, without guessing."""

    id: UUID
    name: str
    standing: Literal["weak", "learning", "mastered"]
    last_at: datetime


class PracticeOffer(Model):
    """Start it at POST /v1/courses/{course}/practice, with the concept."""

    course: UUID
    items: int


class RootCause(Model):
    concept: ConceptMastery
    holds_back: list[list[NamedConcept]]
    """Each path leads from it to a weak concept."""
    passages: list[ReleasedPassage]
    """Only from documents that are released to the student."""
    practice: list[PracticeOffer]


class WeekOfAnswers(Model):
    monday: date
    """In the school's time zone."""
    answers: int
    share_right: float


class CohortStudent(Model):
    student: UUID
    probability: float
    """Their mean mastery over the concepts that they have attempted."""
    evidence: int


class Spread(Model):
    """Of each student's mean mastery over the concepts that they have attempted."""

    system: str | None
    """Null for the whole course."""
    name: str
    students: int
    note: str | None = None
    percentiles: dict[int, float] | None = None
    histogram: list[int] | None = None
    """How many students are in each tenth from 0 to 1."""
    own: float | None = None
    """Of the student who was asked about."""
    own_percentile: float | None = None
