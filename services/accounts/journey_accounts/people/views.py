"""A person as the API gives one."""

from collections.abc import Sequence
from uuid import UUID

from pydantic import Field

from journey_accounts.courses import store as courses
from journey_accounts.joining.access import Access, access_of
from journey_accounts.people.person import Person
from journey_contracts.roles import Role
from journey_runtime import Work
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import etag_of


class PersonView(Person):
    etag: str
    """Of their name, address, role, outside ids and whether they are active."""
    duties_etag: str
    """Of their courses, sections and advisors."""
    terms: dict[UUID, str] = Field(default_factory=dict)
    """The name of the term of each enrolment's offering, where it has one."""
    access: Access | None = None
    """Only an admin is told."""


def account_etag(person: Person) -> str:
    return etag_of(person.name, person.email, person.role, person.active, person.outside_ids)


def duties_etag(person: Person) -> str:
    return etag_of(person.role, person.courses, person.directs, person.enrolments, person.advisors)


async def viewed(work: Work, caller: Caller, people: Sequence[Person]) -> list[PersonView]:
    is_admin = caller.role in (Role.ADMIN, Role.SUPER_ADMIN)
    access = await access_of(work, [person.id for person in people]) if is_admin else {}
    taken = {enrolment.course for person in people for enrolment in person.enrolments}
    states = await courses.courses(work, taken) if taken else {}
    terms = {
        offering.id: offering.term.name
        for course in states.values()
        for offering in course.offerings
        if offering.term
    }
    return [
        PersonView(
            **dict(person),
            etag=account_etag(person),
            duties_etag=duties_etag(person),
            terms={
                enrolment.offering: terms[enrolment.offering]
                for enrolment in person.enrolments
                if enrolment.offering in terms
            },
            access=access.get(person.id),
        )
        for person in people
    ]
