"""Keeps enrolments in step with rollovers, the ends of terms and the names of sections."""

from collections.abc import Sequence
from datetime import date, timedelta
from uuid import UUID

from journey_accounts.courses import store, terms
from journey_accounts.courses.store import TermlessEnrolment
from journey_accounts.people import store as people
from journey_accounts.people.person import Person
from journey_contracts.courses import CourseChanged, OfferingUse
from journey_contracts.formatting import counted
from journey_contracts.roles import Role
from journey_contracts.students import Enrolment
from journey_contracts.term_records import EndedTerm
from journey_runtime import Job, JobRun, Work
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import Context, RequestContext, Routes
from journey_runtime.http.rules import services

routes = Routes("people")

# Looking this often bears a change of the school's time zone, and a restore.
_LOOK_EVERY = timedelta(minutes=15)
_OWN_NAME = "service:accounts"


class EndTerms(Job):
    """Queues itself for as long as a course that was rolled over early has students of both."""


async def on_courses_changed(changes: list[CourseChanged], work: Work) -> None:
    await people.lock_people(work)
    known = await store.courses(work, [change.course for change in changes])
    for change in changes:
        old = known.get(change.course)
        if old is None or old.version < change.version:
            await store.save_course(work, change)
            await _follow(work, old, change)
            known[change.course] = change
    await watch_ends_of_terms(work)


async def end_terms(job: EndTerms, run: JobRun) -> None:
    async with run.finish() as work:
        await people.lock_people(work)
        running = await store.courses(work, await store.with_earlier_term_running(work))
        for course in running.values():
            await _follow(work, course, course)
        await watch_ends_of_terms(work)


async def watch_ends_of_terms(work: Work) -> None:
    if await store.with_earlier_term_running(work):
        await work.queue_unless_waiting(EndTerms(), delay=_LOOK_EVERY)


async def catch_up(ctx: RequestContext, course: UUID | None = None) -> list[UUID]:
    """Brings the copy of one course, or of all, up to date, ahead of their events. Hold no work.

    Returns those that exist.
    """
    params = {"course": str(course)} if course else None
    listed = await _ask_curriculum(ctx, "/internal/course-states", params)
    states = [CourseChanged.model_validate(state) for state in listed]
    async with ctx.runtime.work(ctx.caller.institution, _OWN_NAME) as work:
        known = await store.courses(work, [state.course for state in states])
        if news := _newer(states, {key: state.version for key, state in known.items()}):
            await on_courses_changed(news, work)
    return [state.course for state in states]


async def ask_ended_terms(ctx: RequestContext) -> list[EndedTerm]:
    """Hold no work."""
    listed = await _ask_curriculum(ctx, "/internal/ended-terms")
    return [EndedTerm.model_validate(term) for term in listed]


async def _ask_curriculum(
    ctx: RequestContext, path: str, params: dict[str, str] | None = None
) -> list[object]:
    own = Caller(sub=_OWN_NAME, institution=ctx.caller.institution, role=Role.SERVICE)
    token = ctx.deps.signer.sign(own)
    reply = await ctx.runtime.client.send("curriculum", "GET", path, token, params=params)
    return list(reply.json())


def _newer(states: Sequence[CourseChanged], versions: dict[UUID, int]) -> list[CourseChanged]:
    return [state for state in states if versions.get(state.course, -1) < state.version]


async def _follow(work: Work, old: CourseChanged | None, new: CourseChanged) -> None:
    today = await store.today(work)
    termless = await store.take_termless(work, new.course)
    changes = [
        (person, _followed(person, termless.get(person.id), old, new, today))
        for person in await people.ever_in_course(work, new.course)
    ]
    # The rollover has its own entry in the audit log.
    await people.save(work, changes, audited=False)


def _followed(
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
    return person.with_enrolments(new, terms.following(enrolments, old, new, today))


@routes.get("/internal/offerings/{offering}/use", services("curriculum"))
async def get_offering_use(offering: UUID, ctx: Context) -> OfferingUse:
    async with ctx.work() as work:
        enrolled = await store.count_enrolled(work, offering)
    return OfferingUse(built=(counted(enrolled, "enrolled student"),) if enrolled else ())
