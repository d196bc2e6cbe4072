from datetime import datetime
from typing import Literal
from uuid import UUID

from fastapi import Response

from journey_contracts.base import Model
from journey_contracts.common_events import ActionAudited
from journey_insights.compliance.colours import editions_of
from journey_insights.compliance.routes import read_alignment
from journey_insights.graph.scope import read_scope
from journey_insights.reports.facts import Issue, NewReport, require_standards
from journey_insights.reports.issuing import IssueReport
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    STAFF,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
    file_reply,
)
from journey_runtime.jobs.status import job_failure_sql
from journey_runtime.postgres import WhereClause, fetch_all

routes = Routes("reports")

_MEDIA_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "csv": "text/csv",
}
_REPORTS = f"""
    SELECT *, '/v1/reports/' || id AS status_url,
        CASE WHEN issue IS NOT NULL THEN 'issued' WHEN problem IS NOT NULL THEN 'failed'
             ELSE 'preparing' END AS status
    FROM reports LEFT JOIN LATERAL (
        SELECT {job_failure_sql(IssueReport, "report", "reports.id")} AS problem WHERE issue IS NULL
    ) AS trouble ON true
"""


class Report(Model):
    id: UUID
    status: Literal["preparing", "issued", "failed"]
    status_url: str
    """Its files are below this, at /files/pdf, /files/docx and /files/csv."""
    request: NewReport
    requested_by: UUID
    requested_at: datetime
    problem: str | None
    issue: Issue | None


async def _visible(
    work: Work, ctx: RequestContext, where: WhereClause, order: str = ""
) -> list[Report]:
    where.add("courses <@ ?", ctx.caller.visible_courses)
    return await fetch_all(work.db, Report, f"{_REPORTS} WHERE {where} {order}", *where.values)


async def _report(work: Work, ctx: RequestContext, report: UUID) -> Report:
    where = WhereClause()
    where.add("id = ?", report)
    return found(next(iter(await _visible(work, ctx, where)), None), "report")


@routes.post("/v1/reports", STAFF, status=202)
async def request_report(body: NewReport, ctx: IdempotentContext) -> Report:
    """Of a program, a course or all your courses. Once issued, it never changes."""
    _, scope = await read_scope(ctx, body)
    if not scope.courses:
        raise Problem(409, "no-courses", "No course of yours is taught there in that school year.")
    for framework in body.frameworks if body.edition else ():
        _, _, aligned = await read_alignment(ctx, framework, body, None)
        if body.edition not in aligned.editions:
            known = " or ".join(f"“{edition}”" for edition in aligned.editions)
            detail = f"There is no edition “{body.edition}” for these courses. Give {known}."
            raise Problem(422, "invalid-request", detail)
    if body.standards:
        editions = await editions_of(ctx.runtime, ctx.caller.institution, body.frameworks[0], scope)
        require_standards(body.standards, editions)
    is_limited = body.course is not None or ctx.caller.visible_courses is not None

    async def create(work: Work) -> Report:
        key = ctx.new_id()
        await work.db.execute(
            "INSERT INTO reports (id, request, courses, requested_by) VALUES ($1, $2, $3, $4)",
            *(key, body, list(scope.courses) if is_limited else None, UUID(work.actor)),
        )
        work.queue(IssueReport(report=key))
        work.publish(
            ActionAudited(
                action="report.requested", target=key, target_name=body.title, course=body.course
            )
        )
        await work.flush()
        return await _report(work, ctx, key)

    return await ctx.idempotent(body, create)


@routes.get("/v1/reports", STAFF)
async def list_reports(ctx: Context, window: Paging) -> Page[Report]:
    """Newest first. Faculty see those that are of their own courses alone."""
    where = WhereClause()
    order = window.falling("requested_at", "reports", where)
    async with ctx.work() as work:
        return window.page(await _visible(work, ctx, where, order))


@routes.get("/v1/reports/{report}", STAFF)
async def get_report(report: UUID, ctx: Context) -> Report:
    async with ctx.work() as work:
        return await _report(work, ctx, report)


@routes.get(
    "/v1/reports/{report}/files/{format}",
    STAFF,
    json=False,
    openapi=file_reply(*_MEDIA_TYPES.values()),
)
async def get_report_file(
    report: UUID, format: Literal["pdf", "docx", "csv"], ctx: Context
) -> Response:
    async with ctx.work() as work:
        held = await _report(work, ctx, report)
        if held.issue is None:
            raise Problem(409, "not-issued", held.problem or "It is still being prepared.")
        query = "SELECT content FROM report_files WHERE report = $1 AND format = $2"
        content = await work.db.fetchval(query, report, format)
    issued = held.issue.issued_at.astimezone(ctx.caller.zone)
    name = f"coverage-{issued:%Y-%m-%d}-{report.hex[:8]}.{format}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=_MEDIA_TYPES[format], headers=headers)
