"""Takes a run through its steps, storing each, so that it resumes where it stopped."""

from ag_ui.core import BaseEvent

from journey_contracts.calls.embed import DuplicatesRequest
from journey_generation.peers import Others
from journey_generation.runs import life, store
from journey_generation.runs.life import AdvanceRun, ForgetDraft
from journey_generation.runs.run import CONFIRMATION, RunState, RunStatus, Step, StoredRun
from journey_generation.workbench import events
from journey_generation.workflow import checking, drafting, review
from journey_generation.workflow.outcomes import EvidenceRevoked, Outcome, StepTaker
from journey_generation.workflow.tools import Tools
from journey_generation.writers.declining import Declined
from journey_runtime import Hopeless, JobRun, Problem

_STEPS: dict[Step, StepTaker] = {
    Step.INIT: drafting.init,
    Step.CONTEXT: drafting.compile_context,
    Step.VIGNETTE: drafting.build_vignette,
    Step.STEM: drafting.write_stem,
    Step.OPTIONS: drafting.generate_distractors,
    Step.TAGS: drafting.tag,
    Step.DUPLICATES: checking.detect_duplicates,
    Step.VALIDATION: checking.validate,
    Step.LOAD: review.load_item,
    Step.EDIT: review.apply_edit,
    Step.REVALIDATION: review.revalidate,
    Step.CRITIC: checking.criticise,
    Step.WRITER: checking.write,
    Step.ROUTER: checking.route,
}


async def advance_run(request: AdvanceRun, job: JobRun) -> None:
    async with job.work() as work:
        run = await store.get(work, request.run)
    while run and run.epoch == request.epoch and run.status is RunStatus.RUNNING and run.step:
        with job.runtime.telemetry.span(f"step {run.step}"):
            outcome = await _take(run, Tools(job, run), run.step)
        run = await _commit(job, run, outcome)
    if run and run.pause and run.pause.at == CONFIRMATION:
        await _go_on_if_confirmed(job, run)


async def _take(run: StoredRun, tools: Tools, step: Step) -> Outcome:
    try:
        return tools.with_prompts(await _STEPS[step](run, tools))
    except EvidenceRevoked:
        said = "A passage that it drew on is no longer confirmed, so it starts again."
        return Outcome(RunState(tries=run.state.tries), said, next=run.steps[0])
    except Declined as refusal:
        return Outcome(run.state, str(refusal), next=step, ends=RunStatus.DECLINED)
    except (Hopeless, Problem) as failure:
        return Outcome(run.state, str(failure), next=step, ends=RunStatus.FAILED)


async def _commit(job: JobRun, run: StoredRun, outcome: Outcome) -> StoredRun | None:
    """None if a person has intervened meanwhile."""
    assert run.step is not None
    later = run.steps[run.steps.index(run.step) + 1 :]
    step = outcome.next or (later[0] if later else None)
    told: list[BaseEvent] = [*events.say(outcome.said), *outcome.events]
    async with job.work() as work:
        await store.lock_thread(work, run.home)
        if await work.db.fetchval("SELECT epoch FROM runs WHERE id = $1", run.id) != run.epoch:
            return None
        run = run.changed(state=outcome.state, step=step, pause=outcome.pause, waiting=None)
        if outcome.ends:
            error = None if outcome.ends is RunStatus.SCORED else outcome.said
            run = life.ended(work, run, outcome.ends, error)
        elif outcome.pause:
            run = run.changed(status=RunStatus.PAUSED)
        elif step is None:
            work.publish(run.handed_in())
        return await life.record(work, run, told)


async def _go_on_if_confirmed(job: JobRun, run: StoredRun) -> None:
    """Word of a confirmation may have come and gone just before the pause was stored."""
    assert run.specification.concept is not None
    others = Others(job.runtime, job.institution)
    if not (await others.standing(run.course, run.specification.concept)).confirmations:
        async with job.finish() as work:
            if (now := await store.locked(work, run.id)) and now.epoch == run.epoch:
                await life.go_on(work, now)


async def forget_draft(request: ForgetDraft, job: JobRun) -> None:
    async with job.work() as work:
        run = await store.get(work, request.run)
    if run and run.status.is_over and run.status is not RunStatus.DRAFTED:
        asked = DuplicatesRequest(course=run.course, forget=(run.item,))
        await Others(job.runtime, job.institution).repeats(asked)
        async with job.finish() as work:
            await work.db.execute("DELETE FROM key_places WHERE run = $1", run.id)
