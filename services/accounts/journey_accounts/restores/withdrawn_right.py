"""One erasure, or one right or credential that was taken away. It names people by id alone."""

from datetime import UTC, datetime
from enum import StrEnum
from functools import partial
from uuid import UUID, uuid4

from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.people import TEACHING, Person
from journey_contracts.roles import Role


class Withdrawn(StrEnum):
    STUDENT = "student"
    RIGHTS = "rights"
    PASSWORD = "password"
    PROVIDER_ACCOUNT = "provider_account"
    API_KEY = "api_key"
    MCP_KEY = "mcp_key"


class Withdrawal(Model):
    id: UUID = Field(default_factory=uuid4)
    at: datetime = Field(default_factory=partial(datetime.now, UTC))
    what: Withdrawn
    target: UUID
    """The person, the integration or the MCP key."""
    deactivated: bool = False
    new_role: Role | None = None
    courses: frozenset[UUID] = frozenset()
    directs: frozenset[UUID] = frozenset()
    offerings: frozenset[UUID] = frozenset()
    advisors: frozenset[UUID] = frozenset()

    def applied_to(self, person: Person) -> Person:
        person = person.in_role(self.new_role or person.role)
        courses = tuple(course for course in person.courses if course not in self.courses)
        return person.changed(
            active=person.active and not self.deactivated,
            courses=courses,
            directs=tuple(course for course in person.directs if course not in self.directs),
            advisors=tuple(advisor for advisor in person.advisors if advisor not in self.advisors),
            sections={key: name for key, name in person.sections.items() if key in courses},
            enrolments=tuple(
                enrolment
                for enrolment in person.enrolments
                if enrolment.offering not in self.offerings
            ),
        )


def rights_withdrawn(before: Person, after: Person) -> Withdrawal | None:
    """The end of a term is no withdrawal, because it happens again by itself after a restore."""
    remaining = {enrolment.offering for enrolment in after.enrolments}
    dropped = [enrolment for enrolment in before.enrolments if enrolment.offering not in remaining]
    left = before.courses if before.role in TEACHING else [lost.course for lost in dropped]
    withdrawal = Withdrawal(
        what=Withdrawn.RIGHTS,
        target=after.id,
        deactivated=before.active and not after.active,
        new_role=after.role if after.role != before.role else None,
        courses={*left} - {*after.courses},
        directs={*before.directs} - {*after.directs},
        offerings={enrolment.offering for enrolment in dropped},
        advisors={*before.advisors} - {*after.advisors},
    )
    return withdrawal if withdrawal.applied_to(before) != before else None
