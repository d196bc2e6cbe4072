"""Tells review, the graph and other services what the register now holds. Callers hold its lock."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged, ConceptTeachingChanged
from journey_contracts.graph import Patch
from journey_contracts.outlines import CourseConceptChanged
from journey_extract.concepts import concept_store, store
from journey_extract.concepts.concept import Concept, CourseUse, described
from journey_extract.concepts.links import StandingRelation, grouped
from journey_extract.concepts.patches import chunk_linked, concept_patch, links_patch
from journey_extract.concepts.tags import tag_edges, tag_tasks
from journey_extract.concepts.tasks import link_tasks
from journey_extract.concepts.teaching_event import course_concepts, teaching_changed
from journey_extract.features import Change
from journey_runtime import Work
from journey_runtime.read_models import publish_changed
from journey_runtime.read_models.publishing import (
    changed_states,
    publish_in_scopes,
    published_in_scopes,
)
from journey_school.review_tasks import restate_tasks

_MOST_EXCERPTS = 4


async def restate_document(work: Work, document: UUID, named: Mapping[UUID, set[UUID]]) -> None:
    """`named` is from `store.named_in`, and may be of chunks that have since been dropped."""
    await restate_link_tasks(work, [document])
    await restate_chunks(work, named)
    await restate_concepts(work, {concept for each in named.values() for concept in each})


async def relink(work: Work, concepts: Collection[UUID]) -> Change:
    """After a merge, a split or its undoing, with the concepts on both sides of it."""
    family = await concept_store.families(work, concepts)
    await store.move_links(work, family)
    chunks = await store.chunks_naming(work, family)
    await restate_chunks(work, chunks)
    await restate_concepts(work, family)
    documents = frozenset(chunks.values())
    await restate_link_tasks(work, documents)
    return Change(frozenset(family), documents)


async def restate_link_tasks(work: Work, documents: Collection[UUID]) -> None:
    threshold = work.deps.settings.teaches_threshold
    for document in documents:
        tasks = link_tasks(await store.links_of_document(work, document), threshold)
        await restate_tasks(work, {f"links/{document}": tasks})


async def restate_chunks(work: Work, chunks: Collection[UUID]) -> None:
    for patch in (await announce_chunks(work, chunks)).values():
        work.project(patch)


async def announce_chunks(work: Work, chunks: Collection[UUID]) -> dict[UUID, Patch]:
    """Returns each one's patch, which the caller must project."""
    threshold = work.deps.settings.teaches_threshold
    links = grouped(await store.links_of_chunks(work, chunks), lambda link: link.chunk)
    relations: dict[UUID, list[StandingRelation]] = defaultdict(list)
    for relation in await store.relations_of_chunks(work, chunks):
        relations[relation.chunk].append(relation)
    linked = [chunk_linked(chunk, links.get(chunk, ()), threshold) for chunk in chunks]
    await publish_changed(work, ChunkLinked, linked)
    return {
        chunk: links_patch(chunk, links.get(chunk, ()), relations[chunk], threshold)
        for chunk in chunks
    }


async def restate_concepts(work: Work, concepts: Collection[UUID], *, watched: bool = True) -> None:
    """Each of them, with all that is merged with it.

    If no status waits for their patches, those that have not changed are left out.
    """
    settings = work.deps.settings
    family = await concept_store.families(work, concepts)
    best = await store.best_links(work, family)
    names = await concept_store.names_in_use(work, family)
    live = await concept_store.supported(work, family)
    verdicts = await concept_store.tag_verdicts(work, family)
    now = [
        described(each, best.get(each.id), names.get(each.id, ()), each.canonical in live)
        for each in (await concept_store.concepts(work, family)).values()
    ]
    await concept_store.save_descriptions(work, now)
    tags = {
        concept.id: tag_edges(concept, best.get(concept.id), verdicts.get(concept.id), settings)
        for concept in now
    }
    patches = [concept_patch(concept, tags[concept.id]) for concept in now]
    if watched:
        for patch in patches:
            work.project(patch)
    else:
        await work.project_changed(patches)
    await publish_changed(work, ConceptChanged, [each.change for each in now])
    top = await store.top_links(work, family, _MOST_EXCERPTS)
    uses = defaultdict(list, await concept_store.uses_of(work, family, settings.teaches_threshold))
    teaching = [
        teaching_changed(concept, top.get(concept.id, ()), uses[concept.id], tags[concept.id])
        for concept in now
    ]
    await publish_changed(work, ConceptTeachingChanged, teaching)
    await _publish_course_concepts(work, now, uses)
    tasks = {f"tags/{each.id}": tag_tasks(each, best.get(each.id), settings) for each in now}
    await restate_tasks(work, tasks)


async def _publish_course_concepts(
    work: Work, concepts: Collection[Concept], uses: Mapping[UUID, list[CourseUse]]
) -> None:
    """A course that has lost one of these concepts is told so."""
    scopes = {concept.id: f"courses/{concept.id}" for concept in concepts}
    published = await published_in_scopes(work, CourseConceptChanged, scopes.values())
    left = {"is_taught": False, "is_confirmed": False}
    wanted = {key: event.model_copy(update=left) for key, event in published.items()}
    for concept in concepts:
        wanted |= {event.key: event for event in course_concepts(concept, uses[concept.id])}
    changed = changed_states(list(wanted.values()), published)
    await publish_in_scopes(work, changed, {event.key: scopes[event.concept] for event in changed})
