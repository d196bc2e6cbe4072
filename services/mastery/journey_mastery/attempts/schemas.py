from datetime import datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model
from journey_mastery.attempts.outside_ids import AliasKind


class CountedAttempt(Model):
    id: UUID
    outside_id: str
    item: UUID
    item_version: int
    exam: UUID | None
    at: datetime
    option: str | None
    score: float


class OutsideId(Model):
    id: UUID
    kind: AliasKind
    system: str
    """An integration's id, a course's imports, or a system that the roster names."""
    name: str
    course: UUID | None
    """The one that it was imported into."""
    exam: UUID | None
    """An item's id holds in this exam alone."""
    exam_title: str | None
    target: UUID | None
    """The student or item that it stands for. While it is null, its attempts wait."""
    target_stem: str | None
    linked: UUID | None
    """Set if a person chose the target."""
    is_by_number: bool
    """An imported column that only a number such as Q1 ties to its question. Null unlinks it."""
    everywhere: bool
    attempts: int
    suggestion: UUID | None
    """The one student who has this id in another of the roster's systems.

    For an imported column that waits, the one question of its course that has this id.
    """
    suggestion_stem: str | None
    etag: str


class Links(Model):
    links: dict[UUID, UUID | None] = Field(max_length=5000)
    """The student or item for each outside id's `id`. Null undoes a link."""
    everywhere: bool = False
    """An item's id means the same in all of that system's exams. Not for imported columns."""
