"""Loads a plan, and saves what has changed in it, with its patches and tasks."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from uuid import UUID, uuid4

from journey_contracts.base import derived_id
from journey_contracts.courses import ObjectivesChanged
from journey_curriculum.courses.store import publish_courses
from journey_curriculum.frameworks.store import frameworks_in_force
from journey_curriculum.plans import patches
from journey_curriculum.plans.outline import outline_events
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    ClassSession,
    CourseRecord,
    CourseSection,
    IloRecord,
    Offering,
    Slo,
    changed,
)
from journey_curriculum.review_tasks import tasks
from journey_curriculum.store import RecordTable, lock_curriculum
from journey_curriculum.suggestions.store import queue_refresh
from journey_curriculum.teaching.placement_store import drop_placements
from journey_curriculum.term_records.store import queue_closing, recorded_plan
from journey_files.text.characters import fold_heading
from journey_runtime import Problem, Work, found
from journey_runtime.read_models import publish_changed_batches
from journey_school.courses import FIRST_SECTION
from journey_school.review_tasks import restate_tasks

COURSES = RecordTable("courses", CourseRecord)
OFFERINGS = RecordTable("offerings", Offering)
SECTIONS = RecordTable("sections", CourseSection)
ILOS = RecordTable("ilos", IloRecord)
SESSIONS = RecordTable("sessions", ClassSession)
SLOS = RecordTable("slos", Slo)


async def needs_second_person(work: Work) -> bool:
    return await work.db.fetchval("SELECT second_person FROM policies") is not False


async def save_policy(work: Work, second_person: bool) -> None:
    query = """
        INSERT INTO policies (second_person) VALUES ($1)
        ON CONFLICT (institution) DO UPDATE SET second_person = $1
    """
    await work.db.execute(query, second_person)


async def load_plan(work: Work, course: UUID, offering: UUID | None = None) -> Plan:
    """Of the current offering, unless another is named."""
    # Its tables are read one by one, and a change between two would show half of itself.
    await work.lock("curriculum", shared=True)
    record = found(await COURSES.get(work, course), "course")
    offerings = await OFFERINGS.load(work, course=course)
    chosen = found(offerings.get(offering or record.offering), "offering")
    return Plan(
        record,
        chosen,
        await frameworks_in_force(work),
        await needs_second_person(work),
        await SECTIONS.load(work, offering=chosen.id),
        await ILOS.load(work, offering=chosen.id),
        await SESSIONS.load(work, offering=chosen.id),
        await SLOS.load(work, offering=chosen.id),
    )


async def load_as_recorded(work: Work, course: UUID, offering: UUID) -> Plan:
    """For reading. An offering whose term has ended is as it was then."""
    plan = await load_plan(work, course, offering)
    if record := await recorded_plan(work, offering):
        plan.course = changed(record.course, offering=plan.course.offering)
        plan.sections = {section.id: section for section in record.sections}
        plan.ilos = {ilo.id: ilo for ilo in record.ilos}
        plan.sessions = {session.id: session for session in record.sessions}
        plan.slos = {slo.id: slo for slo in record.slos}
    return plan


async def new_plan(work: Work, code: str, title: str) -> Plan:
    """Of a course that is not saved yet."""
    course = uuid4()
    offering = uuid4()
    plan = Plan(
        CourseRecord(id=course, code=code, title=title, offering=offering, stated_by=work.actor),
        Offering(id=offering, course=course),
        await frameworks_in_force(work),
    )
    section = derived_id(offering, "section")
    plan.put(CourseSection(id=section, offering=offering, name=FIRST_SECTION, stated_by=work.actor))
    return plan


@asynccontextmanager
async def edit_plan(work: Work, course: UUID) -> AsyncIterator[Plan]:
    await lock_curriculum(work)
    before = await load_plan(work, course)
    plan = before.copy()
    yield plan
    await save_plan(work, before, plan)


async def save_plan(work: Work, before: Plan | None, plan: Plan, *, refresh: bool = True) -> None:
    """Hold the curriculum's lock from loading `before`. It is None for a new offering."""
    if excess := plan.excess:
        raise Problem(409, "too-many", f"A course has at most {excess}.")
    old = before or Plan(plan.course, plan.offering, plan.frameworks)
    is_reframed = before is None or _shared_fields(old) != _shared_fields(plan)
    if is_reframed:
        await COURSES.save(work, [plan.course])
        await OFFERINGS.save(work, [plan.offering])
    has_term = old.offering.term or plan.offering.term
    if has_term and (before is None or old.offering != plan.offering):
        await queue_closing(work)
    sections = await SECTIONS.replace(work, old.sections, plan.sections)
    ilos = await ILOS.replace(work, old.ilos, plan.ilos)
    sessions = await SESSIONS.replace(work, old.sessions, plan.sessions)
    slos = await SLOS.replace(work, old.slos, plan.slos)
    await _index_concepts(work, [plan.slos[key] for key in slos if key in plan.slos])
    if before is None or ilos or sessions or slos:
        await publish_changed_batches(work, outline_events(plan))
    if plan.is_current and (is_reframed or sections):
        await publish_courses(work, [plan.course.id])
    if is_reframed:
        sections |= plan.sections.keys()
        ilos |= plan.ilos.keys()
        sessions |= plan.sessions.keys()
    # An objective's patch and tasks show its session and its ILOs.
    is_relabelled = _ilo_labels(old) != _ilo_labels(plan)
    slos |= {
        slo.id
        for slo in plan.slos.values()
        if is_reframed or is_relabelled or slo.session in sessions
    }
    await work.project_changed(
        [
            patches.course_patch(plan),
            *(patches.section_patch(plan, key) for key in sections),
            *(patches.ilo_patch(plan, key) for key in ilos),
            *(patches.session_patch(plan, key) for key in sessions),
            *(patches.slo_patch(plan, key) for key in slos),
        ]
    )
    scopes = (
        ("ilo", ilos, tasks.ilo_tasks),
        ("session", sessions, tasks.session_tasks),
        ("slo", slos, tasks.slo_tasks),
    )
    await restate_tasks(
        work,
        {
            f"{kind}/{key}": list(tasks_of(plan, key)) if plan.is_current else []
            for kind, keys, tasks_of in scopes
            for key in keys
        },
    )
    if lost := _approved_sessions(old) - _approved_sessions(plan):
        await drop_placements(work, plan.offering.id, lost)
    if before is not None and _assessable_objectives(old) != _assessable_objectives(plan):
        work.publish(ObjectivesChanged(course=plan.course.id))
    if refresh and (
        old.frameworks != plan.frameworks or _suggestion_inputs(old) != _suggestion_inputs(plan)
    ):
        await queue_refresh(work, [plan.course.id])


