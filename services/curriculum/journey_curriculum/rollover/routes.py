from datetime import UTC, date, datetime
from uuid import UUID

from more_itertools import only

from journey_contracts.assessments import AssessmentsChanged
from journey_contracts.attempts import ExamTermChanged
from journey_contracts.base import derived_id
from journey_contracts.courses import ObjectivesChanged, OfferedTerm
from journey_contracts.formatting import counted, listed
from journey_contracts.students import CourseMembershipChanged
from journey_curriculum.courses.store import course_states, publish_courses
from journey_curriculum.plans.access import audit, require_visible
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Offering, changed
from journey_curriculum.plans.store import COURSES, OFFERINGS, load_plan, save_plan
from journey_curriculum.rollover.plan_copy import changes_since_rollover, days_between, rolled_over
from journey_curriculum.rollover.schemas import OfferingDetails, Rollover
from journey_curriculum.store import lock_curriculum
from journey_curriculum.suggestions.store import queue_refresh
from journey_curriculum.teaching import placement_store
from journey_curriculum.term_records import store as term_records
from journey_curriculum.term_records.snapshot import catch_up_on_evidence, record_offerings
from journey_curriculum.term_records.store import load_endings
from journey_curriculum.terms.store import TERMS
from journey_curriculum.terms.term_order import require_next_term, term_order_problem
from journey_runtime import Problem, Work, found
from journey_runtime.http import ADMIN, MEMBER, STAFF, Context, IdempotentContext, Routes
from journey_runtime.read_models import latest, latest_of_all

routes = Routes("courses")
_OFFERINGS = "/v1/courses/{course}/offerings"


@routes.get(_OFFERINGS, MEMBER)
async def list_offerings(course: UUID, ctx: Context) -> list[OfferingDetails]:
    """Oldest first. The last is the current one."""
    if course not in ctx.caller.past_courses:
        require_visible(ctx, course)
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
    require_visible(ctx, course)
    async with ctx.work() as work:
        state = found(only(await course_states(work, [course])), "course")
        last = state.current_offering.number
        terms = [OfferedTerm(**dict(term)) for term in (await TERMS.load(work)).values()]
        later = [
            term for term in terms if not await term_order_problem(work, state, term, after=last)
        ]
    return sorted(later, key=lambda term: (term.starts or date.max, term.name))


@routes.post(_OFFERINGS, ADMIN, status=201)
async def roll_course_over(course: UUID, body: Rollover, ctx: IdempotentContext) -> Offering:
    """Keeps a record of the present term, and starts the next as a copy of it."""
    await catch_up_on_evidence(ctx)

    async def create(work: Work) -> Offering:
        await lock_curriculum(work)
        old = await load_plan(work, course)
        terms = await TERMS.load(work)
        term = found(terms.get(body.term), "term")
        await require_next_term(work, course, term.id, after=old.offering.number)
        endings = await load_endings(work, ctx.caller.zone)
        last = terms[old.offering.term] if old.offering.term else None
        new = rolled_over(old, ctx.new_id(), term.id, days_between(last, term))
        closed = old.copy()
        closed.course = new.course
        closed.offering = changed(old.offering, rolled_over_at=datetime.now(UTC))
        await save_plan(work, old, closed)
        await save_plan(work, None, new)
        await placement_store.copy_placements(work, old.offering.id, new.offering.id)
        await term_records.set_in_force(work, old.offering.id, True)
        # Only now is the new term offered, whose start ends the old year's answers.
        await record_offerings(work, endings, endings.ended_by_rollover(course, term.id))
        await publish_courses(work, [course])
        successors = {key: derived_id(new.offering.id, key) for key in old.slos}
        work.publish(ObjectivesChanged(course=course, successors=successors))
        audit(work, "course.rolled_over", course, new, f"To {term.name}")
        return new.offering

    return await ctx.idempotent(body, create)


@routes.delete(f"{_OFFERINGS}/{{offering}}", ADMIN, status=204)
async def undo_rollover(course: UUID, offering: UUID, ctx: Context) -> None:
    """Puts the course back in its last term, if nothing has been built on the new one."""
    await ctx.catch_up(CourseMembershipChanged, ExamTermChanged, AssessmentsChanged)
    async with ctx.work() as work:
        await lock_curriculum(work)
        new, old = await _plans_to_undo(work, course, offering)
        placements = await placement_store.PLACEMENTS.load(work, offering=offering)
        copied = await placement_store.PLACEMENTS.load(work, offering=old.offering.id)
        built = await _built_elsewhere(work, new)
        built += changes_since_rollover(old, new, copied.values(), placements.values())
        if built:
            detail = f"The rollover can't be undone, because the new term has {listed(built)}."
            raise Problem(409, "term-in-use", detail)
        reopened = old.copy()
        reopened.course = changed(old.course, offering=old.offering.id)
        reopened.offering = changed(old.offering, rolled_over_at=None)
        await placement_store.replace_placements(work, placements, ())
        await save_plan(work, new, Plan(reopened.course, new.offering, new.frameworks))
        await OFFERINGS.delete(work, [offering])
        await save_plan(work, old, reopened)
        await queue_refresh(work, [course])
        endings = await load_endings(work, ctx.caller.zone)
        year = endings.calendar.year(old.offering.term)
        running_again = endings.reopened(year)
        await term_records.drop_records(work, [state.id for state in running_again])
        await publish_courses(work, {state.course for state in running_again})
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


async def _built_elsewhere(work: Work, plan: Plan) -> list[str]:
    """What other services have built on the offering, in an admin's words."""
    built = []
    members = await latest(work, CourseMembershipChanged, plan.course.id)
    if members and (enrolled := members.enrolled.get(plan.offering.id)):
        built.append(counted(enrolled, "enrolled student"))
    all_exams = await latest_of_all(work, ExamTermChanged)
    if exams := sum(exam.offering == plan.offering.id for exam in all_exams):
        built.append(counted(exams, "exam"))
    assessments = await latest(work, AssessmentsChanged, plan.course.id)
    if assessments and not plan.slos.keys().isdisjoint(assessments.objectives):
        built.append("recorded assessments")
    return built
