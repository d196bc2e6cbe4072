"""What a student sees of a sitting. Nothing here holds a key."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from journey_contracts.attempts import Letter
from journey_contracts.base import Model
from journey_contracts.items import SharedCase
from journey_contracts.rich_text import RichText
from journey_exams.exams.exam import Release
from journey_exams.sittings.sitting import SittingMode


class ShownImage(Model):
    url: str
    alt: str
    id: UUID
    """By which rich text places it."""


class ShownOption(Model):
    letter: str
    text: str
    images: list[ShownImage]
    rich_text: RichText | None = None
    cells: tuple[str, ...] = ()


class ShownQuestion(Model):
    number: int
    vignette: str
    lead_in: str
    images: list[ShownImage]
    options: list[ShownOption]
    chosen: str | None
    flagged: bool
    rich_vignette: RichText | None = None
    rich_lead_in: RichText | None = None
    option_columns: tuple[str, ...] = ()
    case: SharedCase | None = None


class SittingSummary(Model):
    id: UUID
    student: UUID
    course: UUID
    mode: SittingMode
    exam: UUID | None
    length: int
    answered: int
    is_open: bool
    started_at: datetime
    deadline: datetime | None
    seconds_left: float | None
    """By the server's clock. At 0 it may still be open, while an outage is being accounted for."""
    seconds_given_back: float = 0
    """For outages. The deadline includes them."""
    note: str | None
    """Why practice has fewer questions than were asked for."""


class SittingView(SittingSummary):
    questions: list[ShownQuestion]
    """Empty once it has ended."""


class OwnExam(Model):
    id: UUID
    course: UUID
    title: str
    status: Literal["upcoming", "open", "sitting", "finished", "missed"]
    questions: int
    opens_at: datetime
    closes_at: datetime
    minutes: int
    """Both include the student's extra time."""
    sitting: UUID | None
    release: Release


class NewAnswer(Model):
    option: Letter | None
    """Null takes the answer back."""
    sequence: int | None = Field(default=None, ge=1, lt=2**63)
    """Any number that rises, so that a request that was held up can't undo a later one."""


class QuestionFlag(Model):
    flagged: bool
