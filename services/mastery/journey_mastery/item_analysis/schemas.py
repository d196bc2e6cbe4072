from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_mastery.rescoring.schemas import ChangedKey


class Flag(StrEnum):
    MISKEY = "miskey"
    DEAD_DISTRACTOR = "dead_distractor"
    LOW_DISCRIMINATION = "low_discrimination"
    NOT_ENOUGH_DATA = "not_enough_data"


class Pull(Model):
    option: str
    is_key: bool
    share: float
    upper: float | None
    """Its share among the best 27%."""
    lower: float | None
    correlation: float | None
    """Of choosing it, with the score on the other items."""
    is_dead: bool


class ItemFigures(Model):
    """With too few responses, all that would be computed is null."""

    responses: int
    note: str | None = None
    difficulty: float | None = None
    """The share who got it right."""
    point_biserial: float | None = None
    """With the score on the other items."""
    upper: float | None = None
    """The share of the best 27% who got it right."""
    lower: float | None = None
    a: float | None = None
    b: float | None = None
    a_error: float | None = None
    b_error: float | None = None
    options: tuple[Pull, ...] = ()
    likely_key: str | None = None
    """For a probable miskey, the option that the better students chose."""
    flags: tuple[Flag, ...] = ()


class ItemStatistics(ItemFigures):
    item: UUID
    item_version: int
    course: UUID


class AnalysedExam(Model):
    id: UUID
    """For one of our own exams, its id."""
    title: str


class ItemAnalysis(AnalysedExam):
    students: int
    kr20: float | None
    note: str | None
    items: list[ItemStatistics]
    """Those of your own courses."""
    changed_keys: list[ChangedKey]
    """The questions whose key the bank has changed since."""
    imported_into: UUID | None
    """The course, if its results were imported."""
