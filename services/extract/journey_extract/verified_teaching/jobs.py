"""Publishes the teaching of concepts that were stored before it travelled as events."""

from more_itertools import chunked

from journey_extract.concept_structure.jobs import publish_prerequisites
from journey_extract.concepts import concept_store, publish
from journey_extract.concepts.link_store import lock_register
from journey_extract.deps import Deps
from journey_runtime import Job, JobRun

# Few enough that people's edits do not wait long for the register's lock.
_CONCEPTS_AT_ONCE = 200


class PublishTeaching(Job):
    """A migration queues it."""


async def publish_teaching(job: PublishTeaching, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        stored = await concept_store.all_ids(work)
    for concepts in chunked(stored, _CONCEPTS_AT_ONCE):
        async with run.work() as work:
            await lock_register(work)
            await publish_prerequisites(work, concepts)
            await publish.publish_concepts(work, concepts, watched=False)
