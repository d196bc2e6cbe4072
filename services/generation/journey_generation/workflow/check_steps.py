"""The steps that check a draft, store it, and decide where it goes."""

import asyncio

from journey_contracts.appraisals import Appraisal, Route
from journey_contracts.calls.embed import FIND_DUPLICATES, DuplicatesRequest, IndexedQuestion
from journey_contracts.courses import ItemGist
from journey_generation.parameters import Checkpoint, Mode
from journey_generation.runs.run import MOST_CORRECTIONS, RunState, RunStatus, Step, StoredRun, Try
from journey_generation.workbench import events
from journey_generation.workflow.draft_steps import arrange_options
from journey_generation.workflow.pass_marks import faults_of, findings_of, route_of
from journey_generation.workflow.step import StepContext, StepResult, pause_at
from journey_items.alignment import align_items
from journey_items.checks import check_item
from journey_items.duplicates import repeat_findings
from journey_items.flaws.design import Design
from journey_items.rules import DUPLICATE_RULE, for_own_question, in_words, judged_by


async def detect_duplicates(run: StoredRun, ctx: StepContext) -> StepResult:
    # An item of the golden set is meant to be like the one that it was specified from.
    state = run.state if run.specification.golden_item else await compare_with_course(run, ctx)
    if any(repeat.is_same for repeat in state.repeats) and not state.edited:
        appraisal = Appraisal(findings=tuple(repeat_findings(state.repeats)))
        return StepResult(
            state.changed(appraisal=appraisal), "It is a duplicate.", next=Step.WRITER
        )
    return StepResult(state)


async def compare_with_course(run: StoredRun, ctx: StepContext) -> RunState:
    """With the course's items and drafts, and with its objectives."""
    spec = run.specification
    content = run.state.draft.content
    objective = run.state.objective
    question = IndexedQuestion(id=run.item, stem=content.stem, key=content.key.text)
    request = DuplicatesRequest(course=run.course, questions=(question,), keep=not spec.revision)
    gist = ItemGist(
        stem=content.stem,
        key=content.key.text,
        concepts=spec.concept and (spec.concept,),
        objective=objective and objective.id,
    )
    repeats = (await ctx.job.call(FIND_DUPLICATES, request)).get(question.id, [])
    (alignment,) = await align_items(ctx.job, run.course, [gist])
    return run.state.changed(repeats=tuple(repeats), suggestions=alignment.objectives)


async def validate(run: StoredRun, ctx: StepContext) -> StepResult:
    state = run.state.changed(appraisal=await appraise(run, ctx))
    blocking = [finding for finding in state.appraisal.findings if finding.blocks]
    if blocking and state.corrections < MOST_CORRECTIONS and not state.edited:
        await ctx.require_verified_for_prompt()
        if draft := await ctx.writer.corrected(run.changed(state=state)):
            state = state.changed(draft=draft, corrections=state.corrections + 1)
            state = state.drafted(options=await arrange_options(run, ctx, draft.options))
            return StepResult(state, f"Corrected for: {in_words(blocking)}", next=Step.DUPLICATES)
    return with_findings(run, state)


async def appraise(run: StoredRun, ctx: StepContext) -> Appraisal:
    """By code and then, unless that has blocked it, by a model that does not see the key."""
    state = run.state
    context = run.state.known_context
    objective = state.objective or (state.before and state.before.objective)
    design = Design(
        shell=state.provenance.shell,
        bloom=run.specification.bloom or context.plan.bloom,
        has_objective=bool(objective) or any(suggestion.fits for suggestion in state.suggestions),
        passages={passage.chunk: passage.text for passage in context.passages},
    )
    is_imported = state.before and state.before.is_imported
    content = state.draft.content
    by_code = await asyncio.to_thread(
        check_item, content, ctx.job.deps.vocabulary, None if is_imported else design
    )
    findings = [*by_code.findings, *repeat_findings(state.repeats)]
    if state.before and state.before.is_own:
        findings = for_own_question(findings)
    checked = [*by_code.checked, DUPLICATE_RULE]
    if ctx.judges and not any(finding.blocks for finding in findings):
        findings += await ctx.judges.solve(content)
        checked += [rule.id for rule in judged_by("solver")]
    return Appraisal(findings=tuple(findings), checked=tuple(checked))


def with_findings(run: StoredRun, state: RunState) -> StepResult:
    findings = state.appraisal.findings
    pause = None
    if findings or run.specification.mode is Mode.MANUAL:
        pause = pause_at(run, Checkpoint.WARNINGS, "Go on as it is, edit it, or have it redone?")
    shown = events.highlight("findings", findings[0].message) if findings else []
    return StepResult(state, in_words(findings) or "No rule is broken.", pause=pause, events=shown)


async def criticise(run: StoredRun, ctx: StepContext) -> StepResult:
    appraisal = run.state.appraisal
    spec = run.specification
    if ctx.judges is None:
        return StepResult(
            run.state, "Without Claude there is no critic, so a person reviews it in full."
        )
    is_kept = spec.revision or spec.golden_item or run.state.edited
    if any(finding.blocks for finding in appraisal.findings) and not is_kept:
        return StepResult(run.state)
    await ctx.require_verified()
    scores, flaws = await ctx.judges.criticise(run)
    is_imported = run.state.before and run.state.before.is_imported
    judged = [rule.id for rule in judged_by("critic") if not (is_imported and rule.generated_only)]
    found = [finding for finding in (*findings_of(scores), *flaws) if finding.rule in judged]
    appraisal = Appraisal(
        findings=(*appraisal.findings, *found), checked=(*appraisal.checked, *judged), scores=scores
    )
    return StepResult(run.state.changed(appraisal=appraisal), f"The critic says: {scores.remarks}")


async def store_try(run: StoredRun, ctx: StepContext) -> StepResult:
    await ctx.require_verified()
    state = run.state
    context = run.state.known_context
    content = state.draft.content
    stored = Try(
        testing_point=context.plan.testing_point,
        content=content,
        findings=state.appraisal.findings,
        scores=state.appraisal.scores,
        faults=faults_of(state.appraisal),
    )
    links = (neighbour.link for neighbour in context.neighbours)
    return StepResult(
        state.changed(
            tries=(*state.tries, stored),
            related=tuple(link for link in links if content.mentions(link.concept_name)),
            provenance=state.provenance.model_copy(update={"dollars": run.dollars}),
        )
    )


async def route(run: StoredRun, ctx: StepContext) -> StepResult:
    state = run.state
    spec = run.specification
    if spec.golden_item:
        return StepResult(state, ends=RunStatus.SCORED)
    faults = " ".join(state.tries[-1].faults)
    # A person's own wording is never thrown away. It goes to the bank with its findings.
    if not faults or state.edited or spec.revision:
        chosen = route_of(state.appraisal)
        narration = "Every score passes." if chosen is Route.CONFIRM else "It needs a full review."
        appraisal = state.appraisal.model_copy(update={"route": chosen})
        return StepResult(state.changed(appraisal=appraisal, handed_in=True), narration)
    if len(state.tries) < spec.tries:
        return StepResult(state, f"{faults} It is written again.", next=Step.CONTEXT)
    narration = f"No draft was good enough in {len(state.tries)} tries. The last one: {faults}"
    return StepResult(state, narration, ends=RunStatus.FAILED)
