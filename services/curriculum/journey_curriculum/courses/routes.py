from collections.abc import Mapping
from datetime import date, datetime
from uuid import UUID

from pydantic import AwareDatetime, computed_field

from journey_contracts.base import Model, Name
from journey_contracts.courses import Course, CourseChanged, CourseEnd
from journey_contracts.formatting import edit_in_words
from journey_contracts.roles import Role
from journey_curriculum.courses import store
from journey_curriculum.courses.ordering import require_next_term
from journey_curriculum.plans.access import PastOffering, audit, editing, read_plan, require_sight
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import CourseRecord, CourseSection
from journey_curriculum.plans.store import (
    COURSES,
    new_plan,
    revising,
    save_plan,
)
from journey_curriculum.school.units import UNITS, Unit, UnitKind, require_kind
from journey_curriculum.storage import changed, lock_curriculum
from journey_curriculum.term_records.store import drop_records, offering_states
from journey_files.text.characters import fold_heading
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    ADMIN,
    MEMBER,
    ConditionalContext,
    Context,
    IdempotentContext,
    Page,
    Paging,
    Routes,
    etag_of,
)
from journey_runtime.http.rules import services
from journey_runtime.postgres import fetch_all, fetch_one

routes = Routes("courses")


class NewCourse(Model):
    code: Name
    title: Name
    block: UUID | None = None
    track: UUID | None = None
    term: UUID | None = None
    """That of the current offering, which stays if this is left out. To teach the course again
    in another term, roll it over."""


class CourseDetails(Course):
    block: UUID | None
    track: UUID | None
    offering: UUID
    """The one that is being taught. Only it can be changed."""
    term: UUID | None
    recorded_at: AwareDatetime | None = None
    """If its school year has ended, when its record was taken. Later changes are not in that."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.code, self.title, self.block, self.track, self.term)


class NewSection(Model):
    name: Name


class SectionDetails(CourseSection):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.name)


_DETAILS = """
    SELECT courses.*, term, (
        SELECT recorded_at FROM term_records WHERE offering = courses.offering AND in_force)
    FROM courses JOIN offerings ON offerings.id = offering
"""


@routes.post("/v1/courses", ADMIN, status=201)
async def create_course(body: NewCourse, ctx: IdempotentContext) -> CourseDetails:
    async def create(work: Work) -> CourseDetails:
        await lock_curriculum(work)
        plan = await new_plan(work, body.code, body.title)
        await _describe(work, plan, body, datetime.now(ctx.caller.zone).date())
        await save_plan(work, None, plan)
        return await _details(work, plan.course.id)

    return await ctx.idempotent(body, create)


@routes.get("/v1/courses", MEMBER, during_exam=True)
async def list_courses(ctx: Context, window: Paging) -> Page[CourseDetails]:
    """Admins and advisors see all of the institution's courses, and others their own."""
    query = f"""
        {_DETAILS} WHERE ($1::uuid[] IS NULL OR courses.id = ANY($1))
          AND ($2::uuid IS NULL OR lower(code) > (SELECT lower(code) FROM courses WHERE id = $2))
        ORDER BY lower(code) LIMIT $3
    """
    visible = None if ctx.caller.role is Role.ADVISOR else ctx.caller.visible_courses
    arguments = visible, window.after, window.limit
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, CourseDetails, query, *arguments))


@routes.get("/v1/courses/{course}", MEMBER, during_exam=True)
async def get_course(course: UUID, ctx: Context) -> CourseDetails:
    if course not in ctx.caller.past_courses:
        require_sight(ctx, course)
    async with ctx.work() as work:
        return await _details(work, course)


@routes.put("/v1/courses/{course}", ADMIN)
async def change_course(course: UUID, body: NewCourse, ctx: ConditionalContext) -> CourseDetails:
    async with ctx.work() as work:
        async with revising(work, course) as plan:
            ctx.require_unchanged((await _details(work, course)).etag)
            await _describe(work, plan, body, datetime.now(ctx.caller.zone).date())
        return await _details(work, course)


@routes.get("/internal/courses", services("ingest", "notifications"))
async def find_course(id_or_code: Name, ctx: Context) -> Course:
    query = """
        SELECT * FROM courses WHERE id::text = lower($1) OR lower(code) = lower($1)
        ORDER BY id::text = lower($1) DESC LIMIT 1
    """
    async with ctx.work() as work:
        return found(await fetch_one(work.db, Course, query, id_or_code), "course")


@routes.get("/internal/course-states", services("accounts", "exams", "mastery", "insights"))
async def list_course_states(ctx: Context, course: UUID | None = None) -> list[CourseChanged]:
    """Of one course or of all, for a service that can't wait for their events."""
    async with ctx.work() as work:
        return await store.course_states(work, [course] if course else await store.course_ids(work))


@routes.get("/internal/course-ends", services("mastery"))
async def list_course_ends(ctx: Context) -> list[CourseEnd]:
    query = """
        SELECT courses.*, ends FROM courses
        JOIN offerings ON offerings.id = offering JOIN terms ON terms.id = term
        WHERE ends IS NOT NULL
    """
    async with ctx.work() as work:
        return await fetch_all(work.db, CourseEnd, query)