async def _index_concepts(work: Work, slos: Sequence[Slo]) -> None:
    if slos:
        query = "DELETE FROM slo_concepts WHERE slo = ANY($1)"
        await work.db.execute(query, [slo.id for slo in slos])
        await work.db.executemany(
            "INSERT INTO slo_concepts (slo, offering, concept) VALUES ($1, $2, $3)",
            [(slo.id, slo.offering, tag.target) for slo in slos for tag in slo.concepts],
        )


def _shared_fields(plan: Plan) -> object:
    return plan.course, plan.offering, plan.frameworks, plan.second_person


def _ilo_labels(plan: Plan) -> set[tuple[UUID, str]]:
    return {(ilo.id, ilo.label) for ilo in plan.ilos.values()}


def _approved_sessions(plan: Plan) -> set[UUID]:
    return {session.id for session in plan.sessions.values() if session.is_approved}


def _assessable_objectives(plan: Plan) -> object:
    return {(slo.id, slo.text, slo.concept_ids) for slo in plan.slos.values() if slo.is_approved}


def _suggestion_inputs(plan: Plan) -> object:
    """All that suggestions are made from."""
    return (
        _ilo_labels(plan),
        {(session.id, session.title, session.status) for session in plan.sessions.values()},
        {
            (slo.id, slo.text, slo.status, slo.session, slo.bloom and slo.bloom.target)
            for slo in plan.slos.values()
        },
    )


async def current_plans(work: Work, only: UUID | None) -> list[Plan]:
    if only is not None:
        return [await load_plan(work, only)]
    codes = {key: fold_heading(course.code) for key, course in (await COURSES.load(work)).items()}
    return [await load_plan(work, key) for key in sorted(codes, key=codes.__getitem__)]
