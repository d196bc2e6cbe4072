"""Ranks a document's stored concepts, and promotes one of its mentions."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import BUILTIN, derived_id
from journey_contracts.documents import Chunk
from journey_extract.concepts import concept_store, link_store, publish
from journey_extract.concepts.links import PassageLink, group_links
from journey_extract.concepts.review_tasks import has_task
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_extract.main_concepts import store
from journey_extract.main_concepts.ranking import Ranking
from journey_extract.main_concepts.standing import placed
from journey_extract.main_concepts.titled import by_title, titled_passages
from journey_extract.reading import store as documents
from journey_extract.reading.store import CopiedDocument
from journey_extract.registered_hooks import follow
from journey_runtime import Problem, ServiceContext, Work, found
from journey_school.vectors import EmbedClient, Matrix


class _Place(NamedTuple):
    rank: int | None
    is_main: bool


async def rank_document(
    ctx: ServiceContext[Deps], document: CopiedDocument, chunks: Sequence[Chunk]
) -> None:
    """The caller publishes the document's links afterwards."""
    async with ctx.work() as work:
        links = await link_store.links_of_document(work, document.id)
    as_read = [
        link.model_copy(update={"confidence": link.reader_confidence})
        for link in links
        if not link.is_by_title
    ]
    concepts = group_links(as_read, lambda link: link.concept)
    ranking = await asyncio.to_thread(Ranking, concepts, chunks, document.kind, ctx.deps.vocabulary)
    places = await asyncio.to_thread(ranking.places, await _vectors(ctx, ranking.texts))
    by_name = {link.proposed: places[link.concept] for link in as_read}
    titled = await asyncio.to_thread(titled_passages, concepts, chunks)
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
        wanted = {}
        for concept, together in group_links(links, lambda link: link.concept).items():
            read = [link for link in together if not link.is_by_title]
            is_chosen = any(link.proposed in chosen or link.stated_by for link in together)
            if not read:
                wanted[concept] = _Place(together[0].rank, is_chosen)
            elif place := by_name.get(read[0].proposed):
                wanted[concept] = _Place(place.rank, place.is_main or is_chosen)
        await _place(work, document, links, wanted, titled)


async def _place(
    work: Work,
    document: CopiedDocument,
    links: Sequence[PassageLink],
    places: Mapping[UUID, _Place],
    titled: Mapping[UUID, Mapping[UUID, str]],
) -> None:
    """Gives the main concepts their titled passages, and then sets each link's standing."""
    # What was decided before ranking began is not asked again.
    settled = {link.concept for link in links if link.verdict and link.is_main is None}
    titled = {
        concept: titled.get(concept, {})
        for concept, place in places.items()
        if place.is_main and concept not in settled
    }
    of_main = [link for link in links if link.concept in titled]
    register = await concept_store.concepts(work, {link.proposed for link in of_main})
    added = []
    for concept, together in group_links(of_main, lambda link: link.concept).items():
        # They join a task that it has anyway. A link that was split off would lead them astray.
        standing = placed(together, None, is_main=True, titled=titled[concept])
        asked = [link for link in standing if has_task(link)]
        covered = {link.chunk for link in asked}
        own = (link for link in asked if register[link.proposed].canonical == concept)
        if like := next(own, None):
            added += [
                (like.proposed, by_title(like, chunk, quote))
                for chunk, quote in titled[concept].items()
                if chunk not in covered
            ]
    await link_store.add_links(work, document, added, BUILTIN)
    now = await link_store.links_of_document(work, document.id)
    ranked = []
    for concept, together in group_links(now, lambda link: link.concept).items():
        if place := places.get(concept):
            ranked += placed(together, place.rank, place.is_main, titled.get(concept, ()))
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
    concept = links[0].concept
    every = await link_store.links_of_document(work, document)
    concepts = group_links(every, lambda link: link.concept)
    chunks = await documents.chunks_of(work, document)
    titled = await asyncio.to_thread(titled_passages, concepts, chunks)
    copied = found(await documents.document(work, document), "document")
    await _place(work, copied, every, {concept: _Place(links[0].rank, is_main=True)}, titled)
    touched = {*(link.chunk for link in links), *titled.get(concept, ())}
    await publish.publish_document(work, document, {chunk: {concept} for chunk in touched})
    await follow(work, ConceptChange(frozenset([concept]), frozenset([document])))
