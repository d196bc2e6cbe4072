"""Keeps the read models of chunks, links and concepts, and updates each item that they affect."""

from collections.abc import Iterable
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.documents import DocumentChunked
from journey_item_bank.items import lifecycle, store
from journey_item_bank.sources import store as sources
from journey_runtime import Work
from journey_runtime.read_models import BatchArrival, register_batch


async def on_document_chunked(batch: DocumentChunked, work: Work) -> None:
    await store.lock_bank(work)
    await sources.save_chunks(work, batch)
    arrival = await register_batch(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is BatchArrival.PARTIAL:
        # Quoted words may have moved to a chunk of a later batch.
        return
    if arrival is BatchArrival.COMPLETE:
        await sources.save_document(work, batch)
    else:
        await sources.name_document(work, batch)
    citing = await sources.items_citing(work, document=batch.document)
    # What a withdrawn document taught may be in this one.
    orphaned = await sources.items_without_document(work, batch.course)
    await _follow_and_check(work, {*citing, *orphaned})


async def on_chunks_linked(linked: list[ChunkLinked], work: Work) -> None:
    await store.lock_bank(work)
    await sources.save_links(work, linked)
    chunks = {change.chunk for change in linked}
    await _follow_and_check(work, await sources.items_citing(work, chunks=chunks))


async def on_concepts_changed(changes: list[ConceptChanged], work: Work) -> None:
    await store.lock_bank(work)
    await sources.save_concepts(work, changes)
    for item in await sources.items_on(work, {change.concept for change in changes}):
        latest = await lifecycle.update_item(work, await store.versions_of(work, item))
        await lifecycle.tag_if_untagged(work, latest)


async def _follow_and_check(work: Work, items: Iterable[UUID]) -> None:
    for item in items:
        await lifecycle.update_item(work, await store.versions_of(work, item))
        await lifecycle.check_doubtful_sources(work, await store.versions_of(work, item))
