from journey_contracts.common_events import Subject
from journey_contracts.documents import DocumentChunked
from journey_embed.passages import store
from journey_embed.passages.jobs import EmbedDocument
from journey_runtime import Work
from journey_runtime.read_models import BatchArrival, register_batch


async def on_document_chunked(batch: DocumentChunked, work: Work) -> None:
    await store.lock_passages(work)
    arrival = await register_batch(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is BatchArrival.STALE:
        return
    earlier_inputs = await store.save_passages(work, batch)
    if arrival is BatchArrival.COMPLETE:
        earlier_inputs += await store.drop_older_passages(work, batch.document, batch.version)
        work.queue(EmbedDocument(document=Subject.document(batch.document, batch.version)))
    await store.drop_unused_vectors(work, earlier_inputs)
