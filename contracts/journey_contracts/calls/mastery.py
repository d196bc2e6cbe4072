"""What exams asks of mastery."""

from uuid import UUID

from pydantic import Field

from journey_contracts.attempts import Attempt
from journey_contracts.base import Model
from journey_contracts.calls.endpoint import Endpoint
from journey_contracts.practice import MOST_PRACTICE_ITEMS, Focus, MasteryChange


class PicksRequest(Model):
    student: UUID
    course: UUID
    focus: Focus
    count: int = Field(ge=1, le=MOST_PRACTICE_ITEMS)
    given: tuple[UUID, ...] = ()
    """The items of this sitting so far."""
    barred: tuple[UUID, ...] = ()
    later: int = Field(default=0, ge=0)
    """How many more the sitting will ask for."""


class Picks(Model):
    items: tuple[UUID, ...]
    note: str | None = None
    """Why there are fewer than were asked for, now or later."""
    later: int | None = None
    """How many of those wanted later could be given, as things stand."""


class PoolRequest(Model):
    course: UUID
    students: tuple[UUID, ...]
    with_systems: bool
    """Whether to read each item's USMLE systems from the graph."""


class ItemMeasure(Model):
    a: float
    """Its discrimination, in item response theory."""
    b: float
    """Its difficulty."""
    systems: tuple[str, ...] = ()
    is_seen: bool = False
    """By any of the students."""


PICK_PRACTICE_ITEMS = Endpoint(
    "mastery", "/internal/practice/picks", PicksRequest, Picks, ("exams",)
)
RECORD_PRACTICE_ANSWER = Endpoint(
    "mastery", "/internal/practice/answers", Attempt, list[MasteryChange], ("exams",)
)
MEASURE_POOL = Endpoint(
    "mastery", "/internal/pool-measures", PoolRequest, dict[UUID, ItemMeasure], ("exams",)
)
