"""Merges a document's concepts with those that are the same under another name.

Each merge is an alias like a person's, so a person can undo it.
"""

from collections.abc import Awaitable, Callable, Sequence
from itertools import product
from uuid import UUID

from journey_contracts.calls.embed import NearNames
from journey_contracts.reviews import SAME_CONCEPT
from journey_extract.concepts import concept_store, register
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.store import best_links, lock_register
from journey_extract.features import Change
from journey_extract.identity import store
from journey_extract.identity.sameness import Sameness, by_cosine, by_synonym, survivor_first
from journey_extract.identity.similarity import near_names, not_compared
from journey_extract.identity.store import Doubt
from journey_extract.reading.store import Document
from journey_runtime import JobRun, Problem, Work
from journey_terminology.names import fold

Judge = Callable[[Sequence[Concept], Sequence[Concept]], Sameness]


async def join_concepts(
    run: JobRun, document: Document, follow: Callable[[Work, Change], Awaitable[None]]
) -> list[str]:
    """Returns warnings."""
    async with run.work() as work:
        names = await store.names_in(work, document)
    least = run.deps.settings.same_concept_cosine
    try:
        near, warnings = await near_names(run, names, least), []
    except Problem as problem:
        near, warnings = [], [not_compared(problem)]

    async with run.work() as work:
        await lock_register(work)
        joined: set[UUID] = set()
        for pair in await store.synonyms_in(work, document.id):
            if await _join(work, *pair, by_synonym, "synonym") is Sameness.SAME:
                joined.update(pair)
        for reply in near:
            joined |= await _join_near(work, reply)
        if joined:
            await follow(work, await register.relink(work, joined))
    return warnings


async def _join_near(work: Work, near: NearNames) -> set[UUID]:
    named = await concept_store.named(work, {n for e in near.pairs for n in (e.name, e.near)})
    joined: set[UUID] = set()
    for each in near.pairs:
        ones, others = (sorted(named.get(fold(name), ())) for name in (each.name, each.near))
        for pair in product(ones, others):
            sameness = await _join(work, *pair, by_cosine, "cosine")
            if sameness is Sameness.SAME:
                joined.update(pair)
            elif sameness is Sameness.DOUBTFUL:
                await _ask_a_person(work, pair, near.model, each.cosine)
    return joined


async def _join(work: Work, one: UUID, other: UUID, judge: Judge, by: str) -> Sameness | None:
    """None where that is settled: they are one already, or a person has parted them."""
    if one == other:
        return None
    known = await concept_store.concepts(work, await concept_store.families(work, (one, other)))
    roots = known[known[one].canonical], known[known[other].canonical]
    ones, others = ([c for c in known.values() if c.canonical == root.id] for root in roots)
    if roots[0].id == roots[1].id or await concept_store.are_kept_apart(
        work, [each.id for each in ones], [each.id for each in others]
    ):
        return None
    sameness = judge(ones, others)
    if sameness is Sameness.SAME:
        kept, merged = survivor_first(*roots)
        await concept_store.set_merge(work, merged.id, kept.id, by)
    return sameness


async def _ask_a_person(work: Work, pair: Sequence[UUID], model: str, cosine: float) -> None:
    """Only about two concepts that are both taught."""
    threshold = work.deps.settings.teaches_threshold
    best = await best_links(work, pair)
    if all(each in best and best[each].stands(threshold) for each in pair):
        await store.add_doubts(
            work, [Doubt.between(SAME_CONCEPT, best[pair[0]], best[pair[1]], model, cosine)]
        )
