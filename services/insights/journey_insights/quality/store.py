from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from journey_graph.connection import Graph
from journey_insights.quality.schemas import LintFinding, LintRule, Scan, ScanSchool
from journey_insights.sync_checks.store import is_waiting_sql
from journey_runtime import Work, found
from journey_runtime.http.paging import Window
from journey_runtime.jobs.store import job_failure_sql
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, fetch_one

_SCANS = f"""
    SELECT *, '/v1/scans/' || id AS status_url,
        CASE WHEN finished_at IS NOT NULL THEN 'done' WHEN problem IS NOT NULL THEN 'failed'
             ELSE 'running' END AS status
    FROM scans LEFT JOIN LATERAL (
        SELECT {job_failure_sql(ScanSchool, "scan", "scans.id")} AS problem
        WHERE finished_at IS NULL AND NOT {is_waiting_sql("scans.id")}
    ) AS trouble ON true
"""


async def add_school(work: Work) -> bool:
    """Whether it is new."""
    query = "INSERT INTO schools DEFAULT VALUES ON CONFLICT DO NOTHING RETURNING true"
    return bool(await work.db.fetchval(query))


async def start_scan(work: Work, key: UUID) -> None:
    await work.db.execute("INSERT INTO scans (id) VALUES ($1)", key)
    work.queue(ScanSchool(scan=key))


async def get_scan(work: Work, scan: UUID) -> Scan:
    return found(await fetch_one(work.db, Scan, f"{_SCANS} WHERE id = $1", scan), "scan")


async def running_scan(work: Work) -> Scan | None:
    return await fetch_one(work.db, Scan, f"{_SCANS} WHERE finished_at IS NULL AND problem IS NULL")


async def scans(work: Work, window: Window) -> list[Scan]:
    where = WhereClause()
    order = window.falling("requested_at", "scans", where)
    return await fetch_all(work.db, Scan, f"{_SCANS} WHERE {where} {order}", *where.values)


async def is_overtaken(work: Work, scan: UUID) -> bool:
    """Whether a later scan has finished first."""
    query = """
        SELECT true FROM scans WHERE finished_at IS NOT NULL
        AND requested_at > (SELECT requested_at FROM scans WHERE id = $1) LIMIT 1
    """
    return bool(await work.db.fetchval(query, scan))


async def finish_scan(work: Work, scan: UUID, counts: Mapping[LintRule, int]) -> None:
    query = "UPDATE scans SET finished_at = clock_timestamp(), counts = $2 WHERE id = $1"
    await work.db.execute(query, scan, counts)


async def replace_findings(work: Work, findings: Sequence[LintFinding]) -> list[LintFinding]:
    """Returns those that are new."""
    before = set(await fetch_column(work.db, "DELETE FROM findings RETURNING id"))
    await work.db.execute(
        """
        INSERT INTO findings (place, id, rule, course, subject, message, fix)
        SELECT place, id, rule, course, subject, message, fix
        FROM jsonb_populate_recordset(NULL::findings, $1)
        """,
        [{"place": place, **finding.model_dump()} for place, finding in enumerate(findings)],
    )
    return [finding for finding in findings if finding.id not in before]


async def findings(
    work: Work,
    window: Window,
    courses: Collection[UUID] | None,
    rule: LintRule | None,
    text: str | None,
) -> list[LintFinding]:
    where = WhereClause()
    where.among("course", courses)
    where.add("rule = ?", rule)
    where.add("strpos(lower(message), lower(?)) > 0", text)
    order = window.rising("place", "findings", where)
    query = f"SELECT * FROM findings WHERE {where} {order}"
    return await fetch_all(work.db, LintFinding, query, *where.values)


async def hetionet_triggers(graph: Graph, school: UUID) -> dict[str, int]:
    """How many Hetionet nodes each concept has brought in."""
    query = """
        MATCH (node:Node) USING INDEX node:Node(uid)
        WHERE node.uid STARTS WITH $prefix AND node.trigger <> 'full'
        RETURN node.trigger, count(*)
    """
    return dict(await graph.rows(query, prefix=f"{school}/ExternalEntity/"))
