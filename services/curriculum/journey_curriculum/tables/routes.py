from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import Annotated
from uuid import UUID

from fastapi import Form, Response

from journey_contracts.base import Name
from journey_contracts.courses import MappedFramework
from journey_curriculum.frameworks.editions import frameworks_in_force
from journey_curriculum.storage import lock_curriculum
from journey_curriculum.tables import courses, editions, ilos, objective_map
from journey_curriculum.tables.ended_terms import EndedTerms, ended_terms
from journey_curriculum.tables.plan_changes import ILOS, MAPPINGS, OBJECTIVES, SESSIONS
from journey_curriculum.tables.undo_courses import undo_courses, with_people
from journey_curriculum.tables.undo_editions import undo_edition
from journey_curriculum.tables.undo_plans import assessed_otherwise, undo_plans
from journey_curriculum.tables.workspace import current_plans
from journey_files.imports.changes import Changes
from journey_files.imports.reversals import flag_reversals
from journey_files.imports.routes import history_routes
from journey_files.imports.schemas import ImportReport
from journey_files.imports.table_import import LARGEST_FORM, TableForm, run_import
from journey_files.imports.undo import ImportKind
from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_files.spreadsheets.tables import Column, Table
from journey_runtime import Work
from journey_runtime.http import ADMIN, Context, IdempotentContext, RequestContext

routes = history_routes(
    "curriculum",
    [
        ImportKind("courses", lock_curriculum, undo_courses, ask_peers=with_people),
        ImportKind("ilos", lock_curriculum, undo_plans),
        ImportKind("objectives", lock_curriculum, undo_plans, ask_peers=assessed_otherwise),
        ImportKind("framework", lock_curriculum, undo_edition),
    ],
)

_EDITED = "courses", "terms", ILOS, SESSIONS, OBJECTIVES

Take = Callable[[Work, Table, Changes], Awaitable[None]]
TakeInTerms = Callable[[Work, Table, Changes, EndedTerms], Awaitable[None]]
OfCourse = Annotated[UUID | None, Form(description="For a table that names no course.")]


@routes.post("/v1/imports/courses", ADMIN, largest_body=LARGEST_FORM)
async def import_courses(sent: TableForm, ctx: IdempotentContext) -> ImportReport:
    """Courses, with the hierarchy above them, their terms and their sections."""
    take = _guarded(ctx, partial(courses.take_courses, order=sent.date_order))
    return await run_import(ctx, sent, "courses", courses.LAYOUT, take)


@routes.post("/v1/imports/ilos", ADMIN, largest_body=LARGEST_FORM)
async def import_ilos(
    sent: TableForm, ctx: IdempotentContext, course: OfCourse = None
) -> ImportReport:
    """You accept the mappings to frameworks that the table lists."""
    take = _guarded(ctx, partial(ilos.take_ilos, course=course))
    return await run_import(ctx, sent, "ilos", ilos.LAYOUT, take, course)


@routes.post("/v1/imports/objectives", ADMIN, largest_body=LARGEST_FORM)
async def import_objectives(
    sent: TableForm,
    ctx: IdempotentContext,
    course: OfCourse = None,
    verify: Annotated[bool, Form(description="Verifies its mappings in your name.")] = False,
) -> ImportReport:
    """Sessions, their objectives, and the ILOs that those fulfill."""
    take = partial(objective_map.take_map, course=course, order=sent.date_order, verify=verify)
    options = course, verify
    return await run_import(
        ctx, sent, "objectives", objective_map.LAYOUT, _guarded(ctx, take), options
    )


@routes.post("/v1/imports/framework", ADMIN, largest_body=LARGEST_FORM)
async def import_framework(
    sent: TableForm,
    ctx: IdempotentContext,
    framework: Annotated[MappedFramework, Form()],
    edition: Annotated[Name, Form(description="Such as 2027-28. The same name corrects it.")],
) -> ImportReport:
    """Puts an edition in force for the school. The remarks name the mappings that it strands."""

    async def take(work: Work, table: Table, changes: Changes) -> None:
        await lock_curriculum(work)
        await editions.take_edition(work, table, changes, framework.value, edition)

    return await run_import(ctx, sent, "framework", editions.LAYOUT, take, (framework, edition))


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
    rows = (row for plan in plans for row in objective_map.map_rows(plan))
    return _csv("objectives", objective_map.COLUMNS, rows)


@routes.get("/v1/exports/framework", ADMIN, json=False, openapi=CSV_REPLY)
async def export_framework(ctx: Context, framework: MappedFramework) -> Response:
    async with ctx.work() as work:
        edition = (await frameworks_in_force(work))[framework]
    return _csv(framework.value, editions.COLUMNS, editions.entry_rows(edition))


def _guarded(ctx: RequestContext, take: TakeInTerms) -> Take:
    async def under_lock(work: Work, table: Table, changes: Changes) -> None:
        await lock_curriculum(work)
        await take(work, table, changes, await ended_terms(work, ctx.caller.zone))
        await flag_reversals(work, changes, (*_EDITED, "years"), (*_EDITED, MAPPINGS), [ILOS])

    return under_lock


def _csv(name: str, columns: Sequence[Column], rows: Iterable[Sequence[object]]) -> Response:
    return csv_reply(name, [column.heading for column in columns], rows)
