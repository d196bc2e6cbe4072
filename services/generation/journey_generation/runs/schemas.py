"""What clients ask of a run, and a run as they see it in a reply or a workbench."""

from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.appraisals import Finding, Route, Scores
from journey_contracts.base import Model, Name, Note
from journey_contracts.courses import SuggestedObjective
from journey_contracts.items import Edit, Profile
from journey_generation.parameters import Mode, Oversight, Wishes
from journey_generation.runs.run import (
    Change,
    Context,
    Draft,
    Pause,
    RunStatus,
    Specification,
    Step,
    StoredRun,
    Try,
)


class _Unattended(Oversight):
    mode: Mode = Mode.AUTO
    """A program can't answer a pause, so here it pauses only if asked to."""


class NewRun(Wishes, _Unattended):
    course: UUID
    concept: Name
    """Its id, or any of its names."""
    objective: UUID | None = None
    """By default, the one that the concept addresses and that has the fewest items."""


class NewRevision(_Unattended):
    """With neither an edit nor an instruction, the item is only checked and scored again."""

    version: int
    """The version that you read, which must still be the latest."""
    edit: Edit | None = None
    instruction: Note | None = None
    """The change that you want, in words."""

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if self.edit and self.instruction:
            raise ValueError("give an edit or an instruction, and not both")
        return self


class RunAction(Model):
    action: Literal["continue", "redo", "cancel", "resume"] = "continue"
    """`continue` and `redo` answer a pause. `resume` takes up a cancelled or failed run."""
    edit: Edit | None = None
    """With `continue`: your own change to the draft, which no model then rewrites."""
    instruction: Note | None = None
    """With `redo`: what should be different."""
    wishes: Wishes | None = None
    """With `redo`: new wishes, for which the context is compiled again."""
    tasks: tuple[UUID, ...] = ()
    """With `continue`, at a confirmation: the tasks whose passages you confirm."""


class OutsideGeneration(Model):
    model: Name
    summary: Note
    """What was asked for, and what came of it."""
    item: UUID | None = None
    """The draft that it led to."""
    input_tokens: int | None = Field(default=None, ge=0, le=10**9)
    output_tokens: int | None = Field(default=None, ge=0, le=10**9)


class LoggedGeneration(Model):
    id: UUID
    """Its `target` in the audit log, which is the item if one was named."""


class StepProgress(Model):
    name: Step
    status: Literal["pending", "running", "done", "stopped"]


class DraftView(Draft):
    run: UUID
    stage: Step | RunStatus
    """The step that is at work on it, or else where its run stands."""
    try_number: int
    item: UUID | None
    """Set once the bank holds it."""
    profile: Profile | None
    suggestions: tuple[SuggestedObjective, ...]
    findings: tuple[Finding, ...]
    scores: Scores | None
    route: Route | None
    notes: tuple[str, ...]
    """What it has had to be written without."""


class Run(Model):
    id: UUID
    status_url: str
    events_url: str
    course: UUID
    batch: UUID | None
    requested_by: str
    concept: UUID | None
    concept_name: str
    specification: Specification
    status: RunStatus
    steps: list[StepProgress]
    pause: Pause | None
    error: str | None
    """Why it was declined, or why it failed."""
    waiting: str | None
    """What a running run has been waiting for, if it has had to."""
    provider: str | None
    context: Context | None
    """Lists leave it out."""
    draft: DraftView
    tries: tuple[Try, ...]
    diff: tuple[Change, ...]
    item: UUID | None
    """The draft in the bank, which waits for a person's approval."""
    dollars: float | None
    trace_id: str | None
    created_at: datetime


def progress_of(run: StoredRun) -> list[StepProgress]:
    reached = run.steps.index(run.step) if run.step else len(run.steps)
    steps = [
        StepProgress(name=step, status="done" if place < reached else "pending")
        for place, step in enumerate(run.steps)
    ]
    if run.step and run.status is RunStatus.RUNNING:
        steps[reached] = StepProgress(name=run.step, status="running")
    elif run.step and run.status.is_over:
        steps[reached] = StepProgress(name=run.step, status="stopped")
    return steps


def draft_view(run: StoredRun) -> DraftView:
    state = run.state
    return DraftView(
        **dict(state.draft),
        run=run.id,
        stage=run.step if run.step and run.status is RunStatus.RUNNING else run.status,
        try_number=len(state.tries) + (run.step not in (Step.ROUTER, None)),
        item=run.item if run.status is RunStatus.DRAFTED else None,
        profile=state.profile,
        suggestions=state.suggestions,
        findings=state.appraisal.findings,
        scores=state.appraisal.scores,
        route=state.appraisal.route if state.handed_in else None,
        notes=state.provenance.notes,
    )


def run_view(run: StoredRun) -> Run:
    draft = draft_view(run)
    state = run.state
    return Run(
        **dict(run),
        status_url=f"/v1/runs/{run.id}",
        events_url=f"/v1/threads/{run.thread}/events",
        concept=run.specification.concept,
        concept_name=run.specification.concept_name,
        steps=progress_of(run),
        provider=state.provider,
        context=state.context,
        draft=draft,
        tries=state.tries,
        diff=state.diff,
        item=draft.item,
    )
