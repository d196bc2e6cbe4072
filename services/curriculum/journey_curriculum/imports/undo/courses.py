"""Takes back an import of courses, with the hierarchy, terms and sections that it made."""

from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_contracts.graph import Patch
from journey_contracts.students import CourseMembershipChanged
from journey_curriculum.courses.store import course_states
from journey_curriculum.hierarchy.schemas import Unit, UnitKind
from journey_curriculum.hierarchy.store import UNITS, delete_unit_if_empty, save_units
from journey_curriculum.imports.courses import StatedCourse
from journey_curriculum.imports.ended_terms import ended_since
from journey_curriculum.imports.hierarchy import save_years
from journey_curriculum.imports.undo import store
from journey_curriculum.imports.undo.plans import ROLLED_OVER
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import changed
from journey_curriculum.plans.store import COURSES, OFFERINGS, SECTIONS, load_plan, save_plan
from journey_curriculum.terms.schemas import AcademicTerm
from journey_curriculum.terms.store import TERMS, delete_term_if_unused, save_terms
from journey_files.imports.schemas import ImportRecord
from journey_files.imports.store import StoredChange
from journey_files.imports.undo import CHANGED_SINCE, REMOVED_SINCE, Undo
from journey_files.text.characters import fold_heading
from journey_runtime import Work
from journey_runtime.http import RequestContext
from journey_runtime.read_models import latest_of_all, publish_changed


async def courses_with_people(ctx: RequestContext, record: ImportRecord) -> set[str]:
    """The courses and the sections that anyone is in."""
    await ctx.catch_up(CourseMembershipChanged)
    async with ctx.work() as work:
        memberships = await latest_of_all(work, CourseMembershipChanged)
    return {str(members.course) for members in memberships if members.has_people} | {
        f"{members.course}/{fold_heading(name)}"
        for members in memberships
        for name in members.sections
    }


async def undo_courses(work: Work, undo: Undo) -> None:
    with_material = await store.courses_with_material(work)
    for change in undo.of("courses"):
        if obstacle := await _undo_course(work, undo, with_material, *change.states(StatedCourse)):
            undo.keep(change, obstacle)
    for change in undo.of("terms"):
        if obstacle := await _undo_term(work, undo, *change.states(AcademicTerm)):
            undo.keep(change, obstacle)
    await _undo_units(work, undo)


async def _undo_course(
    work: Work,
    undo: Undo,
    with_material: set[UUID],
    before: StatedCourse | None,
    after: StatedCourse | None,
) -> str | None:
    assert after is not None
    if await COURSES.get(work, after.course.id) is None:
        return REMOVED_SINCE if before else None
    now = await load_plan(work, after.course.id)
    if now.offering.id != after.course.offering:
        return ROLLED_OVER
    if after.term and (ended := ended_since(undo, await TERMS.get(work, after.term))):
        return ended
    if StatedCourse.of(now).fields != after.fields:
        return CHANGED_SINCE
    if before is not None:
        return await _restore_course(work, undo, now, before)
    if str(now.course.id) in undo.in_use:
        return "People have been put in it since. Take them out, or undo their roster, first."
    if now.ilos or now.sessions or now.slos:
        return "It has ILOs, sessions or objectives now. Remove them, or undo their import, first."
    if now.course.id in with_material:
        return "It has documents or questions now."
    await _remove_course(work, now)
    return None


async def _restore_course(work: Work, undo: Undo, now: Plan, before: StatedCourse) -> str | None:
    units = await UNITS.load(work)
    if any(unit and unit not in units for unit in (before.course.block, before.course.track)):
        return "The block or the track that it was in has been removed since."
    plan = now.copy()
    for key in now.sections.keys() - before.sections.keys():
        name = plan.sections.pop(key).name
        has_sessions = any(session.section == key for session in now.sessions.values())
        if has_sessions or f"{now.course.id}/{fold_heading(name)}" in undo.in_use:
            return f"Its section {name} has students or sessions now. Move them first."
    plan.course = before.course
    plan.offering = changed(plan.offering, term=before.term)
    await save_plan(work, now, plan)
    return None


async def _remove_course(work: Work, plan: Plan) -> None:
    course = plan.course.id
    (state,) = await course_states(work, [course])
    await publish_changed(work, CourseChanged, [changed(state, removed=True)])
    await store.drop_refreshes(work, course)
    await SECTIONS.delete(work, plan.sections)
    await OFFERINGS.delete(work, [plan.offering.id])
    await COURSES.delete(work, [course])
    for aggregate in (f"course/{course}", *(f"section/{key}" for key in plan.sections)):
        work.project(Patch(aggregate=aggregate))


async def _undo_term(
    work: Work, undo: Undo, before: AcademicTerm | None, after: AcademicTerm | None
) -> str | None:
    assert after is not None
    existing = await TERMS.get(work, after.id)
    if existing is None:
        return REMOVED_SINCE if before else None
    if existing != after:
        return CHANGED_SINCE
    if ended := ended_since(undo, existing):
        return ended
    if before is not None:
        await save_terms(work, [before])
    elif not await delete_term_if_unused(work, existing.id):
        return "A course that stays is taught in it."
    return None


async def _undo_units(work: Work, undo: Undo) -> None:
    """Of a unit that was there before, an import changes only a year's place in the order."""
    units = await UNITS.load(work)
    moved: dict[UUID, tuple[StoredChange, Unit]] = {}
    for change in (change for kind in reversed(UnitKind) for change in undo.of(f"{kind}s")):
        before, after = change.states(Unit)
        assert after is not None
        existing = units.get(after.id)
        if existing is None:
            continue
        is_moved = before is not None and existing.position != after.position
        if is_moved or (existing.name, existing.parent) != (after.name, after.parent):
            undo.keep(change)
        elif before is not None:
            moved[change.id] = change, before
        elif not await delete_unit_if_empty(work, existing.id):
            undo.keep(change, "Something that stays is in it.")
    # This numbers the years that are left from 1 again.
    await save_units(work, ())
    if any(change.id in undo.kept for change in undo.of("years")):
        undo.keep_all([change for change, _ in moved.values()], "A year beside it stays.")
    else:
        await save_years(work, (year for _, year in moved.values()))