@routes.get("/v1/courses/{course}/sections", MEMBER)
async def list_sections(
    course: UUID, ctx: Context, offering: PastOffering = None
) -> list[SectionDetails]:
    return list(map(_shown, (await read_plan(ctx, course, offering)).ordered_sections))


@routes.post("/v1/courses/{course}/sections", ADMIN, status=201)
async def add_section(course: UUID, body: NewSection, ctx: IdempotentContext) -> SectionDetails:
    async def create(work: Work) -> SectionDetails:
        async with revising(work, course) as plan:
            return _name_section(work, plan, ctx.new_id(), body.name)

    return await ctx.idempotent(body, create)


@routes.put("/v1/courses/{course}/sections/{section}", ADMIN)
async def rename_section(
    course: UUID, section: UUID, body: NewSection, ctx: ConditionalContext
) -> SectionDetails:
    async with editing(ctx, course) as (work, plan):
        ctx.require_unchanged(_shown(found(plan.sections.get(section), "section")).etag)
        return _name_section(work, plan, section, body.name)


@routes.delete("/v1/courses/{course}/sections/{section}", ADMIN, status=204)
async def remove_section(course: UUID, section: UUID, ctx: Context) -> None:
    async with editing(ctx, course) as (work, plan):
        name = found(plan.sections.pop(section, None), "section").name
        if not plan.sections:
            raise Problem(409, "last-section", "A course has at least one section.")
        for session in list(plan.sessions.values()):
            if session.section == section and session.is_approved:
                raise Problem(409, "not-empty", f"Move the sessions of {name} first.")
            if session.section == section:
                plan.put(changed(session, section=plan.ordered_sections[0].id))
        audit(work, "section.removed", section, plan, name=name)


async def _describe(work: Work, plan: Plan, body: NewCourse, today: date) -> None:
    for other in (await COURSES.load(work)).values():
        if other.id != plan.course.id and fold_heading(other.code) == fold_heading(body.code):
            raise Problem(409, "code-taken", f"A course has the code {body.code}. Choose another.")
    units = await UNITS.load(work)
    for unit, kind in ((body.block, UnitKind.BLOCK), (body.track, UnitKind.TRACK)):
        if unit is not None:
            require_kind(units, unit, kind)
    is_new = await COURSES.get(work, plan.course.id) is None
    before = await _facts(work, plan, units)
    if "term" in body.model_fields_set and body.term != plan.offering.term:
        await _require_movable(work, plan, body.term, today)
        plan.offering = changed(plan.offering, term=body.term)
    plan.course = CourseRecord(
        id=plan.course.id, offering=plan.offering.id, stated_by=work.actor, **dict(body)
    )
    detail = "new" if is_new else edit_in_words(before, await _facts(work, plan, units))
    audit(work, "course.stated", plan.course.id, plan, detail)


async def _facts(work: Work, plan: Plan, units: Mapping[UUID, Unit]) -> dict[str, object]:
    course = plan.course
    term = plan.offering.term
    return {
        "code": course.code,
        "title": course.title,
        "block": course.block and units[course.block].name,
        "track": course.track and units[course.track].name,
        "term": term and (await store.offered_term(work, term)).name,
    }


async def _require_movable(work: Work, plan: Plan, term: UUID | None, today: date) -> None:
    """Changing its term corrects a slip. It must not carry an ended term's work to another."""
    if plan.offering.term:
        held = await store.offered_term(work, plan.offering.term)
        state = (await offering_states(work, plan.course.id))[-1]
        if state.in_force or (state.was_running and held.ends and held.ends < today):
            detail = f"{held.name} has ended. To teach the course again, roll it over."
            raise Problem(409, "term-ended", detail)
    if term:
        await require_next_term(work, plan.course.id, term, after=plan.offering.number - 1)
    elif plan.offering.number > 1:
        raise Problem(409, "term-needed", "A course that has been rolled over needs a term.")
    await drop_records(work, [plan.offering.id])


async def _details(work: Work, course: UUID) -> CourseDetails:
    query = f"{_DETAILS} WHERE courses.id = $1"
    return found(await fetch_one(work.db, CourseDetails, query, course), "course")


def _shown(section: CourseSection) -> SectionDetails:
    return SectionDetails(**dict(section))


def _name_section(work: Work, plan: Plan, key: UUID, name: str) -> SectionDetails:
    if any(
        each.id != key and fold_heading(each.name) == fold_heading(name)
        for each in plan.sections.values()
    ):
        raise Problem(409, "name-taken", f"The course has a section {name} already.")
    section = CourseSection(id=key, offering=plan.offering.id, name=name, stated_by=work.actor)
    held = plan.sections.get(key)
    plan.put(section)
    detail = edit_in_words({"name": held.name}, {"name": name}) if held else "new"
    audit(work, "section.stated", key, plan, detail)
    return _shown(section)
