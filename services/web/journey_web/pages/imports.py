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
from journey_web.listing import Lists
from journey_web.visits import Pages, Visit, go_to

pages = Pages()

_TABS = "courses", "ilos", "roster", "objectives", "framework"
_OF_FACULTY = "results", "items"


@pages.get("/imports", ADMIN)
async def show_first_import(visit: Visit) -> Response:
    return go_to(f"/imports/{_TABS[0]}")


@pages.get("/imports/{kind}", ADMIN)
async def show_import_form(kind: str, visit: Visit) -> Response:
    if kind not in _TABS:
        raise not_found("import")
    return await visit.page(
        "imports/new.html",
        kind=kind,
        terms=visit.api.get("/v1/terms"),
        courses=visit.api.course_codes(),
        frameworks=[str(framework) for framework in MappedFramework],
    )


@pages.get("/import-history", STAFF)
async def list_imports(visit: Visit) -> Response:
    """Each service lists its own."""

    async def part(history: str) -> list[Json]:
        asking = visit.api.all(f"/v1/import-history/{history}", **visit.filters("course"))
        return [record | {"history": history} for record in await visit.api.if_there(asking) or ()]

    histories = get_args(History) if visit.caller.role is Role.ADMIN else _OF_FACULTY
    parts = await asyncio.gather(*map(part, histories))
    kind = visit.asked("kind")
    records = [record for listed in parts for record in listed if kind in (None, record["kind"])]
    records.sort(key=lambda record: record["imported_at"], reverse=True)
    return await visit.page(
        "imports/history.html", records=Lists(visit).of(records), courses=visit.api.course_codes()
    )


@pages.get("/import-history/{history}/{import_id:uuid}", STAFF)
async def show_import(history: str, import_id: UUID, visit: Visit) -> Response:
    path = _path(history, import_id)
    return await visit.page(
        "imports/import.html",
        at=path,
        record=visit.api.get(f"/v1{path}"),
        changes=Lists(visit, size=50).paged(f"/v1{path}/changes"),
        courses=visit.api.course_codes(),
    )


@pages.get("/import-history/{history}/{import_id:uuid}/undo", STAFF)
async def preview_undo(history: str, import_id: UUID, visit: Visit) -> Response:
    path = _path(history, import_id)
    steps = await Lists(visit, size=200).searched_by_api(f"/v1{path}/undo")
    return await visit.page(
        "imports/undo.html",
        at=path,
        record=visit.api.get(f"/v1{path}"),
        preview=steps.reply,
        steps=steps,
    )


def _path(history: str, import_id: UUID) -> str:
    if history not in get_args(History):
        raise not_found("import")
    return f"/import-history/{history}/{import_id}"
