"""Takes a run through its steps, storing each, so that it resumes where it stopped."""

from uuid import UUID

from journey_contracts.reports import Subject
from journey_generation import store
from journey_generation.recall.drafter import Declined
from journey_generation.runs import RunState, RunStatus
from journey_generation.steps import STEPS, EvidenceRevoked
from journey_runtime.jobs import JobRun
from journey_runtime.work import Job


class AdvanceRun(Job):
    run: UUID

    @property
    def watched(self) -> Subject:
        return Subject(kind="run", id=self.run)


async def advance_run(request: AdvanceRun, job: JobRun) -> None:
    async with job.work() as work:
        run = await store.run_with_evidence(work, request.run)
    while remaining := [name for name in STEPS if name not in run.steps_done]:
        name = remaining[0]
        try:
            with job.runtime.telemetry.span(f"step {name}"):
                state = await STEPS[name](run, job)
            run = run.model_copy(update={"state": state, "steps_done": (*run.steps_done, name)})
        except EvidenceRevoked:
            run = run.model_copy(update={"state": RunState(), "steps_done": ()})
        except Declined as refusal:
            async with job.finish() as work:
                await store.end_run(work, run.id, RunStatus.DECLINED, str(refusal))
            return
        finished = len(run.steps_done) == len(STEPS)
        async with job.finish() if finished else job.work() as work:
            await store.save_progress(work, run)
            if finished:
                work.publish(run.draft())
