"""A notification, and how soon each kind is mailed."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import NotificationKind

URGENT = frozenset(
    {
        NotificationKind.ACTION_NEEDED,
        NotificationKind.QUALITY_REGRESSION,
        NotificationKind.FAILED_SYNC,
        NotificationKind.BUDGET,
        NotificationKind.AT_RISK,
        NotificationKind.EXAM_AVAILABLE,
    }
)


class Pace(StrEnum):
    AT_ONCE = "at_once"
    DAILY = "daily"
    NEVER = "never"


class Notice(Model):
    kind: str
    is_urgent: bool
    course: UUID | None = None
    title: str
    body: str
    link: str | None = None
    """The path in the API at which to read more."""


class Notification(Notice):
    id: UUID
    number: int
    """Rises with each one that its reader gets."""
    course_code: str | None
    created_at: datetime
    read_at: datetime | None

    @property
    def heading(self) -> str:
        return f"{self.course_code}: {self.title}" if self.course_code else self.title


def pace_of(kind: str, is_urgent: bool, chosen: Mapping[str, str]) -> Pace:
    return Pace(chosen.get(kind) or (Pace.AT_ONCE if is_urgent else Pace.DAILY))
