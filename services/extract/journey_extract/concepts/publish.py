"""Tells review, the graph and other services what the register now holds. Callers hold its lock."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.concepts import ChunkLinked, ConceptChanged, ConceptTeachingChanged
from journey_contracts.graph import Patch
from journey_contracts.outlines import CourseConceptChanged
from journey_extract.concepts import concept_store, link_store
from journey_extract.concepts.concept import Concept, CourseUse, described
from journey_extract.concepts.events import chunk_linked, course_concepts, teaching_changed
from journey_extract.concepts.links import group_links
from journey_extract.concepts.patches import concept_patch, links_patch
from journey_extract.concepts.review_tasks import link_tasks
from journey_extract.concepts.usmle_tags import (
    TagConcepts,
    lacks_a_cell,
    standing_tags,
    tag_edges,
    tag_tasks,
)
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_runtime import Work
from journey_runtime.read_models import publish_changed, published_store, publishing
from journey_school.review_tasks import restate_tasks

_MOST_EXCERPTS = 4


async def publish_document(
    work: Work[Deps], document: UUID, named: Mapping[UUID, set[UUID]]
) -> None:
    """`named` is from `link_store.named_in`, and may be of chunks that have since been dropped."""
    await publish_link_tasks(work, [document])
    await publish_chunks(work, named)
    await publish_concepts(work, {concept for in_chunk in named.values() for concept in in_chunk})


async def relink(work: Work[Deps], concepts: Collection[UUID]) -> ConceptChange:
    """After a merge, a split or its undoing, with the concepts on both sides of it."""
    family = await concept_store.families(work, concepts)
    await link_store.move_links(work, family)
    chunks = await link_store.chunks_naming(work, family)
    await publish_chunks(work, chunks)
    await publish_concepts(work, family)
    documents = frozenset(chunks.values())
    await publish_link_tasks(work, documents)
    return ConceptChange(frozenset(family), documents)


async def publish_link_tasks(work: Work[Deps], documents: Collection[UUID]) -> None:
    threshold = work.deps.settings.teaches_threshold
    for document in documents:
        tasks = link_tasks(await link_store.links_of_document(work, document), threshold)
        await restate_tasks(work, {f"links/{document}": tasks})


async def publish_chunks(work: Work[Deps], chunks: Collection[UUID]) -> None:
    for patch in (await publish_chunk_links(work, chunks)).values():
        work.project(patch)


async def publish_chunk_links(work: Work[Deps], chunks: Collection[UUID]) -> dict[UUID, Patch]:
    """Returns each one's patch, which the caller must project."""
    threshold = work.deps.settings.teaches_threshold
    links = group_links(await link_store.links_of_chunks(work, chunks), lambda link: link.chunk)
    stated = await link_store.relations_of_chunks(work, chunks)
    relations = map_reduce(stated, lambda relation: relation.chunk)
    linked = [chunk_linked(chunk, links.get(chunk, ()), threshold) for chunk in chunks]
    await publish_changed(work, ChunkLinked, linked)
    return {
        chunk: links_patch(chunk, links.get(chunk, ()), relations.get(chunk, ()), threshold)
        for chunk in chunks
    }


async def publish_concepts(
    work: Work[Deps], concepts: Collection[UUID], *, watched: bool = True
) -> None:
    """Each of them, with all that is merged with it.

    If no status waits for their patches, those that have not changed are left out.
    """
    settings = work.deps.settings
    family = await concept_store.families(work, concepts)
    best = await link_store.best_links(work, family)
    names = await concept_store.names_in_use(work, family)
    live = await concept_store.supported(work, family)
    verdicts = await concept_store.tag_verdicts(work, family)
    confirmed = await concept_store.confirmed(work, family)
    updated = [
        described(
            concept,
            best.get(concept.id),
            names.get(concept.id, ()),
            live=concept.canonical in live,
            is_confirmed=concept.id in confirmed,
        )
        for concept in (await concept_store.concepts(work, family)).values()
    ]
    await concept_store.save_descriptions(work, updated)
    tags = {
        concept.id: tag_edges(concept, best.get(concept.id), verdicts.get(concept.id), settings)
        for concept in updated
    }
    patches = [concept_patch(concept, tags[concept.id]) for concept in updated]
    if watched:
        for patch in patches:
            work.project(patch)
    else:
        await work.project_changed(patches)
    changes = [
        concept.change(standing_tags(concept, verdicts.get(concept.id))) for concept in updated
    ]
    await publish_changed(work, ConceptChanged, changes)
    top = await link_store.top_links(work, family, _MOST_EXCERPTS)
    uses = defaultdict(list, await concept_store.uses_of(work, family, settings.teaches_threshold))
    teaching = [
        teaching_changed(concept, top.get(concept.id, ()), uses[concept.id], tags[concept.id])
        for concept in updated
    ]
    await publish_changed(work, ConceptTeachingChanged, teaching)
    await _publish_course_concepts(work, updated, uses)
    for concept in filter(lacks_a_cell, updated):
        if concept.id in best or any(use.is_added for use in uses[concept.id]):
            await work.queue_unless_waiting(TagConcepts())
            break
    tasks = {
        f"tags/{concept.id}": tag_tasks(concept, best.get(concept.id), settings)
        for concept in updated
    }
    await restate_tasks(work, tasks)


async def _publish_course_concepts(
    work: Work, concepts: Collection[Concept], uses: Mapping[UUID, list[CourseUse]]
) -> None:
    """A course that has lost one of these concepts is told so."""
    scopes = {concept.id: f"courses/{concept.id}" for concept in concepts}
    published = await published_store.published_in_scopes(
        work, CourseConceptChanged, scopes.values()
    )
    left = {"is_taught": False, "is_confirmed": False}
    wanted = {key: event.model_copy(update=left) for key, event in published.items()}
    for concept in concepts:
        wanted |= {event.key: event for event in course_concepts(concept, uses[concept.id])}
    changed = publishing.changed_states(list(wanted.values()), published)
    await publishing.publish_in_scopes(
        work, changed, {event.key: scopes[event.concept] for event in changed}
    )


async def audit(
    work: Work, action: str, concept: UUID, detail: str | None = None, course: UUID | None = None
) -> None:
    name = (await concept_store.names_of(work, [concept]))[concept]
    work.audit(action, concept, name, course=course, detail=detail)
