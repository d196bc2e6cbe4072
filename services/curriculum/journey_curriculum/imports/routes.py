from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Annotated
from uuid import UUID

from fastapi import Form, Response

from journey_contracts.base import Name
from journey_contracts.courses import MappedFramework
from journey_curriculum.frameworks.store import frameworks_in_force
from journey_curriculum.imports import courses, editions, ilos, objectives, schedule
from journey_curriculum.imports.ended_terms import PastTerms, past_terms
from journey_curriculum.imports.ilios import importer as ilios
from journey_curriculum.imports.plan_changes import ILOS, MAPPINGS, OBJECTIVES, SESSIONS
from journey_curriculum.imports.session_details import INSTRUCTORS
from journey_curriculum.imports.undo.courses import courses_with_people, undo_courses
from journey_curriculum.imports.undo.editions import undo_edition
from journey_curriculum.imports.undo.ilios import built_upon, undo_ilios
from journey_curriculum.imports.undo.plans import objectives_with_assessments, undo_plans
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import changed
from journey_curriculum.plans.store import current_plans
from journey_curriculum.sessions.instructors import Directory
from journey_curriculum.store import lock_curriculum
from journey_files.imports.changes import Changes
from journey_files.imports.reversals import flag_reversals
from journey_files.imports.routes import history_routes
from journey_files.imports.schemas import ImportReport
from journey_files.imports.table_import import (
    LARGEST_FORM,
    TableForm,
    TableReader,
    UploadedTable,
    run_import,
)
from journey_files.imports.undo import ImportKind
from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_files.spreadsheets.tables import Column, Layout, Table
from journey_runtime import Unavailable, Work
from journey_runtime.failures.problems import Fault
from journey_runtime.http import ADMIN, Context, IdempotentContext, RequestContext

routes = history_routes(
    "curriculum",
    [
        ImportKind("courses", lock_curriculum, undo_courses, find_in_use=courses_with_people),
        ImportKind("ilos", lock_curriculum, undo_plans),
        ImportKind(
            "objectives", lock_curriculum, undo_plans, find_in_use=objectives_with_assessments
        ),
        ImportKind("sessions", lock_curriculum, undo_plans),
        ImportKind("ilios", lock_curriculum, undo_ilios, find_in_use=built_upon),
        ImportKind("framework", lock_curriculum, undo_edition),
    ],
)

_EDITED = "courses", "terms", ILOS, SESSIONS, OBJECTIVES
_GUESTS_UNSAVED = Fault(
    row=0,
    column=None,
    message="The names of its new guests could not be saved. Import the file again to add them.",
)

ApplyTable = Callable[[Work, Table, Changes], Awaitable[None]]
ApplyTableInTerms = Callable[[Work, Table, Changes, PastTerms], Awaitable[None]]
Verify = Annotated[bool, Form(description="Verifies its mappings in your name.")]
OfCourse = Annotated[UUID | None, Form(description="For a table that names no course.")]


@routes.post("/v1/imports/courses", ADMIN, largest_body=LARGEST_FORM)
async def import_courses(sent: TableForm, ctx: IdempotentContext) -> ImportReport:
    """Courses, with the hierarchy above them, their terms and their sections."""
    apply_table = _guarded(ctx, partial(courses.apply_courses, order=sent.date_order))
    return await run_import(ctx, sent, "courses", courses.LAYOUT, apply_table)


@routes.post("/v1/imports/ilos", ADMIN, largest_body=LARGEST_FORM)
async def import_ilos(
    sent: TableForm, ctx: IdempotentContext, course: OfCourse = None
) -> ImportReport:
    """You accept the mappings to frameworks that the table lists."""
    apply_table = _guarded(ctx, partial(ilos.apply_ilos, course=course))
    return await run_import(ctx, sent, "ilos", ilos.LAYOUT, apply_table, course)


@routes.post("/v1/imports/objectives", ADMIN, largest_body=LARGEST_FORM)
async def import_objectives(
    sent: TableForm,
    ctx: IdempotentContext,
    course: OfCourse = None,
    verify: Verify = False,
) -> ImportReport:
    """Sessions, their objectives, and the ILOs that those fulfill."""
    return await _import_map(ctx, sent, "objectives", objectives.LAYOUT, course, verify)


@routes.post("/v1/imports/sessions", ADMIN, largest_body=LARGEST_FORM)
async def import_sessions(
    sent: TableForm, ctx: IdempotentContext, course: OfCourse = None
) -> ImportReport:
    """A schedule: sessions with their dates, hours, methods, instructors and keywords."""
    return await _import_map(ctx, sent, "sessions", schedule.read_schedule, course, verify=False)


@routes.post("/v1/imports/ilios", ADMIN, largest_body=ilios.LARGEST_FILE)
async def import_from_ilios(
    sent: TableForm, ctx: IdempotentContext, verify: Verify = False
) -> ImportReport:
    """A Curriculum Inventory report, or the report Session Objectives or Session Offerings."""
    directory = Directory(ctx.institution)
    apply_table = partial(
        ilios.apply_export, order=sent.date_order, verify=verify, directory=directory
    )
    return await _import_with_instructors(
        ctx, sent, "ilios", ilios.read_export, apply_table, verify, directory
    )


