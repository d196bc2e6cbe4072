"""Tells whoever asked for a run or a batch that it has ended."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_generation.batches.schemas import QueueEntry, StoredBatch
from journey_generation.runs.run import RunStatus, StoredRun


def run_ended(run: StoredRun) -> NotificationRequested:
    is_drafted = run.status is RunStatus.DRAFTED
    concept = run.specification.concept_name
    on = f" on {concept}" if concept else ""
    return NotificationRequested(
        kind=NotificationKind.GENERATION_COMPLETE,
        people=(UUID(run.requested_by),),
        course=run.course,
        title=f"Your question{on} {'is drafted' if is_drafted else 'could not be written'}",
        body="It waits for review." if is_drafted else run.error or "",
        link=f"/v1/runs/{run.id}",
        about=str(run.id),
    )


def batch_ended(batch: StoredBatch, queue: Sequence[QueueEntry]) -> NotificationRequested:
    endings = Counter(entry.status for entry in queue)
    drafted = endings.pop(RunStatus.DRAFTED, 0)
    others = "".join(f" {status.title()}: {count}." for status, count in sorted(endings.items()))
    return NotificationRequested(
        kind=NotificationKind.BATCH_COMPLETE,
        people=(UUID(batch.requested_by),),
        course=batch.course,
        title=f"Your batch has drafted {drafted} of {counted(len(queue), 'question')}",
        body=f"Waiting for review: {drafted}.{others}",
        link=f"/v1/batches/{batch.id}",
        about=str(batch.id),
    )
