import asyncio
from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.reviews import TaskStated
from journey_extract.concept_edits import edits
from journey_extract.concepts import concept_store, link_store, publish
from journey_extract.concepts.links import PassageLink, group_links
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_extract.main_concepts import listing, store
from journey_extract.main_concepts.changes import promote, rank_document
from journey_extract.main_concepts.schemas import (
    ConceptInDocument,
    ConceptStatus,
    MainConcepts,
    SelectedConcept,
)
from journey_extract.main_concepts.selection import concept_called, link_selected
from journey_extract.reading import store as documents
from journey_extract.reading.store import ReadingProgress
from journey_extract.registered_hooks import follow
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import STAFF, Context, Page, Paging, RequestContext, Routes
from journey_runtime.read_models.published_store import published_in_scopes
from journey_terminology.names import fold

routes = Routes("concepts")


@routes.get("/v1/documents/{document}/concepts", STAFF)
async def list_main_concepts(document: UUID, ctx: Context[Deps]) -> MainConcepts:
    """What the document is about, with the concepts that people have promoted or decided on."""
    async with ctx.work() as work:
        return await _main_concepts(work, await _visible_document(work, ctx, document))


@routes.get("/v1/documents/{document}/mentions", STAFF)
async def list_mentions(
    document: UUID,
    ctx: Context[Deps],
    window: Paging,
    q: Annotated[str, Query(max_length=200)] = "",
) -> Page[ConceptInDocument]:
    """The other concepts that it names, by rank. `q` finds them by any part of any name."""
    async with ctx.work() as work:
        await _visible_document(work, ctx, document)
        links = await link_store.links_of_document(work, document)
        register = await concept_store.concepts(work, {link.concept for link in links})
    mentions = [
        concept
        for concept in listing.listed(links, register, ctx.deps.settings.teaches_threshold)
        if concept.status is ConceptStatus.MENTIONED
        and any(fold(q) in fold(name) for name in (concept.name, *concept.aliases))
    ]
    return window.page_of(mentions)


@routes.route("PUT", "/v1/documents/{document}/concepts/{concept}", STAFF)
async def promote_mention(document: UUID, concept: UUID, ctx: Context[Deps]) -> ConceptInDocument:
    """Makes a mention a main concept, which opens its task. To take that back, reject the task."""
    async with ctx.work() as work:
        await link_store.lock_register(work)
        reading = await _visible_document(work, ctx, document)
        return await _as_main_concept(work, reading, concept)


@routes.post("/v1/documents/{document}/concepts", STAFF)
async def add_main_concept(
    document: UUID, body: SelectedConcept, ctx: Context[Deps]
) -> ConceptInDocument:
    """Makes words of the document a main concept, which opens its task.

    Words that name a mention promote it. Sending the same words again changes nothing.
    """
    named = await asyncio.to_thread(edits.identified, body.name, ctx.deps.vocabulary)
    async with ctx.work() as work:
        await link_store.lock_register(work)
        reading = await _visible_document(work, ctx, document)
        _require_read(reading)
        links = await link_store.links_of_document(work, document)
        concept = await concept_called(work, named, document, links)
        if any(link.concept == concept.id for link in links):
            await _as_main_concept(work, reading, concept.id)
        await link_selected(work, reading, concept, body)
        return await _as_main_concept(work, reading, concept.id)


@routes.post("/v1/documents/{document}/ranking", STAFF)
async def rank_again(document: UUID, ctx: Context[Deps]) -> MainConcepts:
    """For a document with `needs_ranking`. Closes the open tasks of all but its main concepts."""
    async with ctx.work() as work:
        reading = await _visible_document(work, ctx, document)
        chunks = await documents.chunks_of(work, document)
    _require_read(reading)
    await rank_document(ctx, reading, chunks)
    async with ctx.work() as work:
        await link_store.lock_register(work)
        await publish.publish_document(work, document, await link_store.named_in(work, document))
        await follow(work, ConceptChange(documents=frozenset([document])))
        work.audit("document.ranked", document, reading.title, course=reading.course)
        return await _main_concepts(work, reading)


async def _main_concepts(work: Work[Deps], reading: ReadingProgress) -> MainConcepts:
    document = reading.id
    # Versions are read first, so that a change in between can only get a decision refused.
    tasks = await published_in_scopes(work, TaskStated, [f"links/{document}"])
    versions = {task.task: task.version for task in tasks.values()}
    links = await link_store.links_of_document(work, document)
    register = await concept_store.concepts(work, {link.concept for link in links})
    main = listing.main_concepts(links, register, versions, work.deps.settings.teaches_threshold)
    groups = await store.groups_mostly_of(work, reading.course, [row.id for row in main.items])
    return main.model_copy(update={"groups": tuple(groups)})


async def _as_main_concept(
    work: Work[Deps], reading: ReadingProgress, concept: UUID
) -> ConceptInDocument:
    threshold = work.deps.settings.teaches_threshold
    links = await _links_to(work, reading.id, concept)
    if not any(listing.is_asked(link, threshold) for link in links):
        await promote(work, links)
        await publish.audit(work, "concept.promoted", concept, reading.title, reading.course)
        links = await _links_to(work, reading.id, concept)
    register = await concept_store.concepts(work, [concept])
    return listing.described(links, register[concept], threshold)


def _require_read(reading: ReadingProgress) -> None:
    if not reading.finished:
        raise Problem(409, "not-ready", "The document is still being read. Try again after that.")


async def _visible_document(work: Work, ctx: RequestContext, document: UUID) -> ReadingProgress:
    reading = await documents.reading_of(work, document)
    if reading is None or not ctx.caller.may_see(reading.course):
        raise not_found("document")
    return reading


async def _links_to(work: Work, document: UUID, concept: UUID) -> list[PassageLink]:
    links = await link_store.links_of_document(work, document)
    return found(group_links(links, lambda link: link.concept).get(concept), "concept")
