import asyncio
from collections.abc import AsyncIterator
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.documents import DocumentChunked
from journey_ingest.chunks import events, reader
from journey_ingest.chunks import store as chunk_store
from journey_ingest.deps import Deps
from journey_ingest.documents import store
from journey_ingest.documents.kinds import kind_of
from journey_ingest.documents.lifecycle import (
    ParseDocument,
    ReadRemainingPictures,
    put_in_use,
    put_rereading_in_use,
)
from journey_ingest.documents.store import StoredDocument
from journey_ingest.releases.passages import publish_released_passages
from journey_runtime import Job, JobRun, Work
from journey_runtime.read_models import published_state
from journey_school.budgets.spending_limit import require_budget


class SendChunksAgain(Job):
    """A migration queues it, for a service whose copy has gained columns."""

    document: UUID


async def parse_document(job: ParseDocument, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        document = await store.get_document(work, job.document.id)
    if document.subject != job.document:
        return
    reading = await reader.read(run, document, job.document)
    kind = document.kind
    if job.is_kind_open:
        kind = await asyncio.to_thread(kind_of, reading.chunks, document.filename)

    async with run.finish() as work:
        await store.lock_documents(work)
        # A newer file or a withdrawal may have overtaken this one.
        current = await store.get_document(work, document.id)
        if current.subject == job.document:
            if kind is not current.kind:
                current = await store.set_kind(work, current, kind)
            await put_in_use(work, current, reading)


async def read_remaining_pictures(job: ReadRemainingPictures, run: JobRun[Deps]) -> None:
    """It waits until the model can be asked again."""
    async with run.work() as work:
        document = await store.get_document(work, job.document.id)
    if document.subject != job.document:
        return
    # Or the file would be parsed in vain for the rest of the month.
    await require_budget(run)
    reading = await reader.read(run, document, None)
    if reading.outage:
        raise reading.outage

    async with run.finish() as work:
        await store.lock_documents(work)
        current = await store.get_document(work, document.id)
        if current.subject == job.document:
            await put_rereading_in_use(work, current, reading)


class SendReleasedPassages(Job):
    """A migration queues it, for a document that was released before there was such an event."""

    document: UUID


async def send_released_passages(job: SendReleasedPassages, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_documents(work)
        await publish_released_passages(work, await store.get_document(work, job.document))


async def republish(work: Work) -> AsyncIterator[Event]:
    for document in await store.chunked_documents(work):
        for batch in await _batches_in_use(work, document):
            yield batch
    async for event in published_state(work):
        yield event


async def send_chunks_again(job: SendChunksAgain, run: JobRun) -> None:
    async with run.finish() as work:
        for batch in await _batches_in_use(work, await store.get_document(work, job.document)):
            work.publish(batch)


async def _batches_in_use(work: Work, document: StoredDocument) -> list[DocumentChunked]:
    version = document.chunked_version
    chunks = await chunk_store.chunks_of(work, document.id)
    # One that was chunked again meanwhile has just been published anyway.
    if not version or version != (await store.get_document(work, document.id)).chunked_version:
        return []
    # A newer file that is still unread may have another kind or title.
    in_use = (await store.versions_of(work, document.id))[version - 1]
    return events.in_batches(document.as_of(in_use), chunks)
