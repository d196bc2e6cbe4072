from collections.abc import Mapping
from datetime import date, datetime
from uuid import UUID

from journey_contracts.formatting import edit_in_words
from journey_contracts.roles import Role
from journey_curriculum.courses import store
from journey_curriculum.courses.schemas import CourseDetails, NewCourse, NewSection, SectionDetails
from journey_curriculum.hierarchy.schemas import Unit, UnitKind
from journey_curriculum.hierarchy.store import UNITS
from journey_curriculum.plans import access
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import CourseRecord, CourseSection, changed
from journey_curriculum.plans.store import COURSES, edit_plan, new_plan, save_plan
from journey_curriculum.store import lock_curriculum
from journey_curriculum.term_records.store import drop_records, offering_states
from journey_curriculum.terms.term_order import require_next_term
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
)

routes = Routes("courses")


@routes.post("/v1/courses", ADMIN, status=201)
async def create_course(body: NewCourse, ctx: IdempotentContext) -> CourseDetails:
    async def create(work: Work) -> CourseDetails:
        await lock_curriculum(work)
        plan = await new_plan(work, body.code, body.title)
        await _apply_form(work, plan, body, datetime.now(ctx.caller.zone).date())
        await save_plan(work, None, plan)
        return await store.course_details(work, plan.course.id)

    return await ctx.idempotent(body, create)


@routes.get("/v1/courses", MEMBER, during_exam=True)
async def list_courses(ctx: Context, window: Paging) -> Page[CourseDetails]:
    """Admins and advisors see all of the institution's courses, and others their own."""
    visible = None if ctx.caller.role is Role.ADVISOR else ctx.caller.visible_courses
    async with ctx.work() as work:
        return await store.course_page(work, visible, window)


@routes.get("/v1/courses/{course}", MEMBER, during_exam=True)
async def get_course(course: UUID, ctx: Context) -> CourseDetails:
    if course not in ctx.caller.past_courses:
        access.require_visible(ctx, course)
    async with ctx.work() as work:
        return await store.course_details(work, course)


@routes.put("/v1/courses/{course}", ADMIN)
async def change_course(course: UUID, body: NewCourse, ctx: ConditionalContext) -> CourseDetails:
    async with ctx.work() as work:
        async with edit_plan(work, course) as plan:
            ctx.require_unchanged((await store.course_details(work, course)).etag)
            await _apply_form(work, plan, body, datetime.now(ctx.caller.zone).date())
        return await store.course_details(work, course)


@routes.get("/v1/courses/{course}/sections", MEMBER)
async def list_sections(
    course: UUID, ctx: Context, offering: access.PastOffering = None
) -> list[SectionDetails]:
    plan = await access.read_plan(ctx, course, offering)
    return [SectionDetails(**dict(section)) for section in plan.ordered_sections]


@routes.post("/v1/courses/{course}/sections", ADMIN, status=201)
async def add_section(course: UUID, body: NewSection, ctx: IdempotentContext) -> SectionDetails:
    async def create(work: Work) -> SectionDetails:
        async with edit_plan(work, course) as plan:
            return _name_section(work, plan, ctx.new_id(), body.name)

    return await ctx.idempotent(body, create)


@routes.put("/v1/courses/{course}/sections/{section}", ADMIN)
async def rename_section(
    course: UUID, section: UUID, body: NewSection, ctx: ConditionalContext
) -> SectionDetails:
    async with access.edit_visible_plan(ctx, course) as (work, plan):
        existing = found(plan.sections.get(section), "section")
        ctx.require_unchanged(SectionDetails(**dict(existing)).etag)
        return _name_section(work, plan, section, body.name)


@routes.delete("/v1/courses/{course}/sections/{section}", ADMIN, status=204)
async def remove_section(course: UUID, section: UUID, ctx: Context) -> None:
    async with access.edit_visible_plan(ctx, course) as (work, plan):
        name = found(plan.sections.pop(section, None), "section").name
        if not plan.sections:
            raise Problem(409, "last-section", "A course has at least one section.")
        for session in list(plan.sessions.values()):
            if session.section == section and session.is_approved:
                raise Problem(409, "not-empty", f"Move the sessions of {name} first.")
            if session.section == section:
                plan.put(changed(session, section=plan.ordered_sections[0].id))
        access.audit(work, "section.removed", section, plan, name=name)


async def _apply_form(work: Work, plan: Plan, body: NewCourse, today: date) -> None:
    for other in (await COURSES.load(work)).values():
        if other.id != plan.course.id and fold_heading(other.code) == fold_heading(body.code):
            raise Problem(409, "code-taken", f"A course has the code {body.code}. Choose another.")
    units = await UNITS.load(work)
    for unit, kind in ((body.block, UnitKind.BLOCK), (body.track, UnitKind.TRACK)):
        if unit is not None and (unit not in units or units[unit].kind is not kind):
            raise Problem(422, "wrong-unit", f"Choose one of the institution's {kind}s.")
    is_new = await COURSES.get(work, plan.course.id) is None
    before = await _facts(work, plan, units)
    if "term" in body.model_fields_set and body.term != plan.offering.term:
        await _require_movable(work, plan, body.term, today)
        plan.offering = changed(plan.offering, term=body.term)
    plan.course = CourseRecord(
        id=plan.course.id, offering=plan.offering.id, stated_by=work.actor, **dict(body)
    )
    detail = "new" if is_new else edit_in_words(before, await _facts(work, plan, units))
    access.audit(work, "course.stated", plan.course.id, plan, detail)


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
        existing = await store.offered_term(work, plan.offering.term)
        state = (await offering_states(work, plan.course.id))[-1]
        if state.in_force or (state.was_running and existing.ends and existing.ends < today):
            detail = f"{existing.name} has ended. To teach the course again, roll it over."
            raise Problem(409, "term-ended", detail)
    if term:
        await require_next_term(work, plan.course.id, term, after=plan.offering.number - 1)
    elif plan.offering.number > 1:
        raise Problem(409, "term-needed", "A course that has been rolled over needs a term.")
    await drop_records(work, [plan.offering.id])


def _name_section(work: Work, plan: Plan, key: UUID, name: str) -> SectionDetails:
    taken = {fold_heading(other.name) for other in plan.sections.values() if other.id != key}
    if fold_heading(name) in taken:
        raise Problem(409, "name-taken", f"The course has a section {name} already.")
    section = CourseSection(id=key, offering=plan.offering.id, name=name, stated_by=work.actor)
    existing = plan.sections.get(key)
    plan.put(section)
    detail = edit_in_words({"name": existing.name}, {"name": name}) if existing else "new"
    access.audit(work, "section.stated", key, plan, detail)
    return SectionDetails(**dict(section))
