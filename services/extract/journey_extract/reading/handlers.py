"""Stores a document's chunks, and queues the unread ones to be read for concepts."""

from journey_contracts.common_events import Subject
from journey_contracts.documents import DocumentChunked
from journey_extract.carry_over.new_version import carry_over
from journey_extract.concepts import link_store, publish
from journey_extract.deps import Deps
from journey_extract.reading import store
from journey_extract.reading.jobs import ReadChunks, report_progress
from journey_runtime import Work
from journey_runtime.read_models import BatchArrival, register_batch


async def on_document_chunked(batch: DocumentChunked, work: Work[Deps]) -> None:
    # A first version changes nothing in the register yet. Waiting would hold up other schools.
    if batch.version > 1:
        await link_store.lock_register(work)
    arrival = await register_batch(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is BatchArrival.STALE:
        return
    await store.save_batch(work, batch, complete=arrival is BatchArrival.COMPLETE)
    if arrival is BatchArrival.PARTIAL:
        return
    named = await link_store.named_in(work, batch.document)
    changed = await carry_over(work, batch.document, batch.version)
    changed |= await store.drop_older_chunks(work, batch.document, batch.version)
    if changed:
        now = await link_store.named_in(work, batch.document)
        touched = {
            chunk: named.get(chunk, set()) | now.get(chunk, set())
            for chunk in changed & {*named, *now}
        }
        await publish.publish_document(work, batch.document, touched)

    unread = [chunk for chunk in await store.chunks_of(work, batch.document) if not chunk.read_by]
    subject = Subject.document(batch.document, batch.version)
    for group in work.deps.concept_reader.groups(unread):
        work.queue(ReadChunks(document=subject, chunks=tuple(chunk.id for chunk in group)))
    await report_progress(work, batch.document)
