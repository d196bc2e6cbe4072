"""The steps that check a draft, store it, and decide where it goes."""

import asyncio

from journey_contracts.appraisals import Appraisal, Route
from journey_contracts.calls.embed import DuplicatesRequest, IndexedQuestion
from journey_contracts.courses import ItemGist
from journey_generation.parameters import Checkpoint, Mode
from journey_generation.runs.run import Pause, RunState, RunStatus, Step, StoredRun, Try
from journey_generation.workbench import events
from journey_generation.workflow.drafting import arranged
from journey_generation.workflow.outcomes import Outcome, pause_at
from journey_generation.workflow.scoring import faults_of, findings_of, route_of
from journey_generation.workflow.tools import Tools
from journey_items.checks import check_item
from journey_items.duplicates import repeat_findings
from journey_items.flaws.design import Design
from journey_items.rules import DUPLICATE_RULE, for_own_question, in_words, judged_by

MOST_CORRECTIONS = 2


async def detect_duplicates(run: StoredRun, tools: Tools) -> Outcome:
    # An item of the golden set is meant to be like the one that it was specified from.
    state = run.state if run.specification.golden_item else await compared(run, tools)
    if any(repeat.is_same for repeat in state.repeats) and not state.edited:
        appraisal = Appraisal(findings=tuple(repeat_findings(state.repeats)))
        return Outcome(state.changed(appraisal=appraisal), "It is a duplicate.", next=Step.WRITER)
    return Outcome(state)


async def compared(run: StoredRun, tools: Tools) -> RunState:
    """With the course's items and drafts, and with its objectives."""
    wanted, content, objective = run.specification, run.state.draft.content, run.state.objective
    question = IndexedQuestion(id=run.item, stem=content.stem, key=content.key.text)
    asked = DuplicatesRequest(course=run.course, questions=(question,), keep=not wanted.revision)
    gist = ItemGist(
        stem=content.stem,
        key=content.key.text,
        concepts=wanted.concept and (wanted.concept,),
        objective=objective and objective.id,
    )
    repeats = await tools.others.repeats(asked)
    alignment = await tools.others.alignment(run.course, gist)
    return run.state.changed(repeats=tuple(repeats), suggestions=alignment.objectives)


async def validate(run: StoredRun, tools: Tools) -> Outcome:
    state = run.state.changed(appraisal=await appraised(run, tools))
    blocking = [each for each in state.appraisal.findings if each.blocks]
    if blocking and state.corrections < MOST_CORRECTIONS and not state.edited:
        if tools.judges:
            await tools.require_verified()
        if draft := await tools.writer.corrected(run.changed(state=state)):
            state = state.changed(draft=draft, corrections=state.corrections + 1)
            state = state.drafted(options=await arranged(run, tools, draft.options))
            return Outcome(state, f"Corrected for: {in_words(blocking)}", next=Step.DUPLICATES)
    return with_findings(run, state)


async def appraised(run: StoredRun, tools: Tools) -> Appraisal:
    """By code and then, unless that has blocked it, by a model that does not see the key."""
    state, context = run.state, run.state.known_context
    objective = state.objective or (state.before and state.before.objective)
    design = Design(
        shell=state.provenance.shell,
        bloom=run.specification.bloom or context.plan.bloom,
        has_objective=bool(objective) or any(each.fits for each in state.suggestions),
        passages={passage.chunk: passage.text for passage in context.passages},
    )
    is_imported = state.before is not None and state.before.is_imported
    content = state.draft.content
    by_code = await asyncio.to_thread(
        check_item, content, tools.vocabulary, None if is_imported else design
    )
    findings = [*by_code.findings, *repeat_findings(state.repeats)]
    if state.before and state.before.is_own:
        findings = for_own_question(findings)
    checked = [*by_code.checked, DUPLICATE_RULE]
    if tools.judges and not any(each.blocks for each in findings):
        findings += await tools.judges.solve(content)
        checked += [rule.id for rule in judged_by("solver")]
    return Appraisal(findings=tuple(findings), checked=tuple(checked))


def with_findings(run: StoredRun, state: RunState) -> Outcome:
    findings = state.appraisal.findings
    pause: Pause | None = None
    if findings or run.specification.mode is Mode.MANUAL:
        pause = pause_at(run, Checkpoint.WARNINGS, "Go on as it is, edit it, or have it redone?")
    shown = [event for each in findings[:1] for event in events.highlight("findings", each.message)]
    return Outcome(state, in_words(findings) or "No rule is broken.", pause=pause, events=shown)


async def criticise(run: StoredRun, tools: Tools) -> Outcome:
    appraisal, wanted = run.state.appraisal, run.specification
    if tools.judges is None:
        return Outcome(
            run.state, "Without Claude there is no critic, so a person reviews it in full."
        )
    is_kept = wanted.revision or wanted.golden_item or run.state.edited
    if any(each.blocks for each in appraisal.findings) and not is_kept:
        return Outcome(run.state)
    await tools.require_verified()
    scores, flaws = await tools.judges.criticise(run)
    is_imported = run.state.before is not None and run.state.before.is_imported
    judged = [rule.id for rule in judged_by("critic") if not (is_imported and rule.generated_only)]
    found = [each for each in (*findings_of(scores), *flaws) if each.rule in judged]
    appraisal = Appraisal(
        findings=(*appraisal.findings, *found), checked=(*appraisal.checked, *judged), scores=scores
    )
    return Outcome(run.state.changed(appraisal=appraisal), f"The critic says: {scores.remarks}")


async def write(run: StoredRun, tools: Tools) -> Outcome:
    await tools.require_verified()
    state, context = run.state, run.state.known_context
    content = state.draft.content
    stored = Try(
        testing_point=context.plan.testing_point,
        content=content,
        findings=state.appraisal.findings,
        scores=state.appraisal.scores,
        faults=faults_of(state.appraisal),
    )
    links = (each.link for each in context.neighbours)
    return Outcome(
        state.changed(
            tries=(*state.tries, stored),
            related=tuple(link for link in links if content.mentions(link.concept_name)),
            provenance=state.provenance.model_copy(update={"dollars": run.dollars}),
        )
    )


async def route(run: StoredRun, tools: Tools) -> Outcome:
    state, wanted = run.state, run.specification
    if wanted.golden_item:
        return Outcome(state, ends=RunStatus.SCORED)
    faults = " ".join(state.tries[-1].faults)
    # A person's own wording is never thrown away. It goes to the bank with its findings.
    if not faults or state.edited or wanted.revision:
        chosen = route_of(state.appraisal)
        said = "Every score passes." if chosen is Route.CONFIRM else "It needs a full review."
        appraisal = state.appraisal.model_copy(update={"route": chosen})
        return Outcome(state.changed(appraisal=appraisal, handed_in=True), said)
    if len(state.tries) < wanted.tries:
        return Outcome(state, f"{faults} It is written again.", next=Step.CONTEXT)
    said = f"No draft was good enough in {len(state.tries)} tries. The last one: {faults}"
    return Outcome(state, said, ends=RunStatus.FAILED)
