from datetime import date, datetime, timedelta
from typing import Literal, Self
from uuid import UUID

from pydantic import Field, computed_field, model_validator

from journey_contracts.attempts import Letter, Moment
from journey_contracts.base import Confidence, Model
from journey_contracts.items import ItemContent
from journey_exams.assembly.blueprint import Blueprint
from journey_runtime import Problem, not_found
from journey_runtime.http import etag_of

ExamStatus = Literal["draft", "published", "closed"]


class ExamItem(Model):
    item: UUID
    version: int
    pinned: bool = False
    dropped: bool = False
    rekeyed_to: tuple[Letter, ...] = ()
    """The options that earn the mark, if faculty have rekeyed it."""

    def accepted(self, content: ItemContent) -> tuple[str, ...]:
        return self.rekeyed_to or (content.key_letter,)

    def current_etag(self) -> str:
        return etag_of(self.item, self.version, self.pinned, self.dropped, self.rekeyed_to)


class Window(Model):
    opens_at: Moment
    closes_at: Moment
    """No sitting starts after it, and none runs past it except by extra time."""
    minutes: int = Field(ge=1, le=1440)
    section: UUID | None = None
    """By default, the whole course."""
    offering: UUID | None = None
    """The term whose students sit it. By default the one that it opens in, or else the current."""
    pass_mark: Confidence | None = None
    """As a share. With one, early warning learns from the exam's results."""

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.closes_at <= self.opens_at:
            raise ValueError("it must close after it opens")
        return self


class ExamAudience(Model):
    section: str | None = None
    """Its name. None is the whole course."""
    is_first: bool = False
    """The first section takes in the students who are in none."""
    section_id: UUID | None = None
    """That of the section in the exam's own term, by which a new name is followed."""
    offering: UUID | None = None
    """Null for an exam that had closed before exams knew of terms."""
    term: str | None = None
    """The name of that offering's term."""


class Publication(Window):
    audience: ExamAudience
    opens_on: date | None = None
    """The day in the school's time zone."""
    published_by: UUID
    published_at: datetime


class Release(Model):
    """What students may read."""

    scores: bool = False
    """Their score. The exam then also counts for their mastery."""
    answers: bool = False
    """The questions, with their keys and explanations."""
    analysis: bool = False
    """How the class answered each question."""

    @model_validator(mode="after")
    def _builds_on_the_one_before(self) -> Self:
        if self.answers > self.scores or self.analysis > self.answers:
            raise ValueError("answers need scores, and analysis needs answers")
        return self


class Outage(Model):
    """A time in which students could not be served, as the server has recorded it."""

    began_at: datetime
    ended_at: datetime
    sittings: int = 0
    """How many of the exam's were under way, and got the time back."""
    window_seconds: float = 0
    """By how much `closes_at` was put off."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def seconds(self) -> float:
        return (self.ended_at - self.began_at).total_seconds()


class Exam(Model):
    id: UUID
    course: UUID
    title: str
    version: int = 0
    marking: int = Field(default=1, exclude=True)
    blueprint: Blueprint | None = None
    questions: tuple[ExamItem, ...]
    publication: Publication | None = None
    extra_time: dict[UUID, int] = Field(default_factory=dict)
    """In minutes, by student."""
    release: Release = Release()
    students: tuple[UUID, ...] | None = Field(default=None, exclude=True)
    created_at: datetime
    outages: tuple[Outage, ...] = ()

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def current_etag(self) -> str:
        """It covers which questions there are, so that no one publishes what they did not see."""
        window = self.publication and Window.model_construct(**dict(self.publication))
        return etag_of(self.title, window, self.release, self.item_versions)

    def extra_time_etag(self, student: UUID) -> str:
        return etag_of(self.extra_time.get(student, 0))

    def current_status(self) -> ExamStatus:
        if self.students is not None:
            return "closed"
        return "published" if self.publication else "draft"

    @property
    def published(self) -> Publication:
        return self.require_published()

    def require_published(self) -> Publication:
        if self.publication is None:
            raise Problem(409, "not-published", "The exam is a draft. Publish it first.")
        return self.publication

    def require_draft(self) -> None:
        if self.publication:
            detail = "The exam is published. Make it a draft again, or drop or rekey the question."
            raise Problem(409, "exam-is-published", detail)

    def question(self, number: int) -> ExamItem:
        if not 1 <= number <= len(self.questions):
            raise not_found("question")
        return self.questions[number - 1]

    def with_question(self, number: int, **changes: object) -> tuple[ExamItem, ...]:
        changed = self.question(number).model_copy(update=changes)
        return *self.questions[: number - 1], changed, *self.questions[number:]

    @property
    def item_versions(self) -> list[tuple[UUID, int]]:
        return [(question.item, question.version) for question in self.questions]

    def closes_for(self, student: UUID) -> datetime:
        return self.published.closes_at + timedelta(minutes=self.extra_time.get(student, 0))

    def minutes_for(self, student: UUID) -> int:
        return self.published.minutes + self.extra_time.get(student, 0)

    def deadline_for(
        self, student: UUID, started_at: datetime, given_back: timedelta = timedelta()
    ) -> datetime:
        allowed = timedelta(minutes=self.minutes_for(student)) + given_back
        return min(started_at + allowed, self.closes_for(student))

    @property
    def closes_for_all(self) -> datetime:
        return max(map(self.closes_for, self.extra_time), default=self.published.closes_at)
