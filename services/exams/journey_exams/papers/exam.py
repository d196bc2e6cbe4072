from datetime import datetime, timedelta
from typing import Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.attempts import Letter, Moment
from journey_contracts.base import Confidence, Model
from journey_contracts.items import ItemContent
from journey_exams.assembly.blueprint import Blueprint
from journey_runtime.http.problems import Problem, not_found


class Question(Model):
    item: UUID
    version: int
    pinned: bool = False
    dropped: bool = False
    rekeyed_to: tuple[Letter, ...] = ()
    """The options that earn the mark, if faculty have rekeyed it."""

    def accepted(self, content: ItemContent) -> tuple[str, ...]:
        return self.rekeyed_to or (content.key_letter,)


class Window(Model):
    opens_at: Moment
    closes_at: Moment
    """No sitting starts after it, and none runs past it except by extra time."""
    minutes: int = Field(ge=1, le=1440)
    section: UUID | None = None
    """By default, the whole course."""
    pass_mark: Confidence | None = None
    """As a share. With one, early warning learns from the exam's results."""

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.closes_at <= self.opens_at:
            raise ValueError("closes_at must be after opens_at")
        return self


class ExamAudience(Model):
    section: str | None = None
    """Its name. None is the whole course."""
    is_first: bool = False
    """The first section takes in the students who are in none."""


class Publication(Window):
    audience: ExamAudience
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


class Exam(Model):
    id: UUID
    course: UUID
    title: str
    version: int = 0
    marking: int = Field(default=1, exclude=True)
    blueprint: Blueprint | None = None
    questions: tuple[Question, ...]
    publication: Publication | None = None
    extra_time: dict[UUID, int] = Field(default_factory=dict)
    """In minutes, by student."""
    release: Release = Release()
    students: tuple[UUID, ...] | None = Field(default=None, exclude=True)
    created_at: datetime

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    @property
    def published(self) -> Publication:
        if self.publication is None:
            raise Problem(409, "not-published", "The exam is a draft. Publish it first.")
        return self.publication

    def require_draft(self) -> None:
        if self.publication:
            detail = "The exam is published. Withdraw it first, or drop or rekey the question."
            raise Problem(409, "exam-is-published", detail)

    def question(self, number: int) -> Question:
        if not 1 <= number <= len(self.questions):
            raise not_found("question")
        return self.questions[number - 1]

    def with_question(self, number: int, **changes: object) -> tuple[Question, ...]:
        changed = self.question(number).model_copy(update=changes)
        return *self.questions[: number - 1], changed, *self.questions[number:]

    @property
    def editions(self) -> list[tuple[UUID, int]]:
        return [(each.item, each.version) for each in self.questions]

    def closes_for(self, student: UUID) -> datetime:
        return self.published.closes_at + timedelta(minutes=self.extra_time.get(student, 0))

    def minutes_for(self, student: UUID) -> int:
        return self.published.minutes + self.extra_time.get(student, 0)

    def deadline_for(self, student: UUID, started_at: datetime) -> datetime:
        return min(
            started_at + timedelta(minutes=self.minutes_for(student)), self.closes_for(student)
        )

    @property
    def closes_for_all(self) -> datetime:
        return max(map(self.closes_for, self.extra_time), default=self.published.closes_at)
