"""Applies what people decide in the review queue."""

from collections.abc import Sequence

from journey_contracts.reviews import (
    DOUBTFUL_CONCEPT_LINK,
    LINK_KINDS,
    USMLE_TAGS,
    Outcome,
    TaskDecided,
    Verdict,
)
from journey_extract.concepts import link_store, publish
from journey_extract.concepts.links import group_links
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange, Decide
from journey_extract.registered_hooks import FEATURES, follow
from journey_extract.verdicts.store import save_verdicts, standing_sequences
from journey_runtime import Work


async def on_tasks_decided(decisions: list[TaskDecided], work: Work[Deps]) -> None:
    if ours := [decision for decision in decisions if decision.owner == "extract"]:
        # Their first answer may have been lost, which is why they were sent again.
        for repeated in await apply_decisions(work, ours):
            work.publish(repeated.answer(Outcome.APPLIED), cause=repeated)


async def apply_decisions(work: Work[Deps], decisions: Sequence[TaskDecided]) -> list[TaskDecided]:
    """Returns those that it had applied before."""
    await link_store.lock_register(work)
    standing = await standing_sequences(work, [decision.task for decision in decisions])
    fresh = []
    repeated = []
    for decision in decisions:
        if decision.sequence > standing.get(decision.task, 0):
            standing[decision.task] = decision.sequence
            fresh.append(decision)
        elif decision.sequence == standing[decision.task]:
            repeated.append(decision)
        else:
            work.publish(decision.answer(Outcome.SUPERSEDED), cause=decision)
    await save_verdicts(work, fresh)
    if on_links := [decision for decision in fresh if decision.kind in LINK_KINDS]:
        await _apply_to_links(work, on_links)
    for decision in fresh:
        if decision.kind not in LINK_KINDS:
            if change := await _decider(decision.kind)(work, decision):
                await follow(work, change)
            _answer(work, decision)
    return repeated


async def _apply_to_links(work: Work[Deps], decisions: Sequence[TaskDecided]) -> None:
    links = await link_store.links_decided(work, decisions)
    patches = await publish.publish_chunk_links(work, {link.chunk for link in links})
    decided_on = group_links(links, lambda link: f"{link.document}/{link.proposed}")
    changed = []
    for decision in decisions:
        # Each decision is in the graph once its own chunks are.
        decided_links = decided_on.get(f"{decision.document}/{decision.subject}", [])
        for link in decided_links:
            work.project(patches[link.chunk], cause=decision)
        _answer(work, decision)
        if decision.verdict is not Verdict.APPROVE or decision.kind == DOUBTFUL_CONCEPT_LINK:
            changed += decided_links
    await publish.publish_concepts(work, {link.concept for link in links}, watched=False)
    # A ranking may have closed a task while its decision was on the way.
    overtaken = {link.document for link in links if link.verdict and link.is_main is False}
    await publish.publish_link_tasks(work, overtaken)
    if changed:
        concepts = frozenset(link.concept for link in changed)
        await follow(work, ConceptChange(concepts, frozenset(link.document for link in changed)))


async def _apply_to_tags(work: Work[Deps], decision: TaskDecided) -> None:
    await publish.publish_concepts(work, [decision.subject])


def _decider(kind: str) -> Decide:
    if kind == USMLE_TAGS:
        return _apply_to_tags
    return next(feature.decides[kind] for feature in FEATURES if kind in feature.decides)


def _answer(work: Work, decision: TaskDecided) -> None:
    work.report_when_in_graph(decision.watched)
    work.publish(decision.answer(Outcome.APPLIED), cause=decision)
