"""A student, as other services know one: by id alone."""

from uuid import UUID

from pydantic import AwareDatetime, Field, JsonValue

from journey_contracts.base import Event, Model, StateEvent, derived_id

# All that one service holds of a student: rows, by what they are.
StudentRecords = dict[str, list[dict[str, JsonValue]]]


def outside_mark(institution: UUID, system: str, outside_id: str) -> UUID:
    """What a tombstone keeps in an outside id's place."""
    return derived_id(institution, "erased", system, outside_id)


class Erasure(Model):
    at: AwareDatetime
    outside_marks: tuple[UUID, ...] = ()
    """Attempts from before the erasure are dropped if they come again under one of these ids."""


class Enrolment(Model):
    """A student in a course for one term."""

    course: UUID
    offering: UUID
    section: str | None = None
    """Its name. With none, they are in the first."""
    ended: bool = False
    """The course has been rolled over, and this term's last day has passed or is not known."""


class StudentChanged(Event):
    """Someone who is a student, or has stopped being one."""

    event_type = "journey.student.changed.v1"
    keyed_by = "student"
    senders = ("accounts",)

    student: UUID
    version: int
    courses: tuple[UUID, ...] = ()
    """Those that they are in now. Empty for one who is deactivated, or no longer a student."""
    enrolments: tuple[Enrolment, ...] = ()
    """Of every term. After an early rollover, two terms' students are in the course at once.

    One of `courses` that has none here is taken in its current term.
    """
    sections: dict[UUID, str] = Field(default_factory=dict)
    """The name of their section, by course. With none, they are in the course's first."""
    advisors: tuple[UUID, ...] = ()
    outside_ids: dict[str, str] = Field(default_factory=dict)
    """By the system's name, in lower case."""
    erased: Erasure | None = None
    """A tombstone: every service drops what it has of the student, and takes no more."""


class CourseMembershipChanged(StateEvent):
    """How many people a course has. None is sent for a course that has never had any."""

    event_type = "journey.course-membership.changed.v1"
    keyed_by = "course"
    senders = ("accounts",)
    read_your_writes = True

    course: UUID
    staff: int
    """The active people who teach it."""
    students: int
    """The active students who are in it now."""
    has_people: bool
    """Whether anyone, active or not, is in it, or is a student who took it in an earlier term."""
    sections: tuple[str, ...]
    """The names of those that any student is in now."""
    enrolled: dict[UUID, int]
    """The length of each offering's roster, where that is not empty."""
