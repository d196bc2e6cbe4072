"""The two questions about identity that go to a person. Approving either says "one idea"."""

from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.reviews import (
    DIVERGING_DEFINITION,
    SAME_CONCEPT,
    Evidence,
    TaskDecided,
    TaskStated,
    Verdict,
)
from journey_extract.concepts import concept_store, link_store, publish
from journey_extract.concepts.links import PassageLink
from journey_extract.concepts.review_tasks import has_task
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_extract.duplicates import store
from journey_extract.duplicates.same_concept import survivor_first
from journey_extract.duplicates.store import IdentityDoubt
from journey_extract.reading.proposal import ConceptName
from journey_runtime import Work
from journey_school.review_tasks import restate_tasks

# Before the links, as the answer says what they are links to.
_PRIORITY = 1.5


async def publish_doubt_tasks(work: Work[Deps]) -> None:
    doubts = await store.doubts(work)
    chunks = {chunk for doubt in doubts for chunk in (doubt.chunk, doubt.other_chunk)}
    links = await link_store.links_of_chunks(work, chunks)
    present = {(link.chunk, link.proposed): link for link in links}
    decided = await store.decided(work, [doubt.task for doubt in doubts])
    tasks = []
    moot = []
    for doubt in doubts:
        link = present.get((doubt.chunk, doubt.proposed))
        other = present.get((doubt.other_chunk, doubt.other_proposed))
        if link and other and (doubt.task in decided or _is_open(doubt, link, other)):
            tasks.append(doubt_task(doubt, link, other))
        elif doubt.task not in decided and not (link and other):
            moot.append(doubt)
    await store.drop_doubts(work, moot)
    await restate_tasks(work, {"doubts": tasks})


def _is_open(doubt: IdentityDoubt, link: PassageLink, other: PassageLink) -> bool:
    """A merge, a split or a rejected link may have answered it. No one is asked about a mention."""
    if not all(has_task(side) and side.verdict is not Verdict.REJECT for side in (link, other)):
        return False
    return (link.concept == other.concept) == (doubt.kind == DIVERGING_DEFINITION)


def doubt_task(doubt: IdentityDoubt, link: PassageLink, other: PassageLink) -> TaskStated:
    if doubt.kind == SAME_CONCEPT:
        title = f'Are "{link.name}" and "{other.name}" one concept?'
        cure = "Approve to merge them, or reject to keep them apart."
    else:
        title = f'Does "{link.name}" mean the same here as elsewhere?'
        cure = "Approve if it does. Reject to give this document's a concept of its own."
    return TaskStated(
        task=doubt.task,
        version=1,
        owner="extract",
        kind=doubt.kind,
        course=link.course,
        document=link.document,
        subject=link.proposed,
        parts=(str(other.proposed),),
        title=title,
        evidence=Evidence(
            summary=f"Here: {link.definition}\nElsewhere: {other.definition}\n{cure}",
            provider=doubt.provider,
            excerpts=tuple(shown.excerpt for shown in (link, other) if shown.course == link.course),
        ),
        priority=_PRIORITY,
    )


async def decide_same_concept(work: Work[Deps], decision: TaskDecided) -> ConceptChange:
    pair = (decision.subject, UUID(decision.parts[0]))
    by = f"task:{decision.task}"
    family = await concept_store.families(work, pair)
    for merged in await store.merged_by(work, by, family):
        await concept_store.set_merge(work, merged, None, None)
    known = await concept_store.concepts(work, family)
    roots = {known[concept].canonical for concept in pair if concept in known}
    if decision.verdict is Verdict.APPROVE and len(roots) == 2:
        survivor, joining = survivor_first(*(known[root] for root in roots))
        await concept_store.set_merge(work, joining.id, survivor.id, by)
    return await publish.relink(work, family)


async def decide_diverging_definition(work: Work[Deps], decision: TaskDecided) -> ConceptChange:
    assert decision.document is not None
    apart = derived_id(decision.document, decision.subject, "apart")
    if decision.verdict is not Verdict.REJECT:
        await link_store.drop_move(work, decision.document, decision.subject)
    elif links := await link_store.links_decided(work, [decision]):
        name = f"{links[0].name} ({links[0].document_title})"
        await concept_store.enter(work, {apart: ConceptName(name=name, type=links[0].type)})
        await concept_store.keep_apart(work, apart, decision.subject)
        await link_store.save_moves(work, [(decision.document, decision.subject)], apart)
    return await publish.relink(work, (decision.subject, apart))
