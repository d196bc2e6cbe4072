"""What exams and mastery both say about a student's practice."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model

MOST_PRACTICE_ITEMS = 100


class Focus(Model):
    """With neither, the whole course."""

    concepts: tuple[UUID, ...] = Field(default=(), max_length=100)
    weak_areas: bool = False
    """The student's weak concepts."""


class MasteryChange(Model):
    concept: UUID
    name: str
    before: float | None
    """Null at the first answer on the concept."""
    after: float
