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
from journey_contracts.graph import PatchesApplied, PatchRefused
from journey_contracts.roles import Role
from journey_runtime import Work
from journey_sync_retry.store import Ledger, installed_owners


async def on_patches_applied(acknowledgements: list[PatchesApplied], work: Work) -> None:
    applied: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for each in acknowledgements:
        versions = applied[each.owner]
        for aggregate, version in each.versions.items():
            versions[aggregate] = max(version, versions.get(aggregate, 0))
    for ledger in await installed_owners(work.db):
        if versions := applied[ledger.owner]:
            await ledger.mark_synced(work, versions)
            stage = graph_stage(ledger.owner)
            for subject in await ledger.end_watches(work, list(versions)):
                work.publish(ProgressReported(subject=subject, stage=stage, state=Progress.DONE))


async def on_patch_refused(refusal: PatchRefused, work: Work) -> None:
    reason = f"graph-writer refused it: {refusal.reason}"
    for ledger in await installed_owners(work.db):
        if ledger.owner == refusal.owner and await ledger.mark_refused(
            work, refusal.aggregate, refusal.version, reason
        ):
            await tell_of_failure(work, ledger, [refusal.aggregate], reason)


async def tell_of_failure(
    work: Work, ledger: Ledger, aggregates: Sequence[str], reason: str
) -> None:
    """The watches stay, so that a late success still reports."""
    cause = f"A change did not reach the graph, because {reason}."
    for subject in await ledger.watchers(work, aggregates):
        work.publish(ProgressReported.failed(subject, graph_stage(ledger.owner), cause))
    failed = (await ledger.backlog(work, timedelta())).failed
    work.publish(
        NotificationRequested(
            kind=NotificationKind.FAILED_SYNC,
            role=Role.ADMIN,
            title=f"Changes from {ledger.owner} did not reach the graph: {failed}",
            body=f"{cause} Data integrity shows what differs.",
            about=ledger.owner,
        )
    )
