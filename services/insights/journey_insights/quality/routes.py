from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Query
from pydantic import field_validator

from journey_contracts.base import Model, Name
from journey_insights.quality.rules import LintFinding, LintRule
from journey_insights.quality.scanning import ScanSchool, start_scan
from journey_runtime import Work, found
from journey_runtime.http import ADMIN, STAFF, Context, IdempotentContext, Page, Paging, Routes
from journey_runtime.jobs.status import job_failure_sql
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one
from journey_school.courses import visible_courses

routes = Routes("data quality")

_SCANS = f"""
    SELECT *, '/v1/scans/' || id AS status_url,
        CASE WHEN finished_at IS NOT NULL THEN 'done' WHEN problem IS NOT NULL THEN 'failed'
             ELSE 'running' END AS status
    FROM scans LEFT JOIN LATERAL (
        SELECT {job_failure_sql(ScanSchool, "scan", "scans.id")} AS problem
        WHERE finished_at IS NULL
    ) AS trouble ON true
"""


class Scan(Model):
    id: UUID
    status: Literal["running", "done", "failed"]
    status_url: str
    requested_at: datetime
    finished_at: datetime | None
    problem: str | None
    counts: dict[LintRule, int]
    """Its findings, by rule."""

    @field_validator("counts")
    @classmethod
    def _in_order(cls, counts: dict[LintRule, int]) -> dict[LintRule, int]:
        return {rule: counts[rule] for rule in LintRule if rule in counts}


async def _scan(work: Work, scan: UUID) -> Scan:
    return found(await fetch_one(work.db, Scan, f"{_SCANS} WHERE id = $1", scan), "scan")


@routes.post("/v1/scans", ADMIN, status=202)
async def request_scan(ctx: IdempotentContext) -> Scan:
    """Runs the nightly scan now. While one is running, that one is the reply."""

    async def create(work: Work) -> Scan:
        await work.lock("scans")
        query = f"{_SCANS} WHERE finished_at IS NULL AND problem IS NULL"
        if running := await fetch_one(work.db, Scan, query):
            return running
        await start_scan(work, key := ctx.new_id())
        await work.flush()
        return await _scan(work, key)

    return await ctx.idempotent(None, create)


@routes.get("/v1/scans", ADMIN)
async def list_scans(ctx: Context, window: Paging) -> Page[Scan]:
    """Newest first."""
    where = WhereClause()
    order = window.falling("requested_at", "scans", where)
    query = f"{_SCANS} WHERE {where} {order}"
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, Scan, query, *where.values))


@routes.get("/v1/scans/{scan}", ADMIN)
async def get_scan(scan: UUID, ctx: Context) -> Scan:
    async with ctx.work() as work:
        return await _scan(work, scan)


@routes.get("/v1/findings", STAFF)
async def list_findings(
    ctx: Context,
    window: Paging,
    rule: LintRule | None = None,
    course: UUID | None = None,
    q: Annotated[Name | None, Query(description="Text in the message.")] = None,
) -> Page[LintFinding]:
    """Those of the last scan, rule by rule."""
    where = WhereClause()
    where.among("course", await visible_courses(ctx, course))
    where.add("rule = ?", rule)
    where.add("strpos(lower(message), lower(?)) > 0", q)
    where.add("place > (SELECT place FROM findings WHERE id = ?)", window.after)
    query = f"SELECT * FROM findings WHERE {where} ORDER BY place LIMIT {window.limit:d}"
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, LintFinding, query, *where.values))
