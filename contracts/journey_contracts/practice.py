"""What exams asks of mastery, and what both ask of ingest for a student."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.released_passages import ReleasedPassage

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


class ReleasedPassagesRequest(Model):
    courses: tuple[UUID, ...]
    """The student's."""
    chunks: tuple[UUID, ...] = ()
    quotes: tuple[str, ...] = ()


class Released(Model):
    """What stands in documents that are released to students, outside their speaker notes."""

    passages: tuple[ReleasedPassage, ...] = ()
    quotes: tuple[str, ...] = ()
