"""A run that nothing is at work on."""

from collections.abc import Sequence
from uuid import UUID

from journey_generation.runs import life, store
from journey_generation.runs.life import AdvanceRun
from journey_generation.runs.run import RunStatus
from journey_generation.workbench import events
from journey_runtime import Work
from journey_runtime.jobs.stalls import Stall
from journey_runtime.jobs.status import job_exists_sql

_STOPPED = "The work on it has stopped unexpectedly. Resume it to go on from its last step."
_RUNS = f"""
    SELECT id FROM runs WHERE status = 'running' AND created_at < now() - $1::interval
    AND NOT {job_exists_sql(AdvanceRun, "payload->>'run' = runs.id::text")}
    ORDER BY home
"""


async def _hand_in_or_fail(work: Work, runs: Sequence[UUID]) -> None:
    """The bank answers again for a draft that it holds already."""
    for key in runs:
        run = await store.locked(work, key)
        if run is None or run.status is not RunStatus.RUNNING:
            continue
        if run.step is None:
            work.publish(run.handed_in())
        else:
            failed = life.ended(work, run, RunStatus.FAILED, _STOPPED)
            await life.record(work, failed, events.say(_STOPPED))


STALLED_RUNS = Stall("run", _RUNS, _hand_in_or_fail)
