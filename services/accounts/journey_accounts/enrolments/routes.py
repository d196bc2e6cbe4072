from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_accounts.enrolments import store, terms
from journey_accounts.enrolments.ended_rosters import roster_cautions
from journey_accounts.enrolments.jobs import watch_ends_of_terms
from journey_accounts.enrolments.rollovers import catch_up_with_courses
from journey_accounts.enrolments.schemas import CourseTerms, Enrolment, OfferingTerm, Teaching
from journey_accounts.people import store as people
from journey_accounts.people.changes import save_people
from journey_accounts.people.views import duties_etag
from journey_accounts.rules import ADMIN
from journey_contracts.courses import CourseChanged, CourseOffering
from journey_contracts.formatting import natural_order
from journey_contracts.people import ADVISING, TEACHING, Person, with_or_without
from journey_contracts.roles import Role
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    MEMBER,
    STAFF,
    ConditionalContext,
    ConditionalRequestContext,
    Confirmed,
    Context,
    Routes,
    require_confirmed,
)
from journey_school.courses import current_course, current_courses, require_course, stored_course

routes = Routes("people")
_STUDYING = (Role.STUDENT,)


@routes.get("/v1/course-terms", MEMBER)
async def list_course_terms(ctx: Context) -> list[CourseTerms]:
    """The courses of `GET /v1/courses`, from a copy that answers while that route is down."""
    sees_all = ctx.caller.role is Role.ADVISOR
    courses = sorted(await current_courses(ctx), key=lambda state: natural_order(state.code))
    return [_with_terms(state) for state in courses if sees_all or ctx.caller.may_see(state.course)]


@routes.get("/v1/courses/{course}/terms", STAFF)
async def get_course_terms(course: UUID, ctx: Context) -> CourseTerms:
    """Each of the course's terms has a roster of its own."""
    await require_course(ctx, course)
    return _with_terms(found(await current_course(ctx, course), "course"))


def _with_terms(state: CourseChanged) -> CourseTerms:
    return CourseTerms(
        id=state.course,
        code=state.code,
        title=state.title,
        offering=state.current,
        offerings=tuple(
            OfferingTerm(id=offering.id, term_name=offering.term.name if offering.term else None)
            for offering in state.offerings
        ),
    )


