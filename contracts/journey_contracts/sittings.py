"""What other services and exams must agree on about sittings and their scores."""

import math
from uuid import UUID

from journey_contracts.base import Model

# On the gateway. exams asks it each second while a clock runs.
FRONT_DOOR_PATH = "/readyz/sittings"
# On exams. Every service asks it before it shows a student course material.
EXAM_UNDER_WAY_PATH = "/internal/me/exam-under-way"
# The code of the 409 that follows.
EXAM_UNDER_WAY = "exam-under-way"

# Far below any difference between two scores, and far above a float's error.
_TOLERANCE = 1e-9


class FrontDoor(Model):
    """Whether the gateway reaches what a sitting needs."""

    exams: bool
    web: bool | None
    """Null if the API runs alone."""


class ExamUnderWay(Model):
    sitting: UUID
    title: str


def score_percent(share: float) -> float:
    """As pages and exports show a score: to one decimal, with halves rounded up."""
    return math.floor(1000 * share + 0.5 + _TOLERANCE) / 10


def passes(share: float, pass_mark: float) -> bool:
    """A score passes if it reaches the mark exactly or as it is shown."""
    return max(share, score_percent(share) / 100) >= pass_mark - _TOLERANCE
