"""A course's terms: rolling over to the next, and taking that back."""

import asyncio
from datetime import UTC, date, datetime
from uuid import UUID

from pydantic import AwareDatetime

from journey_contracts.base import Model, derived_id
from journey_contracts.courses import ObjectivesChanged, OfferedTerm, OfferingUse
from journey_contracts.formatting import listed
from journey_contracts.term_records import RecordCause
from journey_curriculum.courses.announcing import announce_courses
from journey_curriculum.courses.ordering import objection_to, require_next_term
from journey_curriculum.courses.rollover import changes_since_rollover, days_between, rolled_over
from journey_curriculum.courses.store import course_states
from journey_curriculum.plans.access import audit, require_sight
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Offering
from journey_curriculum.plans.store import COURSES, OFFERINGS, load_plan, save_plan
from journey_curriculum.school.terms import TERMS
from journey_curriculum.storage import changed, lock_curriculum
from journey_curriculum.suggesting.wanted import want_refresh
from journey_curriculum.teaching.placements import PLACEMENTS, copy_placements, replace_placements
from journey_curriculum.term_records import store as term_records
from journey_curriculum.term_records.closing import gather_sources, keep_record, load_endings
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    ADMIN,
    MEMBER,
    STAFF,
    Context,
    IdempotentContext,
    RequestContext,
    Routes,
)

routes = Routes("courses")
_OFFERINGS = "/v1/courses/{course}/offerings"


class Rollover(Model):
    term: UUID
    """One that comes after the course's present term."""


class OfferingDetails(Offering):
    recorded_at: AwareDatetime | None = None
    """When its record was taken, if it has ended."""
    record_cause: RecordCause | None = None


@routes.get(_OFFERINGS, MEMBER)
async def list_offerings(course: UUID, ctx: Context) -> list[OfferingDetails]:
    """Oldest first. The last is the current one."""
    if course not in ctx.caller.past_courses:
        require_sight(ctx, course)
    async with ctx.work() as work:
        await work.lock("curriculum", shared=True)
        found(await COURSES.get(work, course), "course")
        offerings = await OFFERINGS.load(work, course=course)
        states = await term_records.offering_states(work, course)
    return [
        OfferingDetails(
            **dict(offerings[state.id]),
            recorded_at=state.recorded_at if state.in_force else None,
            record_cause=state.cause if state.in_force else None,
        )
        for state in states
    ]


@routes.get("/v1/courses/{course}/next-terms", STAFF)
async def list_next_terms(course: UUID, ctx: Context) -> list[OfferedTerm]:
    """Those that it can be rolled over to, the earliest first."""
    require_sight(ctx, course)
    async with ctx.work() as work:
        state = found(next(iter(await course_states(work, [course])), None), "course")
        last = state.current_offering.number
        terms = [OfferedTerm(**dict(term)) for term in (await TERMS.load(work)).values()]
        later = [term for term in terms if not await objection_to(work, state, term, after=last)]
    return sorted(later, key=lambda term: (term.starts or date.max, term.name))


