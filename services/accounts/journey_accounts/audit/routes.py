"""Searching and exporting the audit log."""

from collections.abc import AsyncIterator
from datetime import UTC, date, datetime, time
from typing import Annotated
from uuid import UUID
from zoneinfo import ZoneInfo

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse
from pydantic import AwareDatetime

from journey_accounts.audit import store
from journey_accounts.audit.schemas import AuditEntry, AuditFilter
from journey_accounts.rules import ANY_ADMIN
from journey_contracts.base import Name
from journey_files.spreadsheets.csv_export import csv_file, csv_rows
from journey_files.spreadsheets.downloads import CSV, CSV_REPLY, attachment
from journey_runtime import Problem
from journey_runtime.http import Context, Page, Paging, RequestContext, Routes, Window

routes = Routes("audit and spending")
_EXPORTED_AT_ONCE = 5000
_COLUMNS = {
    "Time": "at",
    "Actor": "actor",
    "Actor name": "actor_name",
    "Action": "action",
    "Target": "target",
    "Target name": "target_name",
    "Course": "course",
    "Detail": "detail",
    "Who": "who",
    "Did": "did",
    "About": "about",
    "Note": "note",
    "Course code": "course_code",
}
Day = Annotated[date | None, Query(description="In the school's time zone. The day is included.")]


async def _filters(
    ctx: Context,
    actor: Name | None = None,
    action: Annotated[Name | None, Query(description="Its beginning, such as `role.`")] = None,
    target: UUID | None = None,
    course: UUID | None = None,
    since: AwareDatetime | None = None,
    before: AwareDatetime | None = None,
    first_day: Day = None,
    last_day: Day = None,
    q: Annotated[Name | None, Query(description="Any of an entry's words.")] = None,
) -> AuditFilter:
    zone = ctx.caller.zone
    try:
        starts = _in_utc(since, _on(first_day, time.min, zone))
        ends = _in_utc(before, _on(last_day, time.max, zone))
    except OverflowError:
        raise Problem(422, "invalid-request", "Give times in the years 1 to 9999.") from None
    since = max(starts, default=None)
    before = min(ends, default=None)
    return AuditFilter(actor, action, target, course, since, before, text=q)


def _on(day: date | None, at: time, zone: ZoneInfo) -> datetime | None:
    return datetime.combine(day, at, zone) if day else None


def _in_utc(*moments: datetime | None) -> list[datetime]:
    return [moment.astimezone(UTC) for moment in moments if moment]


Filters = Annotated[AuditFilter, Depends(_filters)]


@routes.get("/v1/audit", ANY_ADMIN)
async def search_audit_log(ctx: Context, filters: Filters, window: Paging) -> Page[AuditEntry]:
    """Decisions and changes of rights, newest first."""
    return await _page(ctx, filters, window)


@routes.get("/v1/exports/audit", ANY_ADMIN, json=False, openapi=CSV_REPLY)
async def export_audit_log(ctx: Context, filters: Filters) -> StreamingResponse:
    # Before the reply begins, while a failure can still be told.
    first = await _page(ctx, filters, Window(None, _EXPORTED_AT_ONCE))

    async def pieces(page: Page[AuditEntry]) -> AsyncIterator[bytes]:
        yield csv_file(list(_COLUMNS))
        while True:
            yield csv_rows(
                [getattr(entry, field) for field in _COLUMNS.values()] for entry in page.items
            )
            if page.next is None:
                return
            page = await _page(ctx, filters, Window(page.next, _EXPORTED_AT_ONCE))

    return StreamingResponse(pieces(first), media_type=CSV, headers=attachment("audit"))


async def _page(ctx: RequestContext, filters: AuditFilter, window: Window) -> Page[AuditEntry]:
    async with ctx.work() as work:
        return window.page(await store.entries(work, filters, window))
