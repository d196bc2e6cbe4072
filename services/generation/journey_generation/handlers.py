from collections.abc import AsyncIterator

from journey_contracts.base import Event
from journey_contracts.reports import Progress, ProgressReported
from journey_generation import store
from journey_generation.runs import RunStatus
from journey_generation.steps import STEPS
from journey_runtime.work import Work

_ENDINGS = {Progress.DONE: RunStatus.DRAFTED, Progress.FAILED: RunStatus.FAILED}


async def on_progress_reported(progress: ProgressReported, work: Work) -> None:
    """A run counts as drafted only once the bank holds its item."""
    if progress.subject.kind != "run":
        return
    if progress.state is Progress.RUNNING:
        await store.note_wait(work, progress.subject.id, progress.detail)
    else:
        await store.end_run(work, progress.subject.id, _ENDINGS[progress.state], progress.detail)


async def republish(work: Work) -> AsyncIterator[Event]:
    for run in await store.runs_past(work, list(STEPS)[-1]):
        yield run.draft()
