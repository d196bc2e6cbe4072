"""Students' answers, from exams and from outside systems."""

from datetime import UTC, datetime
from typing import Annotated, Self
from uuid import UUID

from pydantic import AwareDatetime, Field, StringConstraints, model_validator

from journey_contracts.base import Confidence, Event, Model, Name, StateEvent
from journey_contracts.external import ExternalEvent

MOST_ATTEMPTS = 1000

Letter = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]$", to_upper=True)]
Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(2200, 1, 1, tzinfo=UTC))
]


class Attempt(Model):
    id: Name
    """The sender's own id for this answer."""
    revision: int = Field(default=1, ge=0, lt=2**63)
    """The highest revision of an id stands."""
    student: Name
    """The sender's id for the student, or ours."""
    item: Name
    """The sender's id for the item, or ours."""
    item_version: int | None = Field(default=None, ge=1, lt=2**31)
    """By default, the one that was in use at the time."""
    exam: Name | None = None
    """The sender's name for the exam. Without one, it is practice."""
    time: Moment
    option: Letter | None = None
    """The letter of the option chosen, in the item bank's order."""
    score: Confidence | None = None
    """From 0 to 1. It counts before `option`. A question that was left out has 0."""
    held: bool = False
    """The student has no result yet, so it counts for statistics and warnings, and not mastery."""
    withdrawn: bool = False
    """It counts for nothing."""

    @model_validator(mode="after")
    def _has_an_outcome(self) -> Self:
        if self.option is None and self.score is None and not self.withdrawn:
            raise ValueError("give option or score")
        return self


class AttemptsRecorded(ExternalEvent):
    """One attempt or many. Integrations send it on their own topics, and exams on this type's."""

    event_type = "journey.attempts.recorded.v1"
    senders = ("exams",)
    channel = "attempts"

    system: Name | None = None
    """Whose ids the students have, as the roster names it: "sis" for its column "SIS ID"."""
    attempts: tuple[Attempt, ...] = Field(min_length=1, max_length=MOST_ATTEMPTS)

    @classmethod
    def topics(cls) -> list[str]:
        return [cls.event_type]

    @property
    def key(self) -> str:
        return self.attempts[0].student


class ExamQuestion(Model):
    item: UUID
    version: int
    dropped: bool = False
    rekeyed_to: tuple[Letter, ...] = ()
    """The options that earn the mark, if faculty have rekeyed it in this exam."""


class ExamChanged(Event):
    """When an exam is sat, and by whom."""

    event_type = "journey.exam.changed.v1"
    keyed_by = "exam"
    senders = ("exams",)

    exam: UUID
    version: int
    course: UUID
    title: str
    opens_at: AwareDatetime | None
    """Null unless it is published."""
    closes_at: AwareDatetime | None
    students: tuple[UUID, ...] | None
    """Those who were to sit it. Null until it has closed."""
    pass_mark: float | None
    questions: tuple[ExamQuestion, ...] = ()


class ExamTermChanged(StateEvent):
    """The offering whose students sit an exam. One with exams keeps its rollover from an undo."""

    event_type = "journey.exam-term.changed.v1"
    keyed_by = "exam"
    senders = ("exams",)
    read_your_writes = True

    exam: UUID
    offering: UUID | None
    """Null once the exam is a draft again."""


class StudentRecordsChanged(StateEvent):
    """Whether a student has answers, outcomes or interventions. It is first sent when they do."""

    event_type = "journey.student-records.changed.v1"
    keyed_by = "student"
    senders = ("mastery",)
    read_your_writes = True

    student: UUID
    has_records: bool
