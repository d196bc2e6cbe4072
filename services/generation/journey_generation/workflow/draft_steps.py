"""The steps that write a draft."""

import random
import time
from collections.abc import Sequence

from journey_contracts.calls.extract import (
    CONCEPT_STANDING,
    VERIFIED_TEACHING,
    StandingRequest,
    TeachingRequest,
)
from journey_contracts.calls.item_bank import FIND_ITEMS, ItemsRequest
from journey_contracts.concepts import Confirmation
from journey_contracts.items import Option, Provenance
from journey_generation.batches.lifecycle import outline_and_coverage
from journey_generation.batches.planning import neediest_objective
from journey_generation.context.graph_context import load_graph_context
from journey_generation.item_design.store import school_shells
from journey_generation.parameters import Checkpoint
from journey_generation.runs import store
from journey_generation.runs.run import CONFIRMATION, Pause, RunState, Step, StoredRun
from journey_generation.runs.schemas import draft_view
from journey_generation.workbench import store as threads
from journey_generation.workbench.schemas import StatePart
from journey_generation.workbench.state_updates import show_course
from journey_generation.workflow.step import EvidenceRevoked, StepContext, StepResult, pause_at
from journey_items.quantities import in_numeric_order
from journey_runtime import Hopeless, JobRun, Problem

_SHOWN_EVERY_SECONDS = 0.25


async def passages_to_confirm(job: JobRun, run: StoredRun) -> tuple[Confirmation, ...]:
    """There are none once a passage on the run's concept is verified."""
    request = StandingRequest(course=run.course, concept=str(run.specification.concept))
    return (await job.call(CONCEPT_STANDING, request)).confirmations


async def init(run: StoredRun, ctx: StepContext) -> StepResult:
    spec = run.specification
    if to_confirm := await passages_to_confirm(ctx.job, run):
        message = f"No passage is confirmed as teaching “{spec.concept_name}”."
        if spec.golden_item:
            raise Hopeless(message)
        cure = "Undo their rejection and confirm" if to_confirm[0].rejected else "Confirm"
        pause = Pause(
            at=CONFIRMATION, message=f"{message} {cure} these to go on.", confirmations=to_confirm
        )
        return StepResult(run.state, pause.message, next=Step.INIT, pause=pause)
    objective = spec.objective
    # A batch has read the course and its gaps once for all its runs.
    if run.batch is None:
        outline, coverage = await outline_and_coverage(ctx.job, run.course)
        assert spec.concept is not None
        objective = objective or neediest_objective(outline.objectives, coverage, spec.concept)
        async with ctx.job.work() as work:
            await show_course(work, run.thread, outline, coverage)
    request = ItemsRequest(course=run.course, concept=spec.concept)
    banked = [] if spec.golden_item else await ctx.job.call(FIND_ITEMS, request)
    earlier = [item.content for item in banked]
    state = run.state.changed(
        objective=objective,
        asked_before=tuple(f"{item.lead_in[-300:]} ({item.key.text})" for item in earlier),
        quoted_before=tuple(source.quote for item in earlier for source in item.sources),
    )
    return StepResult(state, f"Writing on {spec.concept_name}.")


async def compile_context(run: StoredRun, ctx: StepContext) -> StepResult:
    concept = run.specification.concept
    writer = ctx.writer
    assert concept is not None
    graph = await load_graph_context(ctx.job, ctx.job.deps.graph, concept)
    request = TeachingRequest(
        course=run.course, concept=concept, related=writer.neighbours, near=tuple(graph.near)
    )
    try:
        teaching = await ctx.job.call(VERIFIED_TEACHING, request)
    except Problem:
        raise EvidenceRevoked from None
    async with ctx.job.work() as work:
        shells = await school_shells(work)
    context = await writer.compile(run, teaching, graph, shells)
    provenance = Provenance(
        shell=context.plan.shell,
        paths=tuple(path.sentence for path in context.paths),
        prompts=run.state.provenance.prompts,
        notes=tuple(graph.notes),
    )
    lasting = ("objective", "asked_before", "quoted_before", "tries", "guidance")
    state = RunState(
        **{name: getattr(run.state, name) for name in lasting},
        context=context,
        provider=writer.name,
        provenance=provenance,
    )
    shell = shells[context.plan.shell].title.lower()
    task = f"Task: {shell}. Testing point: {context.plan.testing_point}"
    pause = pause_at(run, Checkpoint.CONTEXT, "Is this the right evidence?")
    return StepResult(state, " ".join([*graph.notes, task]), pause=pause)


async def build_vignette(run: StoredRun, ctx: StepContext) -> StepResult:
    shown_at = 0.0

    async def show(so_far: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at >= _SHOWN_EVERY_SECONDS:
            shown_at = time.monotonic()
            draft = draft_view(run.changed(state=run.state.drafted(vignette=so_far)))
            async with ctx.job.work() as work:
                if await store.is_current(work, run):
                    await threads.show(work, run.thread, {StatePart.DRAFT: draft}, subject=run.id)

    await ctx.require_verified_for_prompt()
    draft = await ctx.writer.vignette(run, show)
    pause = pause_at(run, Checkpoint.VIGNETTE, "Is the case right?") if draft.vignette else None
    return StepResult(run.state.changed(draft=draft), pause=pause)


async def write_stem(run: StoredRun, ctx: StepContext) -> StepResult:
    await ctx.require_verified_for_prompt()
    return StepResult(run.state.drafted(lead_in=await ctx.writer.lead_in(run)))


async def generate_distractors(run: StoredRun, ctx: StepContext) -> StepResult:
    await ctx.require_verified_for_prompt()
    options, argument = await ctx.writer.options(run)
    state = run.state.drafted(options=await arrange_options(run, ctx, options), argument=argument)
    return StepResult(state, pause=pause_at(run, Checkpoint.OPTIONS, "Are the options right?"))


async def tag(run: StoredRun, ctx: StepContext) -> StepResult:
    return StepResult(run.state.changed(profile=await ctx.writer.profile(run)))


async def arrange_options(
    run: StoredRun, ctx: StepContext, options: Sequence[Option]
) -> tuple[Option, ...]:
    """Numbers go in order. Otherwise the key takes each place in turn, as models favour some."""
    if order := in_numeric_order([option.text for option in options]):
        return tuple(options[place] for place in order)
    async with ctx.job.work() as work:
        place = await store.key_place(work, run)
    placed = [option for option in options if not option.correct]
    random.Random(str(run.id)).shuffle(placed)
    placed[place:place] = [option for option in options if option.correct]
    return tuple(placed)
