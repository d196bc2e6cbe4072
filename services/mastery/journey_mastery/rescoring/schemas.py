from enum import StrEnum
from uuid import UUID

from pydantic import Field

from journey_contracts.attempts import Letter
from journey_contracts.base import Model


class Remedy(StrEnum):
    RULING = "ruling"
    """It is one of our own exams: rule on the question there."""
    RESCORING = "rescoring"
    """The options chosen are known, so they can be marked again."""
    NEW_SCORES = "new_scores"
    """Only scores were sent. The system that gave them must send them again."""


class ChangedKey(Model):
    """All letters are those of the version that the exam used."""

    exam: UUID
    title: str
    item: UUID
    item_version: int
    stem: str
    marked_with: tuple[str, ...]
    bank_key: str
    is_reworded: bool
    """The wording has changed too, so the old key may have been right for what was asked."""
    is_outdated: bool
    """The exam gives no mark for the bank's key."""
    remedy: Remedy
    rescored_with: str | None
    etag: str


class Rescoring(Model):
    item_version: int = Field(ge=1, lt=2**31)
    """The one that the exam used."""
    key: Letter | None
    """Among that version's options. Null goes back to how the exam was first marked."""
