"""The steps that revise an item of the bank."""

from journey_contracts.calls.extract import VERIFIED_TEACHING, TeachingRequest
from journey_contracts.calls.item_bank import FIND_ITEMS, ItemsRequest
from journey_contracts.concepts import VerifiedPassage
from journey_contracts.items import LETTERS, BankedItem, ItemContent
from journey_generation.parameters import Oversight
from journey_generation.runs.run import (
    Change,
    Context,
    Draft,
    Plan,
    Revision,
    Specification,
    StoredRun,
)
from journey_generation.workflow.check_steps import appraise, compare_with_course, with_findings
from journey_generation.workflow.step import StepContext, StepResult
from journey_items.edits import edited
from journey_items.explanations import without_outdated
from journey_runtime import Hopeless, Problem


def revision_specification(
    item: BankedItem, revision: Revision, oversight: Oversight
) -> Specification:
    if item.version != revision.version:
        detail = f"The latest version is {item.version}. Read it, and edit that one."
        raise Problem(409, "item-has-changed", detail)
    return Specification(
        concept=item.concept,
        concept_name=item.concept_name or "an imported question",
        revision=revision,
        mode=oversight.mode,
        pauses=oversight.pauses,
    )


async def load_item(run: StoredRun, ctx: StepContext) -> StepResult:
    revision = run.specification.revision
    assert revision is not None
    (item,) = await ctx.job.call(FIND_ITEMS, ItemsRequest(items=(revision.item,)))
    if item.version != revision.version:
        raise Hopeless(f"The item now has version {item.version}. Read it, and edit that one.")
    argument = item.content.argument
    plan = Plan(
        shell=item.provenance.shell or "",
        bloom=(item.profile and item.profile.bloom) or 1,
        testing_point=argument.claim if argument else "",
        key_facts=tuple(source.quote for source in item.content.sources),
    )
    state = run.state.changed(
        before=item,
        context=Context(plan=plan, passages=await _cited_passages(item, ctx)),
        draft=Draft(**dict(item.content)),
        profile=item.profile,
        provider=ctx.writer.name,
        provenance=item.provenance,
    )
    return StepResult(state, f"Version {item.version} is loaded.")


async def _cited_passages(item: BankedItem, ctx: StepContext) -> tuple[VerifiedPassage, ...]:
    """Those that are still verified. The validator objects to any other."""
    if item.concept is None:
        return ()
    try:
        request = TeachingRequest(course=item.course, concept=item.concept, related=0)
        teaching = await ctx.job.call(VERIFIED_TEACHING, request)
    except Problem:
        return ()
    cited = {source.chunk for source in item.content.sources}
    return tuple(passage for passage in teaching.concept.passages if passage.chunk in cited)


async def apply_edit(run: StoredRun, ctx: StepContext) -> StepResult:
    revision = run.specification.revision
    before = run.state.before
    assert revision is not None
    assert before is not None
    content = edited(before.content, revision.edit).content if revision.edit else before.content
    state = run.state.changed(draft=Draft(**dict(content)))
    if instruction := " ".join(filter(None, (revision.instruction, *state.guidance))):
        await ctx.require_verified()
        draft = await ctx.writer.edited(run.changed(state=state), instruction)
        state = state.changed(draft=without_outdated(state.draft, draft).content)
    return StepResult(state)


async def revalidate(run: StoredRun, ctx: StepContext) -> StepResult:
    assert run.state.before is not None
    state = await compare_with_course(run, ctx)
    diff = changes_between(run.state.before.content, state.draft.content)
    appraisal = await appraise(run.changed(state=state), ctx)
    return with_findings(run, state.changed(appraisal=appraisal, diff=diff))


def changes_between(before: ItemContent, after: ItemContent) -> tuple[Change, ...]:
    old = _fields(before)
    new = _fields(after)
    changes = (
        Change(field=name, before=old.get(name, ""), after=new.get(name, "")) for name in old | new
    )
    return tuple(change for change in changes if change.before != change.after)


def _fields(item: ItemContent) -> dict[str, str]:
    fields = {"vignette": item.vignette, "lead_in": item.lead_in}
    for letter, option in zip(LETTERS, item.options, strict=False):
        fields |= {f"option {letter}": option.text, f"reason {letter}": option.reason}
    images = " ".join(str(image.id) for image in item.all_images)
    return fields | {"key": item.key_letter, "rationale": item.rationale, "images": images}
