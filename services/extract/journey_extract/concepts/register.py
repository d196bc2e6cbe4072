"""Tells review and the graph of what the register now holds. Callers hold its lock."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from uuid import UUID

from journey_contracts.base import Event
from journey_extract.concepts import store
from journey_extract.concepts.links import Link, grouped
from journey_extract.concepts.patches import concept_patch, links_patch
from journey_extract.concepts.tasks import restated
from journey_extract.settings import ExtractSettings
from journey_runtime.work import Work


async def publish_document(work: Work, document: UUID) -> None:
    threshold = work.runtime.settings_as(ExtractSettings).teaches_threshold
    links = await store.links_of_document(work, document)
    await _restate_tasks(work, document, links)
    for chunk, together in grouped(links, lambda link: link.chunk).items():
        work.project(links_patch(chunk, together, threshold))
    await project_concepts(work, {link.concept for link in links})


async def forget_chunks(work: Work, document: UUID, dropped: Mapping[UUID, list[UUID]]) -> None:
    for chunk, concepts in dropped.items():
        if concepts:
            work.project(links_patch(chunk, [], threshold=1))
    await _restate_tasks(work, document, await store.links_of_document(work, document))
    await project_concepts(work, {concept for each in dropped.values() for concept in each})


async def project_concepts(work: Work, concepts: Collection[UUID]) -> None:
    settings = work.runtime.settings_as(ExtractSettings)
    best = await store.best_links(work, concepts)
    gates = settings.tags_written_from, settings.tags_trusted_from
    for concept in concepts:
        work.project(concept_patch(concept, best.get(concept), *gates))


async def _restate_tasks(work: Work, document: UUID, links: Sequence[Link]) -> None:
    threshold = work.runtime.settings_as(ExtractSettings).teaches_threshold
    changed = restated(links, await store.stated_tasks(work, document), threshold)
    await store.save_tasks(work, changed)
    for task in changed:
        work.publish(task)


async def republish(work: Work) -> AsyncIterator[Event]:
    for task in (await store.stated_tasks(work)).values():
        yield task
