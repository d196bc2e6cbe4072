"""Importing the school's spreadsheets, and the history of imports of every kind."""

import asyncio
from typing import get_args
from uuid import UUID

from fastapi import Response

from journey_contracts.courses import MappedFramework
from journey_contracts.imports import History
from journey_contracts.roles import Role
from journey_runtime import not_found
from journey_runtime.http import ADMIN, STAFF
from journey_web.api import Json
from journey_web.page_request import PageContext, redirect
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()

_TABS = "courses", "ilos", "roster", "objectives", "sessions", "framework"
_OF_FACULTY = "results", "items"


@pages.get("/imports", ADMIN)
async def show_first_import(ctx: PageContext) -> Response:
    return redirect(f"/imports/{_TABS[0]}")


@pages.get("/imports/ilios", ADMIN)
async def show_ilios_form(ctx: PageContext) -> Response:
    return await ctx.page("imports/ilios.html")


@pages.get("/imports/{kind}", ADMIN)
async def show_import_form(kind: str, ctx: PageContext) -> Response:
    if kind not in _TABS:
        raise not_found("import")
    return await ctx.page(
        "imports/new.html",
        kind=kind,
        terms=ctx.api.get("/v1/terms"),
        courses=ctx.api.names("/v1/courses", "code"),
        frameworks=[str(framework) for framework in MappedFramework],
    )


@pages.get("/import-history", STAFF)
async def list_imports(ctx: PageContext) -> Response:
    """Each service lists its own."""

    async def part(history: str) -> list[Json]:
        asking = ctx.api.all(f"/v1/import-history/{history}", **ctx.filters("course"))
        return [record | {"history": history} for record in await ctx.api.optional(asking) or ()]

    histories = get_args(History) if ctx.caller.role is Role.ADMIN else _OF_FACULTY
    parts = await asyncio.gather(*map(part, histories))
    kind = ctx.param("kind")
    records = [record for listed in parts for record in listed if kind in (None, record["kind"])]
    records.sort(key=lambda record: record["imported_at"], reverse=True)
    return await ctx.page(
        "imports/history.html", records=Paginator(ctx).of(records), courses=ctx.api.course_codes()
    )


@pages.get("/import-history/{history}/{import_id:uuid}", STAFF)
async def show_import(history: str, import_id: UUID, ctx: PageContext) -> Response:
    path = _path(history, import_id)
    return await ctx.page(
        "imports/import.html",
        at=path,
        record=ctx.api.get(f"/v1{path}"),
        changes=Paginator(ctx, size=50).paged(f"/v1{path}/changes"),
        courses=ctx.api.course_codes(),
    )


@pages.get("/import-history/{history}/{import_id:uuid}/undo", STAFF)
async def preview_undo(history: str, import_id: UUID, ctx: PageContext) -> Response:
    path = _path(history, import_id)
    steps = await Paginator(ctx, size=200).searched_by_api(f"/v1{path}/undo")
    return await ctx.page(
        "imports/undo.html",
        at=path,
        record=ctx.api.get(f"/v1{path}"),
        preview=steps.reply,
        steps=steps,
    )


def _path(history: str, import_id: UUID) -> str:
    if history not in get_args(History):
        raise not_found("import")
    return f"/import-history/{history}/{import_id}"