@routes.post("/v1/imports/framework", ADMIN, largest_body=LARGEST_FORM)
async def import_framework(
    sent: TableForm,
    ctx: IdempotentContext,
    framework: Annotated[MappedFramework, Form()],
    edition: Annotated[Name, Form(description="Such as 2027-28. The same name corrects it.")],
) -> ImportReport:
    """Puts an edition in force for the school. The remarks name the mappings that it strands."""

    async def apply_table(work: Work, table: Table, changes: Changes) -> None:
        await lock_curriculum(work)
        await editions.apply_edition(work, table, changes, framework.value, edition)

    return await run_import(
        ctx, sent, "framework", editions.LAYOUT, apply_table, (framework, edition)
    )


@routes.get("/v1/exports/courses", ADMIN, json=False, openapi=CSV_REPLY)
async def export_courses(ctx: Context) -> Response:
    async with ctx.work() as work:
        return _csv("courses", courses.COLUMNS, await courses.course_rows(work))


@routes.get("/v1/exports/ilos", ADMIN, json=False, openapi=CSV_REPLY)
async def export_ilos(ctx: Context, course: UUID | None = None) -> Response:
    async with ctx.work() as work:
        plans = await current_plans(work, course)
    return _csv("ilos", ilos.COLUMNS, (row for plan in plans for row in ilos.ilo_rows(plan)))


@routes.get("/v1/exports/objectives", ADMIN, json=False, openapi=CSV_REPLY)
async def export_objectives(ctx: Context, course: UUID | None = None) -> Response:
    async with ctx.work() as work:
        plans = await current_plans(work, course)
    directory = await _instructors_of(ctx, plans)
    rows = (row for plan in plans for row in objectives.objective_rows(plan, directory))
    return _csv("objectives", objectives.COLUMNS, rows)


@routes.get("/v1/exports/sessions", ADMIN, json=False, openapi=CSV_REPLY)
async def export_sessions(ctx: Context, course: UUID | None = None) -> Response:
    async with ctx.work() as work:
        plans = await current_plans(work, course)
    directory = await _instructors_of(ctx, plans)
    rows = (row for plan in plans for row in schedule.session_rows(plan, directory))
    return _csv("sessions", schedule.COLUMNS, rows)


@routes.get("/v1/exports/framework", ADMIN, json=False, openapi=CSV_REPLY)
async def export_framework(ctx: Context, framework: MappedFramework) -> Response:
    async with ctx.work() as work:
        edition = (await frameworks_in_force(work))[framework]
    return _csv(framework.value, editions.COLUMNS, editions.entry_rows(edition))


async def _import_map(
    ctx: RequestContext,
    sent: UploadedTable,
    kind: str,
    layout: Layout | TableReader,
    course: UUID | None,
    verify: bool,
) -> ImportReport:
    directory = Directory(ctx.institution)
    apply_table = partial(
        objectives.apply_objectives,
        course=course,
        order=sent.date_order,
        verify=verify,
        directory=directory,
    )
    return await _import_with_instructors(
        ctx, sent, kind, layout, apply_table, (course, verify), directory
    )


async def _import_with_instructors(
    ctx: RequestContext,
    sent: UploadedTable,
    kind: str,
    layout: Layout | TableReader,
    apply_table: ApplyTableInTerms,
    options: object,
    directory: Directory,
) -> ImportReport:
    """Guests are added last, so that neither a dry run nor a refusal leaves a name behind."""

    async def prepare(table: Table) -> None:
        if INSTRUCTORS in table.headings:
            await directory.load(ctx)

    async def names(ctx: RequestContext, people: Collection[UUID]) -> dict[UUID, str]:
        named = (*directory.known, *directory.new_guests)
        return {key: directory.name_of(key) for key in named}

    guarded = _guarded(ctx, apply_table)
    report = await run_import(
        ctx, sent, kind, layout, guarded, options, names=names, prepare=prepare
    )
    if report.applied:
        try:
            await directory.save_guests(ctx)
        except Unavailable:
            return changed(report, remarks=[_GUESTS_UNSAVED, *report.remarks])
    return report


async def _instructors_of(ctx: RequestContext, plans: Sequence[Plan]) -> Directory:
    directory = Directory(ctx.institution)
    if any(session.instructors for plan in plans for session in plan.sessions.values()):
        await directory.load(ctx)
    return directory


def _guarded(ctx: RequestContext, apply_table: ApplyTableInTerms) -> ApplyTable:
    async def under_lock(work: Work, table: Table, changes: Changes) -> None:
        await lock_curriculum(work)
        await apply_table(work, table, changes, await past_terms(work, ctx.caller.zone))
        await flag_reversals(work, changes, (*_EDITED, "years"), (*_EDITED, MAPPINGS), [ILOS])

    return under_lock


def _csv(name: str, columns: Sequence[Column], rows: Iterable[Sequence[object]]) -> Response:
    return csv_reply(name, [column.heading for column in columns], rows)
