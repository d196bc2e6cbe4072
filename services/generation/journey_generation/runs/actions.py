"""What a person does to a run: answers its pause, cancels it, or resumes it."""

from uuid import UUID

from journey_contracts.calls.extract import CONFIRM_PASSAGES, ConfirmationRequest
from journey_contracts.items import Edit
from journey_contracts.roles import Role
from journey_generation.batches import store as batches
from journey_generation.batches.schemas import BatchStatus
from journey_generation.item_design.store import require_shell
from journey_generation.parameters import Checkpoint
from journey_generation.runs import lifecycle
from journey_generation.runs.run import CONFIRMATION, RunStatus, Step, StoredRun
from journey_generation.runs.schemas import RunAction
from journey_items.edits import edited
from journey_runtime import Problem, Work, forbidden
from journey_runtime.http import RequestContext

_STEP_BEFORE = {
    Checkpoint.CONTEXT: Step.CONTEXT,
    Checkpoint.VIGNETTE: Step.VIGNETTE,
    Checkpoint.OPTIONS: Step.OPTIONS,
    Checkpoint.WARNINGS: Step.VIGNETTE,
}


def require_control(ctx: RequestContext, requested_by: str, course: UUID | None) -> None:
    manages = ctx.caller.manages(course) if course else ctx.caller.role is Role.ADMIN
    if ctx.caller.sub != requested_by and not manages:
        raise forbidden("Colleagues can watch. Only its author or a course director can steer it.")


async def confirm_passages(ctx: RequestContext, run: StoredRun, action: RunAction) -> None:
    """In the caller's own name. It calls extract, so hold no work."""
    offered = {offer.task: offer for offer in run.pause.confirmations} if run.pause else {}
    if not offered.keys() >= set(action.tasks):
        raise Problem(422, "unfitting-action", "A task is not among those that the pause offers.")
    if action.tasks:
        shown = tuple(offered[task] for task in action.tasks)
        await ctx.call_as_user(CONFIRM_PASSAGES, ConfirmationRequest(confirmations=shown))


async def act(work: Work, run: StoredRun, action: RunAction) -> StoredRun:
    if action.action == "cancel":
        if run.status.is_over or run.step is None:
            raise _not_now("It has ended, so there is nothing to cancel.")
        return await lifecycle.record(work, lifecycle.end_run(work, run, RunStatus.CANCELLED))
    if action.action == "resume":
        if run.status not in (RunStatus.CANCELLED, RunStatus.FAILED) or run.step is None:
            raise _not_now("Only a run that was cancelled, or that failed on its way, can resume.")
        batch = await batches.get(work, run.batch) if run.batch else None
        if batch and batch.status is BatchStatus.FINISHED:
            await batches.set_status(work, batch, BatchStatus.RUNNING)
        return await lifecycle.resume(work, run)
    if run.pause is None:
        # Confirming its passages may have set it going already.
        if action.tasks:
            return run
        raise _not_now(f"It is {run.status}, and not paused.")
    if run.pause.at == CONFIRMATION:
        return await lifecycle.resume(work, run)
    if action.action == "redo":
        await require_shell(work, action.wishes.shell if action.wishes else None)
        return await lifecycle.resume(work, _redone(run, run.pause.at, action))
    return await lifecycle.resume(
        work, _edited(run, run.pause.at, action.edit) if action.edit else run
    )


def _redone(run: StoredRun, at: Checkpoint, action: RunAction) -> StoredRun:
    guidance = (*run.state.guidance, action.instruction or "Write a different one.")
    run = run.changed(state=run.state.changed(guidance=guidance, edited=False, corrections=0))
    if run.specification.revision:
        return run.changed(step=Step.EDIT)
    if action.wishes is None and run.state.known_context.recall is None:
        return run.changed(step=_STEP_BEFORE[at])
    wishes = action.wishes.model_dump(exclude_unset=True) if action.wishes else {}
    # The built-in drafter has one way to ask each thing, so it moves on to another.
    quoted = (*run.state.quoted_before, *(() if wishes else run.state.known_context.plan.key_facts))
    return run.changed(
        step=Step.CONTEXT,
        specification=run.specification.model_copy(update=wishes),
        state=run.state.changed(quoted_before=quoted),
    )


def _edited(run: StoredRun, at: Checkpoint, edit: Edit) -> StoredRun:
    later = {name for name, value in edit if value is not None} - {"vignette", "rich_vignette"}
    if at is Checkpoint.CONTEXT or (at is Checkpoint.VIGNETTE and later):
        raise Problem(422, "unfitting-action", "That part of the draft has not been written yet.")
    draft = edited(run.state.draft, edit).content
    step = run.step
    if at is Checkpoint.WARNINGS:
        step = Step.REVALIDATION if run.specification.revision else Step.DUPLICATES
    return run.changed(step=step, state=run.state.changed(draft=draft, edited=True))


def _not_now(detail: str) -> Problem:
    return Problem(409, "not-in-that-state", detail)