@routes.put("/v1/courses/{course}/teachers/{person}", ADMIN, status=204)
async def add_teacher(
    course: UUID, person: UUID, ctx: ConditionalContext, body: Teaching | None = None
) -> None:
    """It shows in the person's next token. If-Match takes their `duties_etag`."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        before = await _lock_person(work, ctx, person, TEACHING)
        directs = course in before.directs if not body or body.director is None else body.director
        await save_people(work, [(before, before.teaching(course, True, directs))])


@routes.delete("/v1/courses/{course}/teachers/{person}", ADMIN, status=204)
async def remove_teacher(course: UUID, person: UUID, ctx: ConditionalContext) -> None:
    await require_course(ctx, course)
    async with ctx.work() as work:
        before = await _lock_person(work, ctx, person, TEACHING)
        await save_people(work, [(before, before.teaching(course, False))])


@routes.put("/v1/courses/{course}/students/{student}", ADMIN, status=204)
async def enrol_student(
    course: UUID,
    student: UUID,
    ctx: ConditionalContext,
    body: Enrolment | None = None,
    confirm: Confirmed = False,
) -> None:
    """For one term. One who took the course in an earlier term repeats it."""
    body = body or Enrolment()
    await require_course(ctx, course)
    # A rollover changes the term that they join, and needs Kafka itself.
    await ctx.catch_up_unless_kafka_is_down(CourseChanged)
    async with ctx.work() as work:
        before = await _lock_person(work, ctx, student, _STUDYING)
        state = found(await stored_course(work, course), "course")
        offering = await _running_offering(work, state, _offering_in(state, body.term))
        section = before.section_in(offering.id)
        if "section" in body.model_fields_set:
            section = body.section and _section(state, offering, body.section)
        changes = [(before, before.enrolled(state, offering.id, section))]
        require_confirmed(await roster_cautions(work, changes), confirm)
        await save_people(work, changes)
        await watch_ends_of_terms(work)


@routes.delete("/v1/courses/{course}/students/{student}", ADMIN, status=204)
async def unenrol_student(
    course: UUID,
    student: UUID,
    ctx: ConditionalContext,
    offering: Annotated[UUID | None, Query(description="Without it, all that run.")] = None,
    confirm: Confirmed = False,
) -> None:
    """The roster of a term that has ended keeps them."""
    await catch_up_with_courses(ctx)
    async with ctx.work() as work:
        before = await _lock_person(work, ctx, student, _STUDYING)
        state = found(await stored_course(work, course), "course")
        if offering:
            await _running_offering(work, state, offering)
        remaining = [
            enrolment
            for enrolment in before.enrolments_in(course)
            if enrolment.ended or offering not in (None, enrolment.offering)
        ]
        leaves = {left.offering for left in before.enrolments_in(course) if left not in remaining}
        term = state.current_offering.term
        is_past = term and term.ends and term.ends < await store.today(work)
        changes = [(before, before.with_enrolments(state, remaining))]
        cautions = await roster_cautions(work, changes)
        if term and is_past and state.current in leaves:
            cautions = [
                *(cautions or [f"{term.name} has ended, and this takes them off its roster."]),
                "To start the next term with no students and keep this roster, "
                f"roll {state.code} over instead.",
            ]
        require_confirmed(cautions, confirm)
        await save_people(work, changes)


@routes.put("/v1/people/{student}/advisors/{advisor}", ADMIN, status=204)
async def add_advisor(student: UUID, advisor: UUID, ctx: ConditionalContext) -> None:
    """An advisor, or one of the faculty."""
    await _set_advisor(ctx, student, advisor, True)


@routes.delete("/v1/people/{student}/advisors/{advisor}", ADMIN, status=204)
async def remove_advisor(student: UUID, advisor: UUID, ctx: ConditionalContext) -> None:
    await _set_advisor(ctx, student, advisor, False)


def _offering_in(course: CourseChanged, term: UUID | None) -> UUID:
    if term is None:
        return course.current
    for offering in course.offerings:
        if offering.term and offering.term.id == term:
            return offering.id
    raise Problem(422, "not-offered", f"{course.code} is not taught in that term.")


async def _running_offering(work: Work, course: CourseChanged, key: UUID) -> CourseOffering:
    offering = found({offering.id: offering for offering in course.offerings}.get(key), "offering")
    if terms.has_ended(course, offering, await store.today(work)):
        detail = f"{course.code} has ended for {terms.term_name(offering)}, so its roster stays."
        raise Problem(409, "term-ended", detail)
    return offering


def _section(course: CourseChanged, offering: CourseOffering, name: str) -> str:
    section = terms.section_named(offering, name)
    if section is None:
        raise Problem(422, "unknown-section", terms.no_such_section(course, offering, name))
    return section


async def _set_advisor(
    ctx: ConditionalRequestContext, student: UUID, advisor: UUID, advises: bool
) -> None:
    async with ctx.work() as work:
        before = await _lock_person(work, ctx, student, _STUDYING)
        _require_role(await people.require_person(work, advisor), ADVISING)
        advisors = with_or_without(before.advisors, advisor, advises)
        await save_people(work, [(before, before.changed(advisors=advisors))])


async def _lock_person(
    work: Work, ctx: ConditionalRequestContext, key: UUID, roles: tuple[Role, ...]
) -> Person:
    await people.lock_people(work)
    person = await people.require_person(work, key)
    ctx.require_unchanged(duties_etag(person))
    _require_role(person, roles)
    return person


def _require_role(person: Person, roles: tuple[Role, ...]) -> None:
    if person.role not in roles:
        detail = f"This takes the role {roles[0]}, and {person.name} has the role {person.role}."
        raise Problem(409, f"not-{roles[0]}", detail)
