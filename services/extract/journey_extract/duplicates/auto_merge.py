"""Merges a document's concepts with those that are the same under another name.

Each merge is an alias like a person's, so a person can undo it.
"""

from collections.abc import Callable, Sequence
from itertools import product
from uuid import UUID

from journey_contracts.calls.embed import NearNames
from journey_contracts.reviews import SAME_CONCEPT
from journey_extract.concepts import concept_store, publish
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.link_store import best_links, lock_register
from journey_extract.deps import Deps
from journey_extract.duplicates import store
from journey_extract.duplicates.same_concept import Sameness, by_cosine, by_synonym, survivor_first
from journey_extract.duplicates.similarity import near_names, not_compared
from journey_extract.duplicates.store import IdentityDoubt
from journey_extract.reading.store import CopiedDocument
from journey_extract.registered_hooks import follow
from journey_runtime import JobRun, Problem, Work
from journey_terminology.names import fold

Judge = Callable[[Sequence[Concept], Sequence[Concept]], Sameness]


async def merge_duplicates(run: JobRun[Deps], document: CopiedDocument) -> list[str]:
    """Returns warnings."""
    async with run.work() as work:
        names = await store.names_in(work, document)
    least = run.deps.settings.same_concept_cosine
    try:
        near = await near_names(run, names, least)
        warnings = []
    except Problem as problem:
        near = []
        warnings = [not_compared(problem)]

    async with run.work() as work:
        await lock_register(work)
        joined: set[UUID] = set()
        for pair in await store.synonyms_in(work, document.id):
            if await _join(work, *pair, by_synonym, "synonym") is Sameness.SAME:
                joined.update(pair)
        for reply in near:
            joined |= await _join_near(work, reply)
        if joined:
            await follow(work, await publish.relink(work, joined))
    return warnings


async def _join_near(work: Work[Deps], near: NearNames) -> set[UUID]:
    names = {name for match in near.pairs for name in (match.name, match.near)}
    named = await concept_store.named(work, names)
    joined: set[UUID] = set()
    for match in near.pairs:
        firsts, seconds = (sorted(named.get(fold(name), ())) for name in (match.name, match.near))
        for pair in product(firsts, seconds):
            sameness = await _join(work, *pair, by_cosine, "cosine")
            if sameness is Sameness.SAME:
                joined.update(pair)
            elif sameness is Sameness.DOUBTFUL:
                await _ask_a_person(work, pair, near.model, match.cosine)
    return joined


async def _join(work: Work, first: UUID, second: UUID, judge: Judge, by: str) -> Sameness | None:
    """None where that is settled: they are one already, or a person has parted them."""
    if first == second:
        return None
    known = await concept_store.concepts(work, await concept_store.families(work, (first, second)))
    roots = known[known[first].canonical], known[known[second].canonical]
    firsts, seconds = (
        [concept for concept in known.values() if concept.canonical == root.id] for root in roots
    )
    first_ids = [concept.id for concept in firsts]
    second_ids = [concept.id for concept in seconds]
    if first_ids == second_ids or await concept_store.are_kept_apart(work, first_ids, second_ids):
        return None
    sameness = judge(firsts, seconds)
    if sameness is Sameness.SAME:
        survivor, merged = survivor_first(*roots)
        await concept_store.set_merge(work, merged.id, survivor.id, by)
    return sameness


async def _ask_a_person(work: Work[Deps], pair: Sequence[UUID], model: str, cosine: float) -> None:
    """Its task opens only while both concepts are taught, which ranking has yet to settle."""
    best = await best_links(work, pair)
    if all(concept in best for concept in pair):
        doubt = IdentityDoubt.between(SAME_CONCEPT, best[pair[0]], best[pair[1]], model, cosine)
        await store.add_doubts(work, [doubt])
