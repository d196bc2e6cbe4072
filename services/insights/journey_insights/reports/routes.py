from typing import Literal
from uuid import UUID

from fastapi import Response
from more_itertools import unique_everseen

from journey_insights.compliance.colours import editions_of
from journey_insights.compliance.routes import read_alignment
from journey_insights.deps import Deps
from journey_insights.graph.scope import read_scope
from journey_insights.reports import store
from journey_insights.reports.facts import require_standards
from journey_insights.reports.schemas import IssueReport, NewReport, Report
from journey_insights.topics.store import request_searches
from journey_runtime import Problem, Work
from journey_runtime.http import STAFF, Context, IdempotentContext, Page, Paging, Routes, file_reply

routes = Routes("reports")

_MEDIA_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "csv": "text/csv",
}
_FILE_REPLY = file_reply(*_MEDIA_TYPES.values())


@routes.post("/v1/reports", STAFF, status=202)
async def request_report(body: NewReport, ctx: IdempotentContext[Deps]) -> Report:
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
        editions = await editions_of(ctx, body.frameworks[0], scope)
        require_standards(body.standards, editions)
    is_limited = body.course is not None or ctx.caller.visible_courses is not None

    async def create(work: Work) -> Report:
        key = ctx.new_id()
        await store.add(work, key, body, list(scope.courses) if is_limited else None)
        if topics := list(unique_everseen(body.topics, str.casefold)):
            # The last answer queues the job.
            await request_searches(work, key, topics, scope.courses)
        else:
            work.queue(IssueReport(report=key))
        work.audit("report.requested", key, body.title, course=body.course)
        await work.flush()
        return await store.get(work, key, ctx.caller.visible_courses)

    return await ctx.idempotent(body, create)


@routes.get("/v1/reports", STAFF)
async def list_reports(ctx: Context, window: Paging) -> Page[Report]:
    """Newest first. Faculty see those that are of their own courses alone."""
    async with ctx.work() as work:
        return window.page(await store.reports(work, window, ctx.caller.visible_courses))


@routes.get("/v1/reports/{report}", STAFF)
async def get_report(report: UUID, ctx: Context) -> Report:
    async with ctx.work() as work:
        return await store.get(work, report, ctx.caller.visible_courses)


@routes.get("/v1/reports/{report}/files/{format}", STAFF, json=False, openapi=_FILE_REPLY)
async def get_report_file(
    report: UUID, format: Literal["pdf", "docx", "csv", "hours", "topics"], ctx: Context
) -> Response:
    """`csv` has the evidence for each entry. `hours` and `topics` are CSV files of those parts."""
    async with ctx.work() as work:
        stored = await store.get(work, report, ctx.caller.visible_courses)
        if stored.issue is None:
            raise Problem(409, "not-issued", stored.problem or "It is still being prepared.")
        if format == "hours" and not stored.issue.has_hours:
            raise Problem(404, "not-found", "This report is older than hours. Issue a new one.")
        if format == "topics" and not stored.request.topics:
            raise Problem(404, "not-found", "This report has no topics. Issue one that lists some.")
        content = await store.file_content(work, report, format)
    issued = stored.issue.issued_at.astimezone(ctx.caller.zone)
    subject, extension = ("coverage", format) if format in _MEDIA_TYPES else (format, "csv")
    name = f"{subject}-{issued:%Y-%m-%d}-{report.hex[:8]}.{extension}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=_MEDIA_TYPES[extension], headers=headers)
