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
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call, RouteCall
from journey_runtime.http.paging import Page, Paging, Window
from journey_runtime.http.problems import Problem
from journey_runtime.http.routes import Routes

routes = Routes("audit and spending")

_EXPORTED_AT_ONCE = 5000
_HEADER = "Time", "Actor", "Actor name", "Action", "Target", "Target name", "Course", "Detail"
_SEARCH = """
    SELECT log.*, actors.name AS actor_name, targets.name AS target_name
    FROM audit_log AS log
    LEFT JOIN people AS actors ON actors.id::text = actor
    LEFT JOIN people AS targets ON targets.id = target
    WHERE ($1::text IS NULL OR actor = $1) AND ($2::text IS NULL OR action ^@ $2)
      AND ($3::uuid IS NULL OR target = $3) AND ($4::uuid IS NULL OR course = $4)
      AND at >= coalesce($5::timestamptz, '-infinity')
      AND at < coalesce($6::timestamptz, 'infinity')
      AND ($7::text IS NULL OR strpos(
          lower(concat_ws(' ', action, detail, actors.name, targets.name)), lower($7)) > 0)
      AND at <= coalesce((SELECT at FROM audit_log WHERE id = $8), 'infinity')
      AND ($8::uuid IS NULL OR (at, log.id) < (SELECT at, id FROM audit_log WHERE id = $8))
    ORDER BY at DESC, log.id DESC LIMIT $9
"""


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
    async with call.work() as work:
        rows = await fetch_all(work.db, AuditEntry, _SEARCH, *filters, window.after, window.limit)
    return window.page(rows)
