"""The scan: each night and on demand, it lints, ranks concepts and keeps the heatmaps."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID, uuid4

from journey_contracts.base import PLATFORM
from journey_contracts.common_events import ActionAudited, NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_contracts.graph import OwnerSync
from journey_contracts.reviews import SAME_CONCEPT, OpenTask
from journey_contracts.roles import Role
from journey_graph.centrality import betweenness
from journey_insights.apart import run_apart
from journey_insights.compliance import evidence
from journey_insights.coverage import heatmap, trends
from journey_insights.coverage.tally import verified_pairs
from journey_insights.graph.memory import read_afresh
from journey_insights.graph.school_year import FRAME, read_school_year
from journey_insights.graph.scope import scope_of
from journey_insights.quality.rules import RULE_TITLES, LintFinding, LintRule, Observed, lint
from journey_runtime import Job, JobRun, Work
from journey_runtime.failures.retries import until_next
from journey_runtime.work import StartNight

# Below this many prerequisites, starting a process takes longer than the work.
_WORTH_A_PROCESS = 1000
# In seconds. It grows with the school.
_COMPARING = 1800
_TRIGGERS = """
    MATCH (node:Node) USING INDEX node:Node(uid)
    WHERE node.uid STARTS WITH $prefix AND node.trigger <> 'full'
    RETURN node.trigger, count(*)
"""


class ScanSchool(Job):
    scan: UUID


async def on_actions_audited(actions: list[ActionAudited], work: Work) -> None:
    """Any action shows that there is a school."""
    query = "INSERT INTO schools DEFAULT VALUES ON CONFLICT DO NOTHING RETURNING true"
    if work.institution != PLATFORM and await work.db.fetchval(query):
        await _schedule(work)


async def _schedule(work: Work) -> None:
    hour = work.deps.settings.scan_hour
    await work.queue_unless_waiting(StartNight(), delay=until_next(hour))


async def start_night(job: StartNight, run: JobRun) -> None:
    async with run.finish() as work:
        await _schedule(work)
        await start_scan(work, uuid4())


async def start_scan(work: Work, key: UUID) -> None:
    await work.db.execute("INSERT INTO scans (id) VALUES ($1)", key)
    work.queue(ScanSchool(scan=key))


async def scan_school(job: ScanSchool, run: JobRun) -> None:
    observed = await _observe(run)
    view, recovery = observed.view, run.deps.settings.recovery_days
    pairs = verified_pairs(view)
    is_large = len(pairs) > _WORTH_A_PROCESS
    bridges = await run_apart(betweenness, pairs) if is_large else betweenness(pairs)
    heatmaps = {}
    zone = await run.runtime.client.school_zone(run.institution)
    year = await read_school_year(run.runtime, run.institution, zone, view)
    for each in trends.tracked(year):
        seen, scope = scope_of(year, each)
        if scope.ended_at is None:
            heatmaps[each] = heatmap.heatmap_of(seen, scope, recovery)
        await asyncio.sleep(0)
    findings = await asyncio.to_thread(lint, observed)
    counts = Counter(each.rule for each in findings)
    async with run.finish() as work:
        await work.lock("scans")
        query = """
            SELECT true FROM scans WHERE finished_at IS NOT NULL
            AND requested_at > (SELECT requested_at FROM scans WHERE id = $1) LIMIT 1
        """
        if not await work.db.fetchval(query, job.scan):
            await _keep_findings(work, findings)
            await work.db.execute("DELETE FROM bridges")
            await work.db.execute(
                """
                INSERT INTO bridges (concept, betweenness)
                SELECT * FROM unnest($1::uuid[], $2::float8[])
                """,
                *(list(bridges), list(bridges.values())),
            )
            for each, drawn in heatmaps.items():
                await trends.keep_snapshot(work, each, drawn, datetime.now(zone).date())
        query = "UPDATE scans SET finished_at = clock_timestamp(), counts = $2 WHERE id = $1"
        await work.db.execute(query, job.scan, {rule: counts[rule] for rule in LintRule})


async def _observe(run: JobRun) -> Observed:
    runtime, school, ask = run.runtime, run.institution, run.runtime.client.ask
    path, query = "/internal/graph/sync", {"compare": "true"}
    sync = await ask(school, "sync-retry", path, list[OwnerSync], query=query, seconds=_COMPARING)
    tasks = await ask(
        school, "review", "/internal/tasks/open", list[OpenTask], query={"kind": SAME_CONCEPT}
    )
    view = await read_afresh(runtime, school, *FRAME, *heatmap.KINDS, *evidence.KINDS)
    triggers = await runtime.deps.graph.rows(_TRIGGERS, prefix=f"{school}/ExternalEntity/")
    is_importing = any(each.owner == "hetionet-importer" and each.pending for each in sync)
    return Observed(view, tasks, sync, {} if is_importing else dict(triggers))


async def _keep_findings(work: Work, findings: Sequence[LintFinding]) -> None:
    before = {row["id"] for row in await work.db.fetch("DELETE FROM findings RETURNING id")}
    await work.db.executemany(
        """
        INSERT INTO findings (place, id, rule, course, subject, message, fix)
        VALUES ($1, $2, $3, $4, $5, $6, $7)
        """,
        [
            (place, it.id, it.rule, it.course, it.subject, it.message, it.fix)
            for place, it in enumerate(findings)
        ],
    )
    if new := Counter(each.rule for each in findings if each.id not in before):
        named = (f"{RULE_TITLES[rule]}: {count:,}." for rule, count in new.items())
        work.publish(
            NotificationRequested(
                kind=NotificationKind.DATA_LINT,
                role=Role.ADMIN,
                title=f"The data check has {counted(new.total(), 'new finding')}",
                body="\n".join([*named, f"In all it has {len(findings):,}."]),
                link="/v1/findings",
                about="scan",
            )
        )
