from datetime import UTC, datetime
from uuid import UUID

from journey_contracts.base import Model, Name, derived_id
from journey_contracts.courses import Course, CourseChanged, CourseEnd, ObjectivesChanged
from journey_contracts.roles import Role
from journey_curriculum.courses import store
from journey_curriculum.courses.rollover import days_between, rolled_over
from journey_curriculum.plans.access import PastOffering, audit, editing, read_plan, require_sight
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import CourseRecord, CourseSection, Offering
from journey_curriculum.plans.store import (
    COURSES,
    OFFERINGS,
    load_plan,
    new_plan,
    revising,
    save_plan,
)
from journey_curriculum.school.terms import TERMS
from journey_curriculum.school.units import UNITS, UnitKind, require_kind
from journey_curriculum.storage import changed, lock_curriculum
from journey_curriculum.teaching.placements import copy_placements
from journey_files.tables import folded
from journey_runtime.database import fetch_all, fetch_one
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import Problem, found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN, MEMBER, services
from journey_runtime.work import Work

routes = Routes("courses")


class NewCourse(Model):
    code: Name
    title: Name
    block: UUID | None = None
    track: UUID | None = None
    term: UUID | None = None
    """That of the current offering. To teach it again in another term, roll it over."""


class CourseDetails(Course):
    block: UUID | None
    track: UUID | None
    offering: UUID
    """The one that is being taught. Only it can be changed."""
    term: UUID | None


class Rollover(Model):
    term: UUID


class NewSection(Model):
    name: Name


_DETAILS = "SELECT courses.*, term FROM courses JOIN offerings ON offerings.id = offering"


@routes.post("/v1/courses", ADMIN, status=201)
async def create_course(body: NewCourse, call: CreatingCall) -> CourseDetails:
    async def create(work: Work) -> CourseDetails:
        await lock_curriculum(work)
        plan = await new_plan(work, body.code, body.title)
        details = await _describe(work, plan, body)
        await save_plan(work, None, plan)
        return details

    return await call.once(body, create)


@routes.get("/v1/courses", MEMBER, during_exam=True)
async def list_courses(call: Call, window: Paging) -> Page[CourseDetails]:
    """Admins and advisors see all of the institution's courses, and others their own."""
    query = f"""
        {_DETAILS} WHERE ($1::uuid[] IS NULL OR courses.id = ANY($1))
          AND ($2::uuid IS NULL OR lower(code) > (SELECT lower(code) FROM courses WHERE id = $2))
        ORDER BY lower(code) LIMIT $3
    """
    visible = None if call.caller.role is Role.ADVISOR else call.caller.visible_courses
    arguments = visible, window.after, window.limit
    async with call.work() as work:
        return window.page(await fetch_all(work.db, CourseDetails, query, *arguments))


@routes.get("/v1/courses/{course}", MEMBER, during_exam=True)
async def get_course(course: UUID, call: Call) -> CourseDetails:
    if course not in call.caller.past_courses:
        require_sight(call, course)
    async with call.work() as work:
        query = f"{_DETAILS} WHERE courses.id = $1"
        return found(await fetch_one(work.db, CourseDetails, query, course), "course")


@routes.put("/v1/courses/{course}", ADMIN)
async def change_course(course: UUID, body: NewCourse, call: Call) -> CourseDetails:
    async with editing(call, course) as (work, plan):
        return await _describe(work, plan, body)


@routes.get("/internal/courses", services("ingest", "notifications"))
async def find_course(id_or_code: Name, call: Call) -> Course:
    query = """
        SELECT * FROM courses WHERE id::text = lower($1) OR lower(code) = lower($1)
        ORDER BY id::text = lower($1) DESC LIMIT 1
    """
    async with call.work() as work:
        return found(await fetch_one(work.db, Course, query, id_or_code), "course")


@routes.get("/internal/course-states", services("accounts", "exams", "mastery", "insights"))
async def list_course_states(call: Call, course: UUID | None = None) -> list[CourseChanged]:
    """Of one course or of all, for a service that can't wait for their events."""
    async with call.work() as work:
        return await store.course_states(work, [course] if course else await store.course_ids(work))


@routes.get("/internal/course-ends", services("mastery"))
async def list_course_ends(call: Call) -> list[CourseEnd]:
    query = """
        SELECT courses.*, ends FROM courses
        JOIN offerings ON offerings.id = offering JOIN terms ON terms.id = term
        WHERE ends IS NOT NULL
    """
    async with call.work() as work:
        return await fetch_all(work.db, CourseEnd, query)


