"""Keeps enrolments in step with rollovers, the ends of terms and the names of sections."""

import asyncio
from contextlib import suppress
from datetime import date

from journey_accounts.enrolments import store, terms
from journey_accounts.enrolments.store import TermlessEnrolment
from journey_accounts.people import store as people
from journey_accounts.people.changes import save_people
from journey_contracts.courses import CourseChanged
from journey_contracts.people import Person
from journey_contracts.roles import Role
from journey_contracts.students import Enrolment
from journey_runtime import ServiceContext, Unavailable, Work

_CATCH_UP_SECONDS = 3


async def catch_up_with_courses(ctx: ServiceContext) -> None:
    """So that a rollover shows at once. It goes on without, while Kafka is down. Hold no work."""
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(_CATCH_UP_SECONDS):
            await ctx.catch_up(CourseChanged)


async def update_enrolments(work: Work, old: CourseChanged | None, new: CourseChanged) -> None:
    today = await store.today(work)
    termless = await store.take_termless(work, new.course)
    changes = [
        (person, _updated(person, termless.get(person.id), old, new, today))
        for person in await people.ever_in_course(work, new.course)
    ]
    # The rollover has its own entry in the audit log.
    await save_people(work, changes, audited=False)


def _updated(
    person: Person,
    termless: TermlessEnrolment | None,
    old: CourseChanged | None,
    new: CourseChanged,
    today: date,
) -> Person:
    enrolments = person.enrolments_in(new.course)
    if termless and person.role is Role.STUDENT and new.course in person.courses:
        offering = terms.likely_offering(new, termless.enrolled_on, termless.rollovers_since, today)
        section = person.sections.get(new.course)
        enrolments = [Enrolment(course=new.course, offering=offering.id, section=section)]
    if new.removed:
        person = person.teaching(new.course, False)
    return person.with_enrolments(new, terms.updated_enrolments(enrolments, old, new, today))
