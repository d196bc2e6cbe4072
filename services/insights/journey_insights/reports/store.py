from collections.abc import Collection, Mapping
from uuid import UUID

from journey_contracts.base import Model
from journey_insights.reports.schemas import Issue, IssueReport, NewReport, Report
from journey_insights.sync_checks.store import is_waiting_sql
from journey_insights.topics.store import is_searching_sql
from journey_runtime import Work, found
from journey_runtime.http.paging import Window
from journey_runtime.jobs.store import job_failure_sql
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one

_REPORTS = f"""
    SELECT *, '/v1/reports/' || id AS status_url,
        CASE WHEN issue IS NOT NULL THEN 'issued' WHEN problem IS NOT NULL THEN 'failed'
             ELSE 'preparing' END AS status
    FROM reports LEFT JOIN LATERAL (
        SELECT {job_failure_sql(IssueReport, "report", "reports.id")} AS problem
        WHERE issue IS NULL AND NOT {is_waiting_sql("reports.id")}
          AND NOT {is_searching_sql("reports.id")}
    ) AS trouble ON true
"""


class ReportOrder(Model):
    id: UUID
    request: NewReport
    courses: list[UUID] | None
    """It is of these alone, and only those who may see them all may read it."""
    requested_by: UUID


async def add(work: Work, key: UUID, request: NewReport, courses: list[str] | None) -> None:
    query = "INSERT INTO reports (id, request, courses, requested_by) VALUES ($1, $2, $3, $4)"
    await work.db.execute(query, key, request, courses, UUID(work.actor))


async def get_order(work: Work, key: UUID) -> ReportOrder:
    query = "SELECT * FROM reports WHERE id = $1"
    return found(await fetch_one(work.db, ReportOrder, query, key), "report")


async def get(work: Work, key: UUID, visible: Collection[UUID] | None) -> Report:
    query = f"{_REPORTS} WHERE id = $1 AND ($2::uuid[] IS NULL OR courses <@ $2)"
    return found(await fetch_one(work.db, Report, query, key, visible), "report")


async def reports(work: Work, window: Window, visible: Collection[UUID] | None) -> list[Report]:
    where = WhereClause()
    where.add("courses <@ ?", visible)
    order = window.falling("requested_at", "reports", where)
    return await fetch_all(work.db, Report, f"{_REPORTS} WHERE {where} {order}", *where.values)


async def save_issue(work: Work, key: UUID, issue: Issue, files: Mapping[str, bytes]) -> None:
    await work.db.execute("UPDATE reports SET issue = $2 WHERE id = $1", key, issue)
    query = "INSERT INTO report_files (report, format, content) VALUES ($1, $2, $3)"
    await work.db.executemany(query, [(key, *file) for file in files.items()])


async def file_content(work: Work, key: UUID, file_format: str) -> bytes:
    query = "SELECT content FROM report_files WHERE report = $1 AND format = $2"
    return bytes(await work.db.fetchval(query, key, file_format))