@routes.get("/v1/courses/{course}/offerings", MEMBER)
async def list_offerings(course: UUID, call: Call) -> list[Offering]:
    """Oldest first. The last is the current one."""
    if course not in call.caller.past_courses:
        require_sight(call, course)
    async with call.work() as work:
        found(await COURSES.get(work, course), "course")
        offerings = await OFFERINGS.load(work, course=course)
    return sorted(offerings.values(), key=lambda offering: offering.number)


@routes.post("/v1/courses/{course}/offerings", ADMIN, status=201)
async def roll_course_over(course: UUID, body: Rollover, call: CreatingCall) -> Offering:
    """Copies its sections, ILOs, sessions, objectives and mappings, and keeps the old as it was."""

    async def create(work: Work) -> Offering:
        await lock_curriculum(work)
        old = await load_plan(work, course)
        terms = await TERMS.load(work)
        term = found(terms.get(body.term), "term")
        await _require_new_term(work, course, term.id)
        last = terms[old.offering.term] if old.offering.term else None
        new = rolled_over(old, call.new_id(), term.id, days_between(last, term))
        closed = old.copy()
        closed.course = new.course
        closed.offering = changed(old.offering, rolled_over_at=datetime.now(UTC))
        await save_plan(work, old, closed)
        await save_plan(work, None, new)
        await copy_placements(work, old.offering.id, new.offering.id)
        successors = {key: derived_id(new.offering.id, key) for key in old.slos}
        work.publish(ObjectivesChanged(course=course, successors=successors))
        audit(work, "course.rolled_over", course, new, term.name)
        return new.offering

    return await call.once(body, create)


@routes.get("/v1/courses/{course}/sections", MEMBER)
async def list_sections(
    course: UUID, call: Call, offering: PastOffering = None
) -> list[CourseSection]:
    return (await read_plan(call, course, offering)).ordered_sections


@routes.post("/v1/courses/{course}/sections", ADMIN, status=201)
async def add_section(course: UUID, body: NewSection, call: CreatingCall) -> CourseSection:
    async def create(work: Work) -> CourseSection:
        async with revising(work, course) as plan:
            return _name_section(work, plan, call.new_id(), body.name)

    return await call.once(body, create)


@routes.put("/v1/courses/{course}/sections/{section}", ADMIN)
async def rename_section(
    course: UUID, section: UUID, body: NewSection, call: Call
) -> CourseSection:
    async with editing(call, course) as (work, plan):
        found(plan.sections.get(section), "section")
        return _name_section(work, plan, section, body.name)


@routes.delete("/v1/courses/{course}/sections/{section}", ADMIN, status=204)
async def remove_section(course: UUID, section: UUID, call: Call) -> None:
    async with editing(call, course) as (work, plan):
        name = found(plan.sections.pop(section, None), "section").name
        if not plan.sections:
            raise Problem(409, "last-section", "A course has at least one section.")
        for session in list(plan.sessions.values()):
            if session.section == section and session.is_approved:
                raise Problem(409, "not-empty", f"Move the sessions of {name} first.")
            if session.section == section:
                plan.put(changed(session, section=plan.ordered_sections[0].id))
        audit(work, "section.removed", section, plan, name)


async def _describe(work: Work, plan: Plan, body: NewCourse) -> CourseDetails:
    for other in (await COURSES.load(work)).values():
        if other.id != plan.course.id and folded(other.code) == folded(body.code):
            raise Problem(409, "code-taken", f"A course has the code {body.code}. Choose another.")
    units = await UNITS.load(work)
    for unit, kind in ((body.block, UnitKind.BLOCK), (body.track, UnitKind.TRACK)):
        if unit is not None:
            require_kind(units, unit, kind)
    if body.term and body.term != plan.offering.term:
        found(await TERMS.get(work, body.term), "term")
        await _require_new_term(work, plan.course.id, body.term)
    plan.course = CourseRecord(
        id=plan.course.id, offering=plan.offering.id, stated_by=work.actor, **dict(body)
    )
    plan.offering = changed(plan.offering, term=body.term)
    audit(work, "course.stated", plan.course.id, plan, f"{body.code} {body.title}")
    return CourseDetails(term=body.term, **dict(plan.course))


async def _require_new_term(work: Work, course: UUID, term: UUID) -> None:
    if await OFFERINGS.load(work, course=course, term=term):
        raise Problem(409, "term-taken", "The course has been offered in that term already.")


def _name_section(work: Work, plan: Plan, key: UUID, name: str) -> CourseSection:
    if any(each.id != key and folded(each.name) == folded(name) for each in plan.sections.values()):
        raise Problem(409, "name-taken", f"The course has a section {name} already.")
    section = CourseSection(id=key, offering=plan.offering.id, name=name, stated_by=work.actor)
    plan.put(section)
    audit(work, "section.stated", key, plan, name)
    return section
