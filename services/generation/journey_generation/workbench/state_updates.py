"""Runs, batches and courses as parts of a workbench's state."""

from collections.abc import Sequence
from uuid import UUID

from ag_ui.core import BaseEvent, Interrupt, StepStartedEvent

from journey_contracts.courses import CourseOutline
from journey_contracts.items import BankCoverage, ItemCounts
from journey_generation.batches.schemas import BatchStatus, QueueEntry, StoredBatch
from journey_generation.runs.run import Pause, RunStatus, StoredRun
from journey_generation.runs.schemas import draft_view, progress_of
from journey_generation.workbench import events, schemas, store
from journey_generation.workbench.store import Ending
from journey_runtime import Work

ESTIMATE = "estimate"


def interrupt_of(run: UUID, epoch: int, pause: Pause) -> Interrupt:
    """Its id holds the epoch, so that an answer to one pause is never taken for the next."""
    details = pause.model_dump(mode="json", include={"confirmations"}) | {"run": str(run)}
    return Interrupt(
        id=f"{run}:{epoch}", reason=str(pause.at), message=pause.message, metadata=details
    )


async def show_course(
    work: Work, thread: UUID, outline: CourseOutline, coverage: BankCoverage
) -> None:
    counted = [
        schemas.CountedObjective(
            **dict(objective), **dict(coverage.objectives.get(objective.id, ItemCounts()))
        )
        for objective in outline.objectives
    ]
    parts = {schemas.StatePart.COURSE: outline.course, schemas.StatePart.OBJECTIVES: counted}
    await store.show(work, thread, parts)


async def show_run(work: Work, run: StoredRun, narration: Sequence[BaseEvent] = ()) -> None:
    context = run.state.context
    parts: dict[schemas.StatePart, object] = {
        schemas.StatePart.MODE: "review" if run.specification.revision else "generate",
        # What the built-in drafter has settled on is shown step by step, in the draft.
        schemas.StatePart.CONTEXT: context and context.model_copy(update={"recall": None}),
        schemas.StatePart.DRAFT: draft_view(run),
        schemas.StatePart.STEPS: progress_of(run),
        schemas.StatePart.PAUSE: run.pause,
    }
    if run.specification.revision:
        history = await store.revisions_of(work, run.item, run.course)
        parts[schemas.StatePart.REVIEW] = schemas.ReviewState(
            item=run.item, history=history, diff=run.state.diff
        )
    if run.status is RunStatus.RUNNING and run.step:
        narration = [*narration, StepStartedEvent(step_name=run.step)]
    await store.show(work, run.thread, parts, narration, ending=_ending_of(run), subject=run.id)


def _ending_of(run: StoredRun) -> Ending | None:
    if run.pause:
        return Ending(interrupts=(interrupt_of(run.id, run.epoch, run.pause),))
    if not run.status.is_over:
        return None
    made = {"item": str(run.item)} if run.status is RunStatus.DRAFTED else {}
    return Ending(
        error=run.error if run.status is RunStatus.FAILED else None,
        cancelled=run.status is RunStatus.CANCELLED,
        result={"run": str(run.id), "status": run.status} | made,
    )


def drafted_events(run: StoredRun) -> list[BaseEvent]:
    """What a client is told once the bank holds the run's item."""
    suggestions = run.state.suggestions
    return [
        *events.say("It is in the bank as a draft, and waits for a person's approval."),
        *(events.suggest_objective(suggestions[0]) if suggestions else ()),
        *events.request_review(run.item, run.state.appraisal.route),
    ]


async def show_batch(work: Work, batch: StoredBatch, queue: Sequence[QueueEntry]) -> None:
    parts: dict[schemas.StatePart, object] = {
        schemas.StatePart.MODE: "bulk",
        schemas.StatePart.PARAMETERS: batch.parameters,
        schemas.StatePart.ESTIMATE: batch.estimate,
        schemas.StatePart.BATCH: schemas.BatchState(**dict(batch)),
        schemas.StatePart.QUEUE: queue,
    }
    narration: list[BaseEvent] = []
    if batch.status is BatchStatus.FINISHED and batch.course:
        drafted = sum(entry.status is RunStatus.DRAFTED for entry in queue)
        narration = events.say(f"{drafted} of {len(queue)} items are in the bank as drafts.")
    ending = _batch_ending(batch, queue)
    await store.show(work, batch.thread, parts, narration, ending=ending, subject=batch.id)


def _batch_ending(batch: StoredBatch, queue: Sequence[QueueEntry]) -> Ending | None:
    if batch.status is BatchStatus.PROPOSED:
        asking = Interrupt(id=str(batch.id), reason=ESTIMATE, message="Start this batch?")
        return Ending(interrupts=(asking,))
    if batch.status is not BatchStatus.RUNNING:
        result = {"batch": str(batch.id), "status": batch.status}
        return Ending(cancelled=batch.status is BatchStatus.CANCELLED, result=result)
    if any(entry.status in (RunStatus.QUEUED, RunStatus.RUNNING) for entry in queue):
        return None
    # One confirmation frees every run on its concept.
    asking_for = {
        entry.concept_name: interrupt_of(entry.run, entry.epoch, entry.pause)
        for entry in queue
        if entry.pause
    }
    return Ending(interrupts=tuple(asking_for.values()))
