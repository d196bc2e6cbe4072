"""Searching and exporting the audit log."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse
from pydantic import AwareDatetime

from journey_accounts.rules import ANY_ADMIN
from journey_contracts.base import Model, Name
from journey_files.exchange import CSV, CSV_REPLY, attachment
from journey_files.writing import csv_file, csv_rows
from journey_runtime.conditions import Conditions
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call, RouteCall
from journey_runtime.http.paging import Page, Paging, Window
from journey_runtime.http.problems import Problem
from journey_runtime.http.routes import Routes

routes = Routes("audit and spending")

_EXPORTED_AT_ONCE = 5000
_HEADER = "Time", "Actor", "Actor name", "Action", "Target", "Target name", "Course", "Detail"
_SEARCH = """
    SELECT * FROM audit_log, LATERAL (
        SELECT (SELECT name FROM people
                WHERE id = (SELECT CASE WHEN actor ~ '^[0-9a-f-]{36}$' THEN actor::uuid END)
               ) AS actor_name,
               (SELECT name FROM people WHERE id = target) AS target_name
    ) AS names
"""
# In the order of the filters.
_CONDITIONS = (
    *("actor = ?", "action ^@ ?", "target = ?", "course = ?", "at >= ?", "at < ?"),
    "strpos(lower(concat_ws(' ', action, detail, actor_name, target_name)), lower(?)) > 0",
)


class AuditEntry(Model):
    id: UUID
    at: datetime
    actor: str
    actor_name: str | None
    action: str
    target: UUID
    target_name: str | None
    """Where the target is a person."""
    course: UUID | None
    detail: str | None


async def _filters(
    actor: Name | None = None,
    action: Annotated[Name | None, Query(description="Its beginning, such as `role.`")] = None,
    target: UUID | None = None,
    course: UUID | None = None,
    since: AwareDatetime | None = None,
    before: AwareDatetime | None = None,
    q: Annotated[Name | None, Query(description="Part of a detail, action or name.")] = None,
) -> tuple[object, ...]:
    try:
        times = [each and each.astimezone(UTC) for each in (since, before)]
    except OverflowError:
        raise Problem(422, "invalid-request", "Give times in the years 1 to 9999.") from None
    return actor, action, target, course, *times, q


Filters = Annotated[tuple[object, ...], Depends(_filters)]


@routes.get("/v1/audit", ANY_ADMIN)
async def search_audit_log(call: Call, filters: Filters, window: Paging) -> Page[AuditEntry]:
    """Decisions and changes of rights, newest first."""
    return await _page(call, filters, window)


@routes.get("/v1/exports/audit", ANY_ADMIN, json=False, openapi=CSV_REPLY)
async def export_audit_log(call: Call, filters: Filters) -> StreamingResponse:
    # Before the reply begins, while a failure can still be told.
    first = await _page(call, filters, Window(None, _EXPORTED_AT_ONCE))

    async def pieces(page: Page[AuditEntry]) -> AsyncIterator[bytes]:
        yield csv_file(_HEADER)
        while True:
            yield csv_rows([*entry.model_dump(exclude={"id"}).values()] for entry in page.items)
            if page.next is None:
                return
            page = await _page(call, filters, Window(page.next, _EXPORTED_AT_ONCE))

    return StreamingResponse(pieces(first), media_type=CSV, headers=attachment("audit"))


async def _page(call: RouteCall, filters: tuple[object, ...], window: Window) -> Page[AuditEntry]:
    where = Conditions()
    for condition, value in zip(_CONDITIONS, filters, strict=True):
        where.add(condition, value)
    order = window.falling("at", "audit_log", where)
    query = f"{_SEARCH} WHERE {where} {order}"
    async with call.work() as work:
        return window.page(await fetch_all(work.db, AuditEntry, query, *where.values))
