"""Keeps what this service needs of chunks, concepts, their links, and items."""

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.documents import DocumentChunked
from journey_contracts.items import ItemChanged
from journey_curriculum.store import lock_curriculum
from journey_curriculum.suggestions.store import queue_refresh
from journey_curriculum.teaching import store
from journey_curriculum.teaching.placement_store import follow_new_version
from journey_curriculum.term_records.store import save_item_versions
from journey_runtime import Work
from journey_runtime.read_models import BatchArrival, register_batch


async def on_document_chunked(batch: DocumentChunked, work: Work) -> None:
    await lock_curriculum(work)
    arrival = await register_batch(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is not BatchArrival.STALE:
        await store.save_passages(work, batch)
    if arrival is BatchArrival.COMPLETE:
        await store.drop_older_passages(work, batch.document, batch.version)
        await follow_new_version(work, batch.document)
        await queue_refresh(work, [batch.course])


async def on_concepts_changed(concepts: list[ConceptChanged], work: Work) -> None:
    await lock_curriculum(work)
    await store.save_concepts(work, concepts)
    courses = await store.courses_using(work, [change.concept for change in concepts])
    await queue_refresh(work, courses, placing=False)


async def on_chunks_linked(chunks: list[ChunkLinked], work: Work) -> None:
    """Confirming a link changes no suggestion."""
    await lock_curriculum(work)
    relinked = await store.save_links(work, chunks)
    await queue_refresh(work, await store.courses_of_chunks(work, relinked), placing=False)


async def on_items_changed(items: list[ItemChanged], work: Work) -> None:
    await store.save_items(work, items)
    await save_item_versions(work, items)
