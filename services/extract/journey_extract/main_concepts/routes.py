from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_extract.concepts import link_store, publish
from journey_extract.concepts.links import PassageLink, group_links
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_extract.main_concepts import listing
from journey_extract.main_concepts.changes import promote, rank_document
from journey_extract.main_concepts.schemas import ConceptInDocument, ConceptStatus, MainConcepts
from journey_extract.reading import store as documents
from journey_extract.reading.store import ReadingProgress
from journey_extract.registered_hooks import follow
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import STAFF, Context, Page, Paging, RequestContext, Routes
from journey_terminology.names import fold

routes = Routes("concepts")


@routes.get("/v1/documents/{document}/concepts", STAFF)
async def list_main_concepts(document: UUID, ctx: Context[Deps]) -> MainConcepts:
    """What the document is about, with the concepts that people have promoted or decided on."""
    async with ctx.work() as work:
        await _visible_document(work, ctx, document)
        links = await link_store.links_of_document(work, document)
    return listing.main_concepts(links, ctx.deps.settings.teaches_threshold)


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
    mentions = [
        concept
        for concept in listing.listed(links, ctx.deps.settings.teaches_threshold)
        if concept.status is ConceptStatus.MENTIONED
        and any(fold(q) in fold(name) for name in (concept.name, *concept.aliases))
    ]
    return window.page_of(mentions)


@routes.route("PUT", "/v1/documents/{document}/concepts/{concept}", STAFF)
async def promote_mention(document: UUID, concept: UUID, ctx: Context[Deps]) -> ConceptInDocument:
    """Makes a mention a main concept, which opens its task. To take that back, reject the task."""
    threshold = ctx.deps.settings.teaches_threshold
    async with ctx.work() as work:
        await link_store.lock_register(work)
        reading = await _visible_document(work, ctx, document)
        links = await _links_to(work, document, concept)
        if not any(listing.is_asked(link, threshold) for link in links):
            await promote(work, links)
            await publish.audit(work, "concept.promoted", concept, reading.title, reading.course)
        return listing.described(await _links_to(work, document, concept), threshold)


@routes.post("/v1/documents/{document}/ranking", STAFF)
async def rank_again(document: UUID, ctx: Context[Deps]) -> MainConcepts:
    """For a document with `needs_ranking`. Closes the open tasks of all but its main concepts."""
    async with ctx.work() as work:
        reading = await _visible_document(work, ctx, document)
        chunks = await documents.chunks_of(work, document)
    if not reading.finished:
        raise Problem(409, "not-ready", "The document is still being read. Try again after that.")
    await rank_document(ctx, reading, chunks)
    async with ctx.work() as work:
        await link_store.lock_register(work)
        await publish.publish_document(work, document, await link_store.named_in(work, document))
        await follow(work, ConceptChange(documents=frozenset([document])))
        work.audit("document.ranked", document, reading.title, course=reading.course)
        links = await link_store.links_of_document(work, document)
    return listing.main_concepts(links, ctx.deps.settings.teaches_threshold)


async def _visible_document(work: Work, ctx: RequestContext, document: UUID) -> ReadingProgress:
    reading = await documents.reading_of(work, document)
    if reading is None or not ctx.caller.may_see(reading.course):
        raise not_found("document")
    return reading


async def _links_to(work: Work, document: UUID, concept: UUID) -> list[PassageLink]:
    links = await link_store.links_of_document(work, document)
    return found(group_links(links, lambda link: link.concept).get(concept), "concept")
