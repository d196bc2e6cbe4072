"""Starting runs, and storing each change with all that follows from it.

Callers hold the lock of the run's home thread.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from ag_ui.core import BaseEvent

from journey_generation.batches import store as batches
from journey_generation.batches.schemas import AT_ONCE, BatchStatus, ConcludeScoring, StoredBatch
from journey_generation.runs import notifications, store
from journey_generation.runs.run import (
    AdvanceRun,
    ForgetDraft,
    RunStatus,
    Specification,
    Step,
    StoredRun,
)
from journey_generation.workbench.state_updates import show_batch, show_run
from journey_runtime import Work
from journey_runtime.observability.telemetry import current_trace_id


def new_run(
    work: Work,
    key: UUID,
    course: UUID,
    spec: Specification,
    thread: UUID,
    batch: StoredBatch | None = None,
) -> StoredRun:
    return StoredRun(
        id=key,
        course=course,
        thread=thread,
        batch=batch and batch.id,
        home=batch.thread if batch else thread,
        requested_by=work.actor,
        specification=spec,
        status=RunStatus.QUEUED,
        step=Step.LOAD if spec.revision else Step.INIT,
        trace_id=current_trace_id(),
        created_at=datetime.now(UTC),
    )


async def begin(work: Work, run: StoredRun) -> StoredRun:
    await store.add(work, run)
    return await resume(work, run)


async def resume(work: Work, run: StoredRun) -> StoredRun:
    """A batch's run waits for its turn."""
    ready = run.changed(pause=None, error=None, waiting=None)
    if run.batch:
        return await record(work, ready.changed(status=RunStatus.QUEUED))
    return await _start(work, ready)


async def _start(work: Work, run: StoredRun) -> StoredRun:
    run = run.changed(status=RunStatus.RUNNING, epoch=run.epoch + 1)
    work.queue(AdvanceRun(run=run.id, epoch=run.epoch))
    return await store_and_show(work, run)


async def store_and_show(work: Work, run: StoredRun, events: Sequence[BaseEvent] = ()) -> StoredRun:
    run = await store.save(work, run)
    await show_run(work, run, events)
    return run


async def record(work: Work, run: StoredRun, events: Sequence[BaseEvent] = ()) -> StoredRun:
    run = await store_and_show(work, run, events)
    if run.batch:
        await advance_batch(work, await batches.get(work, run.batch))
    return run


def end_run(work: Work, run: StoredRun, status: RunStatus, error: str | None = None) -> StoredRun:
    """The run to record. One that may be resumed goes back to be indexed again."""
    step = run.step
    spec = run.specification
    is_indexed = not (spec.revision or spec.golden_item) and (run.state.tries or run.state.profile)
    if status is not RunStatus.DRAFTED and is_indexed:
        work.queue(ForgetDraft(run=run.id))
        step = Step.DUPLICATES if step in (Step.VALIDATION, Step.CRITIC, Step.WRITER) else step
    run = run.changed(
        status=status, step=step, error=error, pause=None, waiting=None, epoch=run.epoch + 1
    )
    if run.batch is None and status is not RunStatus.CANCELLED:
        work.publish(notifications.run_ended(run))
    return run


async def advance_batch(work: Work, batch: StoredBatch) -> None:
    """Starts as many of its runs as may be at work, and ends it after the last."""
    queue = await batches.queue_of(work, batch.id)
    if batch.status is BatchStatus.RUNNING:
        free = AT_ONCE - sum(entry.status is RunStatus.RUNNING for entry in queue)
        queued = [entry.run for entry in queue if entry.status is RunStatus.QUEUED]
        starting = queued[: max(free, 0)]
        for key in starting:
            run = await store.get(work, key)
            assert run is not None
            await _start(work, run)
        queue = await batches.queue_of(work, batch.id) if starting else queue
        if all(entry.status.is_over for entry in queue):
            batch = await batches.set_status(work, batch, BatchStatus.FINISHED)
            if batch.course is None:
                work.queue(ConcludeScoring(batch=batch.id))
            else:
                work.publish(notifications.batch_ended(batch, queue))
    await show_batch(work, batch, queue)
