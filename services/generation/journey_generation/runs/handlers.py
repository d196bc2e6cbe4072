from collections.abc import AsyncIterator, Sequence
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.common_events import Progress, ProgressReported
from journey_contracts.concepts import ChunkLinked
from journey_generation.runs import lifecycle, store
from journey_generation.runs.run import CONFIRMATION, RunStatus
from journey_generation.workbench import events
from journey_generation.workbench import store as threads
from journey_generation.workbench.state_updates import drafted_events
from journey_runtime import Work
from journey_runtime.jobs.stalls import Stall

_STOPPED = "The work on it has stopped unexpectedly. Resume it to go on from its last step."


async def on_progress_reported(progress: ProgressReported, work: Work) -> None:
    """A run counts as drafted only once the bank holds its item."""
    subject = progress.subject
    detail = progress.detail or ""
    if subject.kind == "thread" and progress.state is Progress.FAILED:
        await threads.show(work, subject.id, ending=threads.Ending(error=detail))
    if subject.kind != "run" or (run := await store.get_locked(work, subject.id)) is None:
        return
    if progress.state is Progress.DONE and run.status is not RunStatus.DRAFTED:
        run = lifecycle.end_run(work, run, RunStatus.DRAFTED)
        await lifecycle.record(work, run, drafted_events(run))
    elif run.status is RunStatus.RUNNING and progress.state is Progress.FAILED:
        failed = lifecycle.end_run(work, run, RunStatus.FAILED, detail)
        await lifecycle.record(work, failed, events.say(detail))
    elif run.status is RunStatus.RUNNING and run.step:
        await lifecycle.record(work, run.changed(waiting=detail), events.say(detail))


async def on_chunks_linked(linked: list[ChunkLinked], work: Work) -> None:
    """A run that waits for its concept goes on, wherever that has been confirmed."""
    confirmed = {link.concept for chunk in linked for link in chunk.links if link.verified}
    for key in await store.paused_on(work, confirmed) if confirmed else ():
        run = await store.get_locked(work, key)
        if run and run.pause and run.pause.at == CONFIRMATION:
            await lifecycle.resume(work, run)


async def republish(work: Work) -> AsyncIterator[Event]:
    for run in await store.handed_in(work):
        yield run.drafted_event()


async def _hand_in_or_fail(work: Work, runs: Sequence[UUID]) -> None:
    """The bank answers again for a draft that it holds already."""
    for key in runs:
        run = await store.get_locked(work, key)
        if run is None or run.status is not RunStatus.RUNNING:
            continue
        if run.step is None:
            work.publish(run.drafted_event())
        else:
            failed = lifecycle.end_run(work, run, RunStatus.FAILED, _STOPPED)
            await lifecycle.record(work, failed, events.say(_STOPPED))


STALLED_RUNS = Stall("run", store.STALLED, _hand_in_or_fail)
