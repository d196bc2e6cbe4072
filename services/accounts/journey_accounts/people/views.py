"""A person as the API gives one."""

from collections.abc import Sequence

from journey_accounts.enrolments import store as courses
from journey_accounts.invitations import store as invitations
from journey_accounts.people.schemas import PersonView
from journey_contracts.people import Person
from journey_contracts.roles import Role
from journey_runtime import Work
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import etag_of


def account_etag(person: Person) -> str:
    return etag_of(person.name, person.email, person.role, person.active, person.outside_ids)


def duties_etag(person: Person) -> str:
    return etag_of(person.role, person.courses, person.directs, person.enrolments, person.advisors)


async def person_views(work: Work, caller: Caller, people: Sequence[Person]) -> list[PersonView]:
    is_admin = caller.role in (Role.ADMIN, Role.SUPER_ADMIN)
    access = await invitations.access_of(work, [person.id for person in people]) if is_admin else {}
    taken = {enrolment.course for person in people for enrolment in person.enrolments}
    states = await courses.course_states(work, taken) if taken else {}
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
