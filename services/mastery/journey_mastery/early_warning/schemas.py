from datetime import date, datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from journey_contracts.attempts import Moment
from journey_contracts.base import Model, Name, Remark
from journey_mastery.early_warning.at_risk import RiskModel


class Alert(Model):
    id: UUID
    student: UUID
    course: UUID
    milestone: str
    """The exam, or the course's end."""
    day: date
    risk: float
    basis: str
    """What the risk is worth."""
    reasons: list[str]
    root_causes: list[str]
    raised_at: datetime
    is_open: bool
    """Until someone closes it, it lapses, its day has passed or the student leaves the course."""
    lapsed: bool
    """The student's record no longer gives cause for it, as after a corrected import."""
    closed_by: UUID | None


class WarningModel(RiskModel):
    note: str
    forecast_at: datetime | None
    is_forecasting: bool
    problem: str | None


class ExamDate(Model):
    title: Name
    day: date


class ExamDates(Model):
    dates: tuple[ExamDate, ...] = Field(max_length=200)


class StoredExamDates(ExamDates):
    etag: str


class NewIntervention(Model):
    course: UUID
    kind: Literal["meeting", "tutoring", "study_plan", "referral", "message", "other"]
    note: Remark = ""
    concepts: tuple[UUID, ...] = Field(default=(), max_length=50)
    """If any are named, only answers on them are compared."""
    made_at: Moment | None = None
    """By default, now."""


class StoredIntervention(NewIntervention):
    id: UUID
    student: UUID
    made_by: UUID
    made_at: datetime


class Answers(Model):
    count: int
    share_right: float | None


class Intervention(StoredIntervention):
    """It shows what followed, and not what the intervention caused."""

    before: Answers
    """In the four weeks before it."""
    after: Answers
    """In the four weeks after it."""
    failed: bool | None
    """The student's next outcome in the course, once one has been imported."""
