"""Takes a run through its steps, storing each, so that it resumes where it stopped."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from journey_contracts.calls.embed import FIND_DUPLICATES, DuplicatesRequest
from journey_generation.deps import Deps
from journey_generation.runs import lifecycle, store
from journey_generation.runs.run import (
    CONFIRMATION,
    AdvanceRun,
    Declined,
    ForgetDraft,
    RunState,
    RunStatus,
    Step,
    StoredRun,
)
from journey_generation.workbench import events
from journey_generation.workflow import check_steps, draft_steps, revision_steps
from journey_generation.workflow.step import EvidenceRevoked, StepContext, StepResult
from journey_runtime import Hopeless, JobRun, Problem

_STEPS: dict[Step, Callable[[StoredRun, StepContext], Awaitable[StepResult]]] = {
    Step.INIT: draft_steps.init,
    Step.CONTEXT: draft_steps.compile_context,
    Step.VIGNETTE: draft_steps.build_vignette,
    Step.STEM: draft_steps.write_stem,
    Step.OPTIONS: draft_steps.generate_distractors,
    Step.TAGS: draft_steps.tag,
    Step.DUPLICATES: check_steps.detect_duplicates,
    Step.VALIDATION: check_steps.validate,
    Step.LOAD: revision_steps.load_item,
    Step.EDIT: revision_steps.apply_edit,
    Step.REVALIDATION: revision_steps.revalidate,
    Step.CRITIC: check_steps.criticise,
    Step.WRITER: check_steps.store_try,
    Step.ROUTER: check_steps.route,
}


async def advance_run(request: AdvanceRun, job: JobRun[Deps]) -> None:
    async with job.work() as work:
        run = await store.get(work, request.run)
    while run and run.epoch == request.epoch and run.status is RunStatus.RUNNING and run.step:
        with job.runtime.telemetry.span(f"step {run.step}"):
            result = await _take_step(run, StepContext(job, run), run.step)
        run = await _commit(job, run, result)
    if run and run.pause and run.pause.at == CONFIRMATION:
        await _resume_if_confirmed(job, run)


async def _take_step(run: StoredRun, ctx: StepContext, step: Step) -> StepResult:
    try:
        result = await _STEPS[step](run, ctx)
    except EvidenceRevoked:
        narration = "A passage that it drew on is no longer confirmed, so it starts again."
        return StepResult(RunState(tries=run.state.tries), narration, next=run.steps[0])
    except Declined as refusal:
        return StepResult(run.state, str(refusal), next=step, ends=RunStatus.DECLINED)
    except (Hopeless, Problem) as failure:
        return StepResult(run.state, str(failure), next=step, ends=RunStatus.FAILED)
    before = result.state.provenance
    provenance = before.model_copy(update={"prompts": before.prompts | ctx.prompts_sent})
    return replace(result, state=result.state.changed(provenance=provenance))


async def _commit(job: JobRun, run: StoredRun, result: StepResult) -> StoredRun | None:
    """None if a person has intervened meanwhile."""
    assert run.step is not None
    later = run.steps[run.steps.index(run.step) + 1 :]
    step = result.next or (later[0] if later else None)
    shown = [*events.say(result.narration), *result.events]
    async with job.work() as work:
        await store.lock_thread(work, run.home)
        if not await store.is_current(work, run):
            return None
        run = run.changed(state=result.state, step=step, pause=result.pause, waiting=None)
        if result.ends:
            error = None if result.ends is RunStatus.SCORED else result.narration
            run = lifecycle.end_run(work, run, result.ends, error)
        elif result.pause:
            run = run.changed(status=RunStatus.PAUSED)
        elif step is None:
            work.publish(run.drafted_event())
        return await lifecycle.record(work, run, shown)


async def _resume_if_confirmed(job: JobRun, run: StoredRun) -> None:
    """Word of a confirmation may have come and gone just before the pause was stored."""
    if not await draft_steps.passages_to_confirm(job, run):
        async with job.finish() as work:
            if (now := await store.get_locked(work, run.id)) and now.epoch == run.epoch:
                await lifecycle.resume(work, now)


async def forget_draft(request: ForgetDraft, job: JobRun) -> None:
    async with job.work() as work:
        run = await store.get(work, request.run)
    if run and run.status.is_over and run.status is not RunStatus.DRAFTED:
        await job.call(FIND_DUPLICATES, DuplicatesRequest(course=run.course, forget=(run.item,)))
        async with job.finish() as work:
            await store.free_key_place(work, run.id)
