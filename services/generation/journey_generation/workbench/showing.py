"""Runs, batches and courses as parts of a workbench's state."""

from collections.abc import Sequence
from uuid import UUID

from ag_ui.core import BaseEvent, Interrupt, StepStartedEvent

from journey_contracts.courses import CourseOutline
from journey_contracts.items import BankCoverage, ItemCounts
from journey_generation.batches.batch import BatchStatus, QueueEntry, StoredBatch
from journey_generation.runs.run import Pause, RunStatus, StoredRun
from journey_generation.runs.views import draft_of, progress_of
from journey_generation.workbench import events, threads
from journey_generation.workbench.state import (
    BatchState,
    CountedObjective,
    Part,
    ReviewState,
    Revised,
)
from journey_generation.workbench.threads import Ending
from journey_runtime import Work
from journey_runtime.postgres import fetch_all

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
        CountedObjective(**dict(each), **dict(coverage.objectives.get(each.id, ItemCounts())))
        for each in outline.objectives
    ]
    await threads.show(work, thread, {Part.COURSE: outline.course, Part.OBJECTIVES: counted})


async def show_run(work: Work, run: StoredRun, told: Sequence[BaseEvent] = ()) -> None:
    context = run.state.context
    parts: dict[Part, object] = {
        Part.MODE: "review" if run.specification.revision else "generate",
        # What the built-in drafter has settled on is shown step by step, in the draft.
        Part.CONTEXT: context and context.model_copy(update={"recall": None}),
        Part.DRAFT: draft_of(run),
        Part.STEPS: progress_of(run),
        Part.PAUSE: run.pause,
    }
    if run.specification.revision:
        parts[Part.REVIEW] = await _review_of(work, run)
    if run.status is RunStatus.RUNNING and run.step:
        told = [*told, StepStartedEvent(step_name=run.step)]
    await threads.show(work, run.thread, parts, told, ending=_ending_of(run), subject=run.id)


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


async def _review_of(work: Work, run: StoredRun) -> ReviewState:
    query = """
        SELECT id AS run, status, specification #> '{revision,version}' AS version,
               specification #>> '{revision,instruction}' AS instruction
        FROM runs WHERE specification #>> '{revision,item}' = $1 AND course = $2 ORDER BY created_at
    """
    history = await fetch_all(work.db, Revised, query, str(run.item), run.course)
    return ReviewState(item=run.item, history=history, diff=run.state.diff)


def handed_in(run: StoredRun) -> list[BaseEvent]:
    """What a client is told once the bank holds the run's item."""
    suggested = (events.suggest_objective(each) for each in run.state.suggestions[:1])
    return [
        *events.say("It is in the bank as a draft, and waits for a person's approval."),
        *(event for call in suggested for event in call),
        *events.request_review(run.item, run.state.appraisal.route),
    ]


async def show_batch(work: Work, batch: StoredBatch, queue: Sequence[QueueEntry]) -> None:
    parts: dict[Part, object] = {
        Part.MODE: "bulk",
        Part.PARAMETERS: batch.parameters,
        Part.ESTIMATE: batch.estimate,
        Part.BATCH: BatchState(**dict(batch)),
        Part.QUEUE: queue,
    }
    told: list[BaseEvent] = []
    if batch.status is BatchStatus.FINISHED and batch.course:
        drafted = sum(each.status is RunStatus.DRAFTED for each in queue)
        told = events.say(f"{drafted} of {len(queue)} items are in the bank as drafts.")
    await threads.show(
        work, batch.thread, parts, told, ending=_batch_ending(batch, queue), subject=batch.id
    )


def _batch_ending(batch: StoredBatch, queue: Sequence[QueueEntry]) -> Ending | None:
    if batch.status is BatchStatus.PROPOSED:
        asking = Interrupt(id=str(batch.id), reason=ESTIMATE, message="Start this batch?")
        return Ending(interrupts=(asking,))
    if batch.status is not BatchStatus.RUNNING:
        result = {"batch": str(batch.id), "status": batch.status}
        return Ending(cancelled=batch.status is BatchStatus.CANCELLED, result=result)
    if any(each.status in (RunStatus.QUEUED, RunStatus.RUNNING) for each in queue):
        return None
    # One confirmation frees every run on its concept.
    asking_for = {
        it.concept_name: interrupt_of(it.run, it.epoch, it.pause) for it in queue if it.pause
    }
    return Ending(interrupts=tuple(asking_for.values()))
