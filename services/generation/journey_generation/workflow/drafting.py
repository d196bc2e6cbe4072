"""The steps that write a draft."""

import asyncio
import random
import time
from collections.abc import Sequence

from journey_contracts.calls.extract import TeachingRequest
from journey_contracts.items import ItemsRequest, Option, Provenance
from journey_generation.batches.planning import neediest_objective
from journey_generation.design.shells import shells_of
from journey_generation.parameters import Checkpoint
from journey_generation.runs import store
from journey_generation.runs.run import CONFIRMATION, Pause, RunState, Step, StoredRun
from journey_generation.runs.views import draft_of
from journey_generation.workbench import threads
from journey_generation.workbench.showing import show_course
from journey_generation.workbench.state import Part
from journey_generation.workflow.outcomes import EvidenceRevoked, Outcome, pause_at
from journey_generation.workflow.surroundings import surroundings_of
from journey_generation.workflow.tools import Tools
from journey_items.quantities import in_numeric_order
from journey_runtime import Hopeless, Problem

_SHOWN_EVERY_SECONDS = 0.25


async def init(run: StoredRun, tools: Tools) -> Outcome:
    wanted, others = run.specification, tools.others
    assert wanted.concept is not None
    if to_confirm := (await others.standing(run.course, wanted.concept)).confirmations:
        message = f"No passage is confirmed as teaching “{wanted.concept_name}”."
        if wanted.golden_item:
            raise Hopeless(message)
        cure = "Undo their rejection and confirm" if to_confirm[0].rejected else "Confirm"
        pause = Pause(
            at=CONFIRMATION, message=f"{message} {cure} these to go on.", confirmations=to_confirm
        )
        return Outcome(run.state, pause.message, next=Step.INIT, pause=pause)
    objective = wanted.objective
    # A batch has read the course and its gaps once for all its runs.
    if run.batch is None:
        outline, coverage = await asyncio.gather(
            others.outline(run.course), others.coverage(run.course)
        )
        objective = objective or neediest_objective(outline.objectives, coverage, wanted.concept)
        async with tools.job.work() as work:
            await show_course(work, run.thread, outline, coverage)
    asked = ItemsRequest(course=run.course, concept=wanted.concept)
    earlier = [] if wanted.golden_item else [each.content for each in await others.items(asked)]
    state = run.state.changed(
        objective=objective,
        asked_before=tuple(f"{each.lead_in[-300:]} ({each.key.text})" for each in earlier),
        quoted_before=tuple(source.quote for each in earlier for source in each.sources),
    )
    return Outcome(state, f"Writing on {wanted.concept_name}.")


async def compile_context(run: StoredRun, tools: Tools) -> Outcome:
    concept, writer = run.specification.concept, tools.writer
    assert concept is not None
    around = await surroundings_of(tools.job, tools.others, concept)
    asked = TeachingRequest(
        course=run.course, concept=concept, related=writer.neighbours, near=tuple(around.near)
    )
    try:
        teaching = await tools.others.teaching(asked)
    except Problem:
        raise EvidenceRevoked from None
    async with tools.job.work() as work:
        shells = await shells_of(work)
    context = await writer.compile(run, teaching, around, shells)
    provenance = Provenance(
        shell=context.plan.shell,
        paths=tuple(path.sentence for path in context.paths),
        prompts=run.state.provenance.prompts,
        notes=tuple(around.notes),
    )
    lasting = ("objective", "asked_before", "quoted_before", "tries", "guidance")
    state = RunState(
        **{name: getattr(run.state, name) for name in lasting},
        context=context,
        provider=writer.name,
        provenance=provenance,
    )
    shell = shells[context.plan.shell].title.lower()
    said = " ".join([*around.notes, f"Task: {shell}. Testing point: {context.plan.testing_point}"])
    return Outcome(
        state, said, pause=pause_at(run, Checkpoint.CONTEXT, "Is this the right evidence?")
    )


async def build_vignette(run: StoredRun, tools: Tools) -> Outcome:
    shown_at = 0.0

    async def show(so_far: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at >= _SHOWN_EVERY_SECONDS:
            shown_at = time.monotonic()
            draft = draft_of(run.changed(state=run.state.drafted(vignette=so_far)))
            async with tools.job.work() as work:
                query = "SELECT epoch FROM runs WHERE id = $1 FOR SHARE"
                if await work.db.fetchval(query, run.id) == run.epoch:
                    await threads.show(work, run.thread, {Part.DRAFT: draft}, subject=run.id)

    await _require_verified_for_a_prompt(tools)
    draft = await tools.writer.vignette(run, show)
    pause = pause_at(run, Checkpoint.VIGNETTE, "Is the case right?") if draft.vignette else None
    return Outcome(run.state.changed(draft=draft), pause=pause)


async def write_stem(run: StoredRun, tools: Tools) -> Outcome:
    await _require_verified_for_a_prompt(tools)
    return Outcome(run.state.drafted(lead_in=await tools.writer.lead_in(run)))


async def generate_distractors(run: StoredRun, tools: Tools) -> Outcome:
    await _require_verified_for_a_prompt(tools)
    options, argument = await tools.writer.options(run)
    state = run.state.drafted(options=await arranged(run, tools, options), argument=argument)
    return Outcome(state, pause=pause_at(run, Checkpoint.OPTIONS, "Are the options right?"))


async def tag(run: StoredRun, tools: Tools) -> Outcome:
    return Outcome(run.state.changed(profile=await tools.writer.profile(run)))


async def arranged(run: StoredRun, tools: Tools, options: Sequence[Option]) -> tuple[Option, ...]:
    """Numbers go in order. Otherwise the key takes each place in turn, as models favour some."""
    if order := in_numeric_order([option.text for option in options]):
        return tuple(options[place] for place in order)
    async with tools.job.work() as work:
        place = await store.key_place(work, run)
    placed = [option for option in options if not option.correct]
    random.Random(str(run.id)).shuffle(placed)
    placed[place:place] = [option for option in options if option.correct]
    return tuple(placed)


async def _require_verified_for_a_prompt(tools: Tools) -> None:
    if tools.judges:
        await tools.require_verified()
