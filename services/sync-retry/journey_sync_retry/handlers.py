from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from journey_contracts.common_events import (
    NotificationKind,
    NotificationRequested,
    Progress,
    ProgressReported,
    graph_stage,
)
from journey_contracts.graph import GraphEmptied, PatchesApplied, PatchRefused, SyncCheckRequested
from journey_contracts.roles import Role
from journey_runtime import Work
from journey_sync_retry.jobs import CheckSync, ResendAfterEmptying
from journey_sync_retry.store import SyncTable, seconds_ago, sync_tables


async def on_patches_applied(acknowledgements: list[PatchesApplied], work: Work) -> None:
    applied: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for acknowledgement in acknowledgements:
        versions = applied[acknowledgement.owner]
        for aggregate, version in acknowledgement.versions.items():
            versions[aggregate] = max(version, versions.get(aggregate, 0))
    for table in await sync_tables(work.db):
        if versions := applied[table.owner]:
            await table.mark_synced(work, versions)
            stage = graph_stage(table.owner)
            for subject in await table.end_watches(work, list(versions)):
                work.publish(ProgressReported(subject=subject, stage=stage, state=Progress.DONE))


async def on_patch_refused(refusal: PatchRefused, work: Work) -> None:
    reason = f"graph-writer refused it: {refusal.reason}"
    for table in await sync_tables(work.db):
        if table.owner == refusal.owner and await table.mark_refused(
            work, refusal.aggregate, refusal.version, reason
        ):
            await report_failure(work, table, [refusal.aggregate], reason)


async def on_sync_check_requested(request: SyncCheckRequested, work: Work) -> None:
    await work.queue_unless_waiting(CheckSync(check=request.check, compare=request.compare))


async def on_graph_emptied(event: GraphEmptied, work: Work) -> None:
    """The delay lets acknowledgements from before the emptying arrive first."""
    now = await seconds_ago(work.db)
    work.queue(ResendAfterEmptying(emptied_at=now), delay=timedelta(minutes=1))


async def report_failure(
    work: Work, table: SyncTable, aggregates: Sequence[str], reason: str
) -> None:
    """The watches stay, so that a late success still reports."""
    cause = f"A change did not reach the graph, because {reason}."
    for subject in await table.waiting_subjects(work, aggregates):
        work.publish(ProgressReported.failed(subject, graph_stage(table.owner), cause))
    failed = (await table.backlog(work)).failed
    work.publish(
        NotificationRequested(
            kind=NotificationKind.FAILED_SYNC,
            role=Role.ADMIN,
            title=f"Changes from {table.owner} did not reach the graph: {failed}",
            body=f"{cause} Data integrity shows what differs.",
            about=table.owner,
        )
    )