@routes.post(_OFFERINGS, ADMIN, status=201)
async def roll_course_over(course: UUID, body: Rollover, ctx: IdempotentContext) -> Offering:
    """Keeps a record of the present term, and starts the next as a copy of it."""
    zone = ctx.caller.zone
    async with ctx.work() as work:
        ending = (await load_endings(work, zone)).ended_by_rollover(course, body.term)
    courses = {course, *(offering.course for offering in ending)}
    sources = await gather_sources(ctx.runtime, ctx.caller.institution, courses)

    async def create(work: Work) -> Offering:
        await lock_curriculum(work)
        old = await load_plan(work, course)
        terms = await TERMS.load(work)
        term = found(terms.get(body.term), "term")
        await require_next_term(work, course, term.id, after=old.offering.number)
        ended = (await load_endings(work, zone)).ended_by_rollover(course, term.id)
        last = terms[old.offering.term] if old.offering.term else None
        new = rolled_over(old, ctx.new_id(), term.id, days_between(last, term))
        closed = old.copy()
        closed.course = new.course
        closed.offering = changed(old.offering, rolled_over_at=datetime.now(UTC))
        await save_plan(work, old, closed)
        await save_plan(work, None, new)
        await copy_placements(work, old.offering.id, new.offering.id)
        # Only now does the calendar have the new term, whose start ends the old year.
        endings = await load_endings(work, zone)
        await term_records.set_in_force(work, old.offering.id, True)
        await announce_courses(work, [course])
        for offering, cause in ended.items():
            if offering.course in courses:
                await keep_record(work, endings, offering, cause, sources)
        successors = {key: derived_id(new.offering.id, key) for key in old.slos}
        work.publish(ObjectivesChanged(course=course, successors=successors))
        audit(work, "course.rolled_over", course, new, f"To {term.name}")
        return new.offering

    return await ctx.idempotent(body, create)


@routes.delete(f"{_OFFERINGS}/{{offering}}", ADMIN, status=204)
async def undo_rollover(course: UUID, offering: UUID, ctx: Context) -> None:
    """Puts the course back in its last term, if nothing has been built on the new one."""
    async with ctx.work() as work:
        new, _ = await _plans_to_undo(work, course, offering)
    built = await _built_elsewhere(ctx, new)
    async with ctx.work() as work:
        await lock_curriculum(work)
        new, old = await _plans_to_undo(work, course, offering)
        placements = await PLACEMENTS.load(work, offering=offering)
        copied = await PLACEMENTS.load(work, offering=old.offering.id)
        built += changes_since_rollover(old, new, copied.values(), placements.values())
        if built:
            detail = f"The rollover can't be undone, because the new term has {listed(built)}."
            raise Problem(409, "term-in-use", detail)
        reopened = old.copy()
        reopened.course = changed(old.course, offering=old.offering.id)
        reopened.offering = changed(old.offering, rolled_over_at=None)
        await replace_placements(work, placements, ())
        await save_plan(work, new, Plan(reopened.course, new.offering, new.frameworks))
        await OFFERINGS.delete(work, [offering])
        await save_plan(work, old, reopened)
        await want_refresh(work, [course])
        endings = await load_endings(work, ctx.caller.zone)
        year = endings.calendar.year(old.offering.term)
        running_again = endings.reopened(year)
        await term_records.drop_records(work, [state.id for state in running_again])
        await announce_courses(work, {state.course for state in running_again})
        originals = {derived_id(offering, key): key for key in old.slos}
        work.publish(ObjectivesChanged(course=course, successors=originals, undone=True))
        left = endings.calendar.terms[new.offering.term].name if new.offering.term else "no term"
        audit(work, "course.rollover_undone", course, reopened, f"Back from {left}")


async def _plans_to_undo(work: Work, course: UUID, offering: UUID) -> tuple[Plan, Plan]:
    """That offering's, and the one's before it."""
    new = await load_plan(work, course, offering)
    if not new.is_current:
        raise Problem(409, "term-ended", "Only the course's last rollover can be undone.")
    earlier = await OFFERINGS.load(work, course=course, number=new.offering.number - 1)
    if not earlier:
        raise Problem(409, "first-term", "The course has not been rolled over.")
    return new, await load_plan(work, course, next(iter(earlier)))


async def _built_elsewhere(ctx: RequestContext, plan: Plan) -> list[str]:
    path = f"/internal/offerings/{plan.offering.id}/use"
    uses = await asyncio.gather(
        *(
            ctx.runtime.client.ask(ctx.caller.institution, service, path, OfferingUse)
            for service in ("accounts", "exams")
        )
    )
    built = [phrase for use in uses for phrase in use.built]
    assessments = await ctx.ask("insights", f"/v1/courses/{plan.course.id}/assessments")
    if any(UUID(assessment["objective"]) in plan.slos for assessment in assessments):
        built.append("recorded assessments")
    return built
