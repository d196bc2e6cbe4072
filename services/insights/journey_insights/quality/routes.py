from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Name
from journey_insights.quality import store
from journey_insights.quality.schemas import LintFinding, LintRule, Scan
from journey_runtime import Work
from journey_runtime.http import ADMIN, STAFF, Context, IdempotentContext, Page, Paging, Routes
from journey_school.courses import visible_courses

routes = Routes("data quality")


@routes.post("/v1/scans", ADMIN, status=202)
async def request_scan(ctx: IdempotentContext) -> Scan:
    """Runs the nightly scan now. While one is running, that one is the reply."""

    async def create(work: Work) -> Scan:
        await work.lock("scans")
        if running := await store.running_scan(work):
            return running
        await store.start_scan(work, key := ctx.new_id())
        await work.flush()
        return await store.get_scan(work, key)

    return await ctx.idempotent(None, create)


@routes.get("/v1/scans", ADMIN)
async def list_scans(ctx: Context, window: Paging) -> Page[Scan]:
    """Newest first."""
    async with ctx.work() as work:
        return window.page(await store.scans(work, window))


@routes.get("/v1/scans/{scan}", ADMIN)
async def get_scan(scan: UUID, ctx: Context) -> Scan:
    async with ctx.work() as work:
        return await store.get_scan(work, scan)


@routes.get("/v1/findings", STAFF)
async def list_findings(
    ctx: Context,
    window: Paging,
    rule: LintRule | None = None,
    course: UUID | None = None,
    q: Annotated[Name | None, Query(description="Text in the message.")] = None,
) -> Page[LintFinding]:
    """Those of the last scan, rule by rule."""
    courses = await visible_courses(ctx, course)
    async with ctx.work() as work:
        return window.page(await store.findings(work, window, courses, rule, q))
