"""A notification, how soon each kind is mailed, and announcements."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import Literal
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note
from journey_contracts.common_events import NotificationKind
from journey_contracts.roles import Role
from journey_runtime.http import Page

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


class Unread(Model):
    unread: int


class Inbox(Page[Notification], Unread):
    pass


class ReadUpTo(Model):
    number: int | None = None
    """The highest that you have seen, so that one that has just come stays unread."""


class Paces(Model):
    mail: dict[NotificationKind, Pace]
    """The inbox gets every one, whatever is mailed."""


class Preferences(Paces):
    can_mail: bool
    """Whether this installation has a mail server."""
    etag: str


Recipient = Literal[Role.ADMIN, Role.FACULTY, Role.ADVISOR, Role.STUDENT]
COURSE_ROLES: tuple[Recipient, ...] = (Role.FACULTY, Role.STUDENT)
ALL_ROLES: tuple[Recipient, ...] = (Role.ADMIN, Role.ADVISOR, *COURSE_ROLES)


class NewAnnouncement(Model):
    title: Name
    body: Note
    course: UUID | None = None
    """Faculty must name one of theirs."""
    roles: tuple[Recipient, ...] = Field(default=(), max_length=len(ALL_ROLES))
    """By default everyone, or the course's faculty and students."""
    is_urgent: bool = False
    """It is mailed at once, to those who have not chosen otherwise."""


class Announcement(NewAnnouncement):
    id: UUID
    made_by: UUID
    made_at: datetime
