"""Who teaches, directs, is enrolled and advises."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_accounts.courses import store as courses
from journey_accounts.courses import terms
from journey_accounts.courses.ended_rosters import roster_cautions
from journey_accounts.courses.following import ask_ended_terms, catch_up, watch_ends_of_terms
from journey_accounts.people import store
from journey_accounts.people.person import ADVISING, TEACHING, Person, with_or_without
from journey_accounts.people.views import duties_etag
from journey_accounts.rules import ADMIN
from journey_contracts.base import Model, Name
from journey_contracts.courses import CourseChanged, CourseOffering
from journey_contracts.roles import Role
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import (
    ConditionalContext,
    ConditionalRequestContext,
    Confirmed,
    Routes,
    require_confirmed,
)
from journey_school.courses import require_course

routes = Routes("people")

_STUDYING = (Role.STUDENT,)


class Teaching(Model):
    director: bool | None = None
    """A course director also manages the course's queue and verifies its mappings.

    Left out, a director stays one.
    """


class Enrolment(Model):
    section: Name | None = None
    """Its name, or null for the course's first. Left out, a student stays in theirs."""
    term: UUID | None = None
    """Left out, it is the course's current one. An earlier one must still be running."""


@routes.put("/v1/courses/{course}/teachers/{person}", ADMIN, status=204)
async def add_teacher(
    course: UUID, person: UUID, ctx: ConditionalContext, body: Teaching | None = None
) -> None:
    """It shows in the person's next token. If-Match takes their `duties_etag`."""
    await _require_course(ctx, course)
    async with ctx.work() as work:
        before = await _locked(work, ctx, person, TEACHING)
        directs = course in before.directs if not body or body.director is None else body.director
        await store.save(work, [(before, before.teaching(course, True, directs))])


@routes.delete("/v1/courses/{course}/teachers/{person}", ADMIN, status=204)
async def remove_teacher(course: UUID, person: UUID, ctx: ConditionalContext) -> None:
    await require_course(ctx, course)
    async with ctx.work() as work:
        before = await _locked(work, ctx, person, TEACHING)
        await store.save(work, [(before, before.teaching(course, False))])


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
    await _require_course(ctx, course)
    ended = await ask_ended_terms(ctx)
    async with ctx.work() as work:
        before = await _locked(work, ctx, student, _STUDYING)
        state = (await courses.courses(work, [course]))[course]
        offering = await _running(work, state, _offering_in(state, body.term))
        section = before.section_in(offering.id)
        if "section" in body.model_fields_set:
            section = body.section and _section(state, offering, body.section)
        changes = [(before, before.enrolled(state, offering.id, section))]
        require_confirmed(roster_cautions(ended, changes), confirm)
        await store.save(work, changes)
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
    await _require_course(ctx, course)
    ended = await ask_ended_terms(ctx)
    async with ctx.work() as work:
        before = await _locked(work, ctx, student, _STUDYING)
        state = (await courses.courses(work, [course]))[course]
        if offering:
            await _running(work, state, offering)
        kept = [
            enrolment
            for enrolment in before.enrolments_in(course)
            if enrolment.ended or offering not in (None, enrolment.offering)
        ]
        leaves = {enrolment.offering for enrolment in {*before.enrolments_in(course)} - {*kept}}
        term = state.current_offering.term
        is_past = term and term.ends and term.ends < await courses.today(work)
        changes = [(before, before.with_enrolments(state, kept))]
        cautions = roster_cautions(ended, changes)
        if term and is_past and state.current in leaves:
            cautions = [
                *(cautions or [f"{term.name} has ended, and this takes them off its roster."]),
                "To start the next term with no students and keep this roster, "
                f"roll {state.code} over instead.",
            ]
        require_confirmed(cautions, confirm)
        await store.save(work, changes)


@routes.put("/v1/people/{student}/advisors/{advisor}", ADMIN, status=204)
async def add_advisor(student: UUID, advisor: UUID, ctx: ConditionalContext) -> None:
    """An advisor, or one of the faculty."""
    await _set_advisor(ctx, student, advisor, True)


@routes.delete("/v1/people/{student}/advisors/{advisor}", ADMIN, status=204)
async def remove_advisor(student: UUID, advisor: UUID, ctx: ConditionalContext) -> None:
    await _set_advisor(ctx, student, advisor, False)


async def _require_course(ctx: ConditionalRequestContext, course: UUID) -> None:
    if not await catch_up(ctx, course):
        raise not_found("course")


def _offering_in(course: CourseChanged, term: UUID | None) -> UUID:
    if term is None:
        return course.current
    for offering in course.offerings:
        if offering.term and offering.term.id == term:
            return offering.id
    raise Problem(422, "not-offered", f"{course.code} is not taught in that term.")


async def _running(work: Work, course: CourseChanged, key: UUID) -> CourseOffering:
    offering = found({offering.id: offering for offering in course.offerings}.get(key), "offering")
    if terms.has_ended(course, offering, await courses.today(work)):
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
        before = await _locked(work, ctx, student, _STUDYING)
        _require_role(found(await store.person(work, advisor), "person"), ADVISING)
        advisors = with_or_without(before.advisors, advisor, advises)
        await store.save(work, [(before, before.changed(advisors=advisors))])


async def _locked(
    work: Work, ctx: ConditionalRequestContext, key: UUID, roles: tuple[Role, ...]
) -> Person:
    await store.lock_people(work)
    person = found(await store.person(work, key), "person")
    ctx.require_unchanged(duties_etag(person))
    _require_role(person, roles)
    return person


def _require_role(person: Person, roles: tuple[Role, ...]) -> None:
    if person.role not in roles:
        detail = f"This takes the role {roles[0]}, and {person.name} has the role {person.role}."
        raise Problem(409, f"not-{roles[0]}", detail)
