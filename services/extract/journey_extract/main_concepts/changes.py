"""Ranks a document's stored concepts, and promotes one of its mentions."""

import asyncio
from collections.abc import Sequence

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk
from journey_extract.concepts import link_store, publish
from journey_extract.concepts.links import PassageLink, group_links
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_extract.main_concepts import store
from journey_extract.main_concepts.ranking import Ranking
from journey_extract.main_concepts.standing import placed
from journey_extract.reading import store as documents
from journey_extract.reading.store import CopiedDocument
from journey_extract.registered_hooks import follow
from journey_runtime import Problem, ServiceContext, Work
from journey_school.vectors import EmbedClient, Matrix


async def rank_document(
    ctx: ServiceContext[Deps], document: CopiedDocument, chunks: Sequence[Chunk]
) -> None:
    """The caller publishes the document's links afterwards."""
    async with ctx.work() as work:
        links = await link_store.links_of_document(work, document.id)
    as_read = [link.model_copy(update={"confidence": link.reader_confidence}) for link in links]
    concepts = group_links(as_read, lambda link: link.concept)
    ranking = await asyncio.to_thread(Ranking, concepts, chunks, document.kind, ctx.deps.vocabulary)
    places = await asyncio.to_thread(ranking.places, await _vectors(ctx, ranking.texts))
    by_name = {link.proposed: places[link.concept] for link in links}
    async with ctx.work() as work:
        await link_store.lock_register(work)
        now = await documents.document(work, document.id)
        if now is None or now.version != document.version:
            return
        # A restored version does not take on the main concepts of the versions after it.
        digest = derived_id(document.id, *(chunk.text for chunk in chunks))
        first_at = await store.note_text(work, document.id, digest)
        chosen = await store.chosen_by_people(work, document.id, before=first_at)
        links = await link_store.links_of_document(work, document.id)
        ranked = []
        for together in group_links(links, lambda link: link.concept).values():
            if place := by_name.get(together[0].proposed):
                is_chosen = any(link.proposed in chosen or link.stated_by for link in together)
                ranked += placed(together, place.rank, place.is_main or is_chosen)
        await store.save_ranking(work, document.id, ranked)


async def _vectors(ctx: ServiceContext[Deps], texts: Sequence[str]) -> Matrix | None:
    try:
        return await EmbedClient(ctx)(texts) if texts else None
    except Problem:
        return None  # The search for duplicates is refused too, and warns of it.


async def promote(work: Work[Deps], links: Sequence[PassageLink]) -> None:
    """Takes one concept's links in one document. Hold the register's lock."""
    document = links[0].document
    await store.add_promotions(work, document, {link.proposed for link in links})
    await store.save_ranking(work, document, placed(links, links[0].rank, is_main=True))
    await publish.publish_document(work, document, {link.chunk: {link.concept} for link in links})
    await follow(work, ConceptChange(frozenset([links[0].concept]), frozenset([document])))
