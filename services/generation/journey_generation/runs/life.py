"""Starting runs, and storing each change with all that follows from it.

Callers hold the lock of the run's home thread.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from ag_ui.core import BaseEvent

from journey_contracts.common_events import Subject
from journey_generation.batches import store as batches
from journey_generation.batches.batch import AT_ONCE, BatchStatus, ConcludeScoring, StoredBatch
from journey_generation.runs import store, telling
from journey_generation.runs.run import RunStatus, Specification, Step, StoredRun
from journey_generation.workbench.showing import show_batch, show_run
from journey_runtime import Job, Work
from journey_runtime.observability.telemetry import current_trace_id


class AdvanceRun(Job):
    run: UUID
    epoch: int

    @property
    def watched(self) -> Subject:
        return Subject(kind="run", id=self.run)


class ForgetDraft(Job):
    """A draft that never reached the bank must not make later ones duplicates."""

    run: UUID


def new_run(
    work: Work,
    key: UUID,
    course: UUID,
    wanted: Specification,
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
        specification=wanted,
        status=RunStatus.QUEUED,
        step=Step.LOAD if wanted.revision else Step.INIT,
        trace_id=current_trace_id(),
        created_at=datetime.now(UTC),
    )


async def begin(work: Work, run: StoredRun) -> StoredRun:
    await store.add(work, run)
    return await go_on(work, run)


async def go_on(work: Work, run: StoredRun, events: Sequence[BaseEvent] = ()) -> StoredRun:
    """A batch's run waits for its turn."""
    ready = run.changed(pause=None, error=None, waiting=None)
    if run.batch:
        return await record(work, ready.changed(status=RunStatus.QUEUED), events)
    return await _start(work, ready, events)


async def _start(work: Work, run: StoredRun, events: Sequence[BaseEvent] = ()) -> StoredRun:
    run = run.changed(status=RunStatus.RUNNING, epoch=run.epoch + 1)
    work.queue(AdvanceRun(run=run.id, epoch=run.epoch))
    return await store_and_show(work, run, events)


async def store_and_show(work: Work, run: StoredRun, events: Sequence[BaseEvent] = ()) -> StoredRun:
    run = await store.save(work, run)
    await show_run(work, run, events)
    return run


async def record(work: Work, run: StoredRun, events: Sequence[BaseEvent] = ()) -> StoredRun:
    run = await store_and_show(work, run, events)
    if run.batch:
        await move_batch(work, await batches.get(work, run.batch))
    return run


def ended(work: Work, run: StoredRun, status: RunStatus, error: str | None = None) -> StoredRun:
    """The run to record. One that may be resumed goes back to be indexed again."""
    step, wanted = run.step, run.specification
    is_indexed = not (wanted.revision or wanted.golden_item) and (
        bool(run.state.tries) or bool(run.state.profile)
    )
    if status is not RunStatus.DRAFTED and is_indexed:
        work.queue(ForgetDraft(run=run.id))
        step = Step.DUPLICATES if step in (Step.VALIDATION, Step.CRITIC, Step.WRITER) else step
    run = run.changed(
        status=status, step=step, error=error, pause=None, waiting=None, epoch=run.epoch + 1
    )
    if run.batch is None and status is not RunStatus.CANCELLED:
        work.publish(telling.run_ended(run))
    return run


async def move_batch(work: Work, batch: StoredBatch) -> None:
    """Starts as many of its runs as may be at work, and ends it after the last."""
    queue = await batches.queue_of(work, batch.id)
    if batch.status is BatchStatus.RUNNING:
        free = AT_ONCE - sum(each.status is RunStatus.RUNNING for each in queue)
        starting = [each.run for each in queue if each.status is RunStatus.QUEUED][: max(free, 0)]
        for key in starting:
            run = await store.get(work, key)
            assert run is not None
            await _start(work, run)
        queue = await batches.queue_of(work, batch.id) if starting else queue
        if all(each.status.is_over for each in queue):
            batch = await batches.restate(work, batch, BatchStatus.FINISHED)
            if batch.course is None:
                work.queue(ConcludeScoring(batch=batch.id))
            else:
                work.publish(telling.batch_ended(batch, queue))
    await show_batch(work, batch, queue)
