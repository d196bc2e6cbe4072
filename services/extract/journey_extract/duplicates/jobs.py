"""Two concepts that ground to one standard term are put before a person as perhaps one."""

from uuid import UUID

from journey_contracts.reviews import SAME_CONCEPT
from journey_extract.concepts import concept_store, link_store
from journey_extract.deps import Deps
from journey_extract.duplicates import review_tasks, store
from journey_extract.duplicates.store import IdentityDoubt
from journey_runtime import Job, JobRun


class CompareGroundings(Job):
    """A job, as a handler that waited for one school's register would hold up the others."""

    concepts: tuple[UUID, ...]


async def compare_groundings(job: CompareGroundings, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        if not (pairs := await store.same_term_pairs(work, job.concepts)):
            return
        await link_store.lock_register(work)
        concepts = {key for first, second, _ in pairs for key in (first, second)}
        best = await link_store.best_links(work, concepts)
        found = [
            IdentityDoubt.between(SAME_CONCEPT, best[first], best[second], f"both are {term}", 1)
            for first, second, term in pairs
            if first in best
            and second in best
            and not await concept_store.are_kept_apart(work, [first], [second])
        ]
        await store.add_doubts(work, found, replacing=False)
        await review_tasks.publish_doubt_tasks(work)
