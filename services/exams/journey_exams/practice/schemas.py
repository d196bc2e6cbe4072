from typing import Literal

from pydantic import Field

from journey_contracts.practice import MOST_PRACTICE_ITEMS, Focus
from journey_exams.sittings.sitting import SittingMode


class NewPractice(Focus):
    mode: Literal[SittingMode.ADAPTIVE, SittingMode.TIMED] = SittingMode.ADAPTIVE
    length: int = Field(default=10, ge=1, le=MOST_PRACTICE_ITEMS)
    minutes: int | None = Field(default=None, ge=1, le=600)
    """For timed practice. By default, 90 seconds a question."""
