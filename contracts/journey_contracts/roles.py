"""Who can hold a token."""

from enum import StrEnum
from uuid import UUID

from pydantic import AwareDatetime

from journey_contracts.base import Model

# Begins a key that only the gateway's MCP endpoint takes.
MCP_KEY = "jmk"


class Role(StrEnum):
    SUPER_ADMIN = "super_admin"
    ADMIN = "admin"
    FACULTY = "faculty"
    ADVISOR = "advisor"
    STUDENT = "student"
    SERVICE = "service"


class Rights(Model):
    """What someone may act on."""

    role: Role
    courses: tuple[UUID, ...] = ()
    """Those that faculty teach, or that a student is enrolled in."""
    directs: tuple[UUID, ...] = ()
    """Those of them in which faculty are course director."""
    past_courses: tuple[UUID, ...] = ()
    """Those that a student took in a term that has ended. They keep only their own records."""

    @property
    def visible_courses(self) -> tuple[UUID, ...] | None:
        """None means every course of the institution."""
        return None if self.role in (Role.ADMIN, Role.SERVICE) else self.courses

    def may_see(self, course: UUID) -> bool:
        return self.visible_courses is None or course in self.courses

    def manages(self, course: UUID) -> bool:
        return self.role is Role.ADMIN or course in self.directs

    def covers(self, other: "Rights") -> bool:
        """Whether all that the other allows is still allowed."""
        kept_courses = set(other.courses) <= set(self.courses)
        return self.role is other.role and kept_courses and set(other.directs) <= set(self.directs)


class Revocations(Model):
    """The stamps of tokens that accounts has ended early."""

    stamps: tuple[UUID, ...] = ()
    newest: AwareDatetime | None = None
    """When the last of them was revoked. Ask for those after it next."""
