"""Two concepts that ground to one standard term are put before a person as perhaps one."""

from uuid import UUID

from journey_contracts.reviews import SAME_CONCEPT
from journey_contracts.standard_terms import ConceptGrounded
from journey_extract.concepts import concept_store
from journey_extract.concepts import store as links
from journey_extract.identity import doubts, store
from journey_extract.identity.store import Doubt
from journey_runtime import Job, JobRun, Work


class CompareGroundings(Job):
    """A job, as a handler that waited for one school's register would hold up the others."""

    concepts: tuple[UUID, ...]


async def on_concepts_grounded(groundings: list[ConceptGrounded], work: Work) -> None:
    await work.db.executemany(
        """
        INSERT INTO groundings AS kept (concept, version, term) VALUES ($1, $2, $3)
        ON CONFLICT (institution, concept) DO UPDATE SET version = $2, term = $3
        WHERE kept.version < $2
        """,
        [(each.concept, each.version, each.term and each.term.id) for each in groundings],
    )
    work.queue(CompareGroundings(concepts=tuple(each.concept for each in groundings)))


async def compare_groundings(job: CompareGroundings, run: JobRun) -> None:
    async with run.finish() as work:
        await _doubt_pairs(work, job.concepts)


async def _doubt_pairs(work: Work, concepts: tuple[UUID, ...]) -> None:
    pairs = await work.db.fetch(
        """
        SELECT own.concept, other.concept AS other, own.term
        FROM groundings AS own JOIN groundings AS other USING (term)
        WHERE own.concept = ANY($1) AND own.concept <> other.concept ORDER BY 1, 2
        """,
        concepts,
    )
    if not pairs:
        return
    await links.lock_register(work)
    best = await links.best_links(work, {pair[end] for pair in pairs for end in (0, 1)})
    found = [
        Doubt.between(SAME_CONCEPT, best[own], best[other], f"both are {term}", 1)
        for own, other, term in pairs
        if own in best
        and other in best
        and not await concept_store.are_kept_apart(work, [own], [other])
    ]
    await store.add_doubts(work, found, replacing=False)
    await doubts.restate_doubts(work)
