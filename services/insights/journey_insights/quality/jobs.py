"""The scan: each night and on demand, it lints, ranks concepts and keeps the heatmaps."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from uuid import uuid4

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_contracts.graph import OwnerSync
from journey_contracts.reviews import MergeTaskChanged
from journey_contracts.roles import Role
from journey_graph.centrality import betweenness
from journey_insights.compliance import evidence
from journey_insights.coverage import heatmap, trends
from journey_insights.coverage.store import save_betweenness
from journey_insights.coverage.tally import verified_pairs
from journey_insights.deps import Deps
from journey_insights.graph.school_year import STRUCTURE, read_school_year
from journey_insights.graph.scope import scope_of
from journey_insights.quality import store
from journey_insights.quality.rules import RULE_TITLES, LintInputs, lint
from journey_insights.quality.schemas import LintFinding, LintRule, ScanSchool
from journey_insights.subprocess_runner import run_in_subprocess
from journey_insights.sync_checks import store as sync_checks
from journey_runtime import JobRun, Work
from journey_runtime.failures.retries import until_next
from journey_runtime.read_models import latest_of_all
from journey_runtime.work import StartNight
from journey_school.institutions import school_zone

# Below this many prerequisites, starting a process takes longer than the work.
_WORTH_A_PROCESS = 1000


async def schedule_night(work: Work[Deps]) -> None:
    await work.queue_unless_waiting(StartNight(), delay=until_next(work.deps.settings.scan_hour))


async def start_night(job: StartNight, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        await schedule_night(work)
        await store.start_scan(work, uuid4())


async def scan_school(job: ScanSchool, run: JobRun[Deps]) -> None:
    if not (sync := await sync_checks.answer_or_request(run, job.scan, is_scan=True)):
        return
    inputs = await _read_inputs(run, sync.owners)
    pairs = verified_pairs(inputs.view)
    is_large = len(pairs) > _WORTH_A_PROCESS
    scores = await run_in_subprocess(betweenness, pairs) if is_large else betweenness(pairs)
    heatmaps = {}
    zone = await school_zone(run)
    year = await read_school_year(run, zone, inputs.view)
    for filters in trends.tracked(year):
        view, scope = scope_of(year, filters)
        if scope.ended_at is None:
            heatmaps[filters] = heatmap.heatmap_of(view, scope, run.deps.settings.recovery_days)
        await asyncio.sleep(0)
    findings = await asyncio.to_thread(lint, inputs)
    counts = Counter(finding.rule for finding in findings)
    async with run.finish() as work:
        await work.lock("scans")
        if not await store.is_overtaken(work, job.scan):
            if new := await store.replace_findings(work, findings):
                work.publish(_findings_notice(new, len(findings)))
            await save_betweenness(work, scores)
            for filters, snapshot in heatmaps.items():
                await trends.keep_snapshot(work, filters, snapshot, datetime.now(zone).date())
        await store.finish_scan(work, job.scan, {rule: counts[rule] for rule in LintRule})
        await sync_checks.forget(work, job.scan)


async def _read_inputs(run: JobRun[Deps], sync: Sequence[OwnerSync]) -> LintInputs:
    await run.catch_up(MergeTaskChanged)
    async with run.work() as work:
        tasks = [task for task in await latest_of_all(work, MergeTaskChanged) if task.is_open]
    kinds = *STRUCTURE, *heatmap.KINDS, *evidence.KINDS
    view = await run.deps.schools.read_afresh(run.institution, *kinds)
    triggers = await store.hetionet_triggers(run.deps.graph, run.institution)
    is_importing = any(state.owner == "hetionet-importer" and state.pending for state in sync)
    return LintInputs(view, tasks, sync, {} if is_importing else triggers)


def _findings_notice(new: Sequence[LintFinding], total: int) -> NotificationRequested:
    counts = Counter(finding.rule for finding in new)
    lines = (f"{RULE_TITLES[rule]}: {count:,}." for rule, count in counts.items())
    return NotificationRequested(
        kind=NotificationKind.DATA_LINT,
        role=Role.ADMIN,
        title=f"The data check has {counted(len(new), 'new finding')}",
        body="\n".join([*lines, f"In all it has {total:,}."]),
        link="/v1/findings",
        about="scan",
    )
