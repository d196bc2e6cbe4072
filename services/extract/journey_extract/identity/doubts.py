"""The two questions about identity that go to a person. Approving either says "one idea"."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.reviews import SAME_CONCEPT, Evidence, TaskDecided, TaskStated, Verdict
from journey_extract.concepts import concept_store, register
from journey_extract.concepts import store as links
from journey_extract.concepts.links import Link
from journey_extract.features import Change
from journey_extract.identity import store
from journey_extract.identity.sameness import survivor_first
from journey_extract.identity.store import Doubt
from journey_extract.reading.proposal import Named
from journey_runtime import Work
from journey_school.review_tasks import restate_tasks

DIVERGING_DEFINITION = "diverging_definition"
# Before the links, as the answer says what they are links to.
_PRIORITY = 1.5


async def restate_doubts(work: Work) -> None:
    doubts = await store.doubts(work)
    chunks = {chunk for each in doubts for chunk in (each.chunk, each.other_chunk)}
    present = {(e.chunk, e.proposed): e for e in await links.links_of_chunks(work, chunks)}
    decided = await store.decided(work, [each.task for each in doubts])
    tasks, moot = [], []
    for doubt in doubts:
        own = present.get((doubt.chunk, doubt.proposed))
        other = present.get((doubt.other_chunk, doubt.other_proposed))
        if own and other and (doubt.task in decided or _is_open(doubt, own, other)):
            tasks.append(_task(doubt, own, other))
        elif doubt.task not in decided and not (own and other):
            moot.append(doubt)
    await store.drop_doubts(work, moot)
    await restate_tasks(work, {"doubts": tasks})


def _is_open(doubt: Doubt, own: Link, other: Link) -> bool:
    """A merge, a split or a rejected link may have answered it."""
    if Verdict.REJECT in (own.verdict, other.verdict):
        return False
    return (own.concept == other.concept) == (doubt.kind == DIVERGING_DEFINITION)


def _task(doubt: Doubt, own: Link, other: Link) -> TaskStated:
    if doubt.kind == SAME_CONCEPT:
        title = f'Are "{own.name}" and "{other.name}" one concept?'
        cure = "Approve to merge them, or reject to keep them apart."
    else:
        title = f'Does "{own.name}" mean the same here as elsewhere?'
        cure = "Approve if it does. Reject to give this document's a concept of its own."
    return TaskStated(
        task=doubt.task,
        version=1,
        owner="extract",
        kind=doubt.kind,
        course=own.course,
        document=own.document,
        subject=own.proposed,
        parts=(str(other.proposed),),
        title=title,
        evidence=Evidence(
            summary=f"Here: {own.definition}\nElsewhere: {other.definition}\n{cure}",
            provider=doubt.provider,
            excerpts=tuple(each.excerpt for each in (own, other) if each.course == own.course),
        ),
        priority=_PRIORITY,
    )


async def decide_same_concept(work: Work, decisions: Sequence[TaskDecided]) -> Change:
    change = Change()
    for decision in decisions:
        pair, by = (decision.subject, UUID(decision.parts[0])), f"task:{decision.task}"
        family = await concept_store.families(work, pair)
        for merged in await store.merged_by(work, by, family):
            await concept_store.set_merge(work, merged, None, None)
        known = await concept_store.concepts(work, family)
        roots = {known[each].canonical for each in pair if each in known}
        if decision.verdict is Verdict.APPROVE and len(roots) == 2:
            kept, joining = survivor_first(*(known[root] for root in roots))
            await concept_store.set_merge(work, joining.id, kept.id, by)
        change |= await register.relink(work, family)
    return change


async def decide_diverging_definition(work: Work, decisions: Sequence[TaskDecided]) -> Change:
    change = Change()
    for decision in decisions:
        assert decision.document is not None
        own = await links.links_decided(work, [decision])
        apart = derived_id(decision.document, decision.subject, "apart")
        if decision.verdict is not Verdict.REJECT:
            await links.drop_move(work, decision.document, decision.subject)
        elif own:
            named = Named(name=f"{own[0].name} ({own[0].document_title})", type=own[0].type)
            await concept_store.enter(work, {apart: named})
            await concept_store.keep_apart(work, apart, decision.subject)
            await links.save_moves(work, [(decision.document, decision.subject)], apart)
        change |= await register.relink(work, (decision.subject, apart))
    return change
