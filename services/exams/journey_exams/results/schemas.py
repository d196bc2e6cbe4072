from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from journey_contracts.attempts import Letter
from journey_contracts.base import Model, Note
from journey_contracts.items import LETTERS
from journey_contracts.practice import MasteryChange
from journey_contracts.released_passages import ReleasedPassage
from journey_contracts.rich_text import RichText
from journey_exams.sittings.schemas import ShownImage, ShownQuestion


class Score(Model):
    right: int
    out_of: int
    share: float
    percent: float
    """To one decimal, as pages and exports show it."""
    pass_mark: float | None = None
    passed: bool | None = None
    """Whether it reaches the pass mark, exactly or as it is shown."""


class Result(Model):
    student: UUID
    name: str | None = None
    """Only if names were asked for."""
    status: Literal["not_started", "sitting", "finished"]
    sitting: UUID | None = None
    started_at: datetime | None = None
    answered: int = 0
    score: Score | None = None
    """Null until they have finished."""
    seconds_given_back: float = 0
    """For outages."""
    etag: str
    """For their extra time."""


class Ruling(Model):
    """With neither `dropped` nor `rekeyed_to`, the question is as it was set."""

    dropped: bool = False
    rekeyed_to: tuple[Letter, ...] = Field(default=(), max_length=len(LETTERS))
    """Each of these options earns the mark."""
    reason: Note


class Feedback(Model):
    is_right: bool
    right_options: tuple[str, ...]
    """The key, or what faculty have ruled to be right."""
    why: str
    """The item's rationale, and the key's reason."""
    why_not: str | None
    """For a wrong option that was chosen."""
    misconception: str | None
    """The category of the mistake behind it."""
    shows: str | None
    """What choosing it shows."""
    claim: str | None
    warrant: str | None
    passages: list[ReleasedPassage]
    """Its sources, if they are released to students. They never hold speaker notes."""
    mastery: tuple[MasteryChange, ...] | None = None
    """In adaptive practice. Null if mastery did not answer in time; the attempt still counts."""
    rich_why: RichText | None = None
    rich_why_not: RichText | None = None
    images: tuple[ShownImage, ...] = ()
    """Those that these two place."""


class ReviewedQuestion(ShownQuestion):
    dropped: bool
    feedback: Feedback
    shares: dict[str, float] | None
    """Of the class, by the option that they chose."""


class SittingResult(Model):
    score: Score
    questions: list[ReviewedQuestion]
    """Empty for an exam whose answers are not released."""
    withheld: int
    """How many are left out because they are secure, or in another exam with no result yet."""
    mastery: list[MasteryChange]
    """From the start of adaptive practice to its last answer."""


class SavedAnswer(Model):
    option: str | None
    """What now stands."""
    seconds_left: float | None
    feedback: Feedback | None = None
    """Only in adaptive practice."""
