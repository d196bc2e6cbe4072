from datetime import datetime, timedelta
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.practice import Focus, MasteryChange


class SittingMode(StrEnum):
    EXAM = "exam"
    ADAPTIVE = "adaptive"
    """One question at a time, with feedback after each."""
    TIMED = "timed"
    """Like an exam, with feedback at the end."""


class GivenAnswer(Model):
    number: int
    option: str | None
    answered_at: datetime
    changes: tuple[MasteryChange, ...] | None = None


class Sitting(Model):
    id: UUID
    student: UUID
    course: UUID
    mode: SittingMode
    exam: UUID | None = None
    focus: Focus | None = None
    length: int
    items: tuple[UUID, ...] = ()
    versions: tuple[int, ...] = ()
    widths: tuple[int, ...] = ()
    note: str | None = None
    started_at: datetime
    deadline: datetime | None = None
    ended_at: datetime | None = None
    answers: tuple[GivenAnswer, ...] = ()
    flags: tuple[int, ...] = ()
    given_back: timedelta = timedelta()
    """For outages. The deadline includes it."""
    is_open: bool = True
    """As it was read. It is over at its deadline, whether or not the job that ends it has run."""

    def changed(self, **changes: object) -> "Sitting":
        return self.model_copy(update=changes)

    @property
    def item_versions(self) -> list[tuple[UUID, int]]:
        return list(zip(self.items, self.versions, strict=True))

    @property
    def chosen(self) -> dict[int, GivenAnswer]:
        """By the question's number, without those that were taken back."""
        return {answer.number: answer for answer in self.answers if answer.option}
