"""A student, as other services know one: by id alone."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Event


class StudentChanged(Event):
    """Someone who is a student, or has stopped being one."""

    event_type = "journey.student.changed.v1"

    student: UUID
    version: int
    courses: tuple[UUID, ...] = ()
    """Empty for one who is deactivated, or no longer a student."""
    sections: dict[UUID, str] = Field(default_factory=dict)
    """The name of their section, by course. With none, they are in the course's first."""
    advisors: tuple[UUID, ...] = ()
    outside_ids: dict[str, str] = Field(default_factory=dict)
    """By the system's name, in lower case."""

    @property
    def key(self) -> str:
        return str(self.student)
