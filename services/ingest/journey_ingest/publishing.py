"""A document's life: taken in, parsed, sent on as chunks, and withdrawn."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Chunk, DocumentChunked
from journey_contracts.external import OutsideEventAnswered
from journey_ingest import chunks, history, reading, senders, store
from journey_ingest.history import ChunkCounts, DocumentChange
from journey_ingest.lookalikes import note_lookalike
from journey_ingest.parsing.ocr import OCR_NAME
from journey_ingest.parsing.parsed import PARSER_VERSION
from journey_ingest.reading import Reading
from journey_ingest.released_passages import publish_released_passages
from journey_ingest.status import DocumentStatus, stages_from, status_from
from journey_ingest.store import StoredDocument, Upload
from journey_runtime import Job, JobRun, Work
from journey_runtime.read_models import published_state

# The same file that comes sooner than this after a sign of progress is only a double click.
_SILENT_FOR = timedelta(seconds=30)
_OVERTAKEN = "The file was replaced or withdrawn before it had been read."


class ParseDocument(Job):
    document: Subject

    @property
    def watched(self) -> Subject:
        return self.document


class SendChunksAgain(Job):
    """A migration queues it, for a service whose copy has gained columns."""

    document: UUID


class SendReleasedPassages(Job):
    """A migration queues it, for a document that was released before there was such an event."""

    document: UUID


async def take_in(work: Work, document_id: UUID, upload: Upload) -> DocumentChange | None:
    """Adds the document or gives it its next version. None if that would change nothing."""
    earlier = await store.document(work, document_id)
    change = _change(earlier, upload)
    if earlier is not None and change is None and await _would_be_read_better(work, earlier):
        change = DocumentChange.REPLAYED
    if change is not None:
        await read_anew(work, document_id, upload, change)
    return change


async def read_anew(work: Work, document_id: UUID, upload: Upload, change: DocumentChange) -> None:
    document = await store.save_version(work, document_id, upload, change)
    subject = document.subject
    if document.released:
        await publish_released_passages(work, document)
    if change is DocumentChange.RETRIED:
        await senders.wait_for_next_version(work, subject)
    work.queue(ParseDocument(document=subject))
    await store.record(
        work, ProgressReported(subject=subject, stage="ingest", state=Progress.RUNNING)
    )


def _change(earlier: StoredDocument | None, upload: Upload) -> DocumentChange | None:
    if earlier is None:
        return DocumentChange.ADDED
    if earlier.withdrawn:
        return DocumentChange.RESTORED
    if earlier.sha256 != upload.sha256:
        return DocumentChange.REPLACED
    if needs_another_try(earlier):
        return DocumentChange.RETRIED
    if (earlier.kind, earlier.title) != (upload.kind, upload.title):
        return DocumentChange.CORRECTED
    return None


async def _would_be_read_better(work: Work, document: StoredDocument) -> bool:
    """Without Claude, what it has read from pictures would be lost."""
    if document.parser_version >= PARSER_VERSION or is_processing(document):
        return False
    readers = {chunk.transcribed_by for chunk in await store.chunks_of(work, document.id)}
    return readers <= {None, OCR_NAME} or work.deps.llm is not None


def _status(document: StoredDocument) -> DocumentStatus:
    return status_from(stages_from(document.reports), document.withdrawn)


def is_processing(document: StoredDocument) -> bool:
    return _status(document) is DocumentStatus.PROCESSING


def needs_another_try(document: StoredDocument) -> bool:
    if is_processing(document):
        return datetime.now(UTC) - document.heard_at > _SILENT_FOR
    return _status(document) is DocumentStatus.FAILED


async def parse_document(job: ParseDocument, run: JobRun) -> None:
    async with run.work() as work:
        document = await store.existing(work, job.document.id)
    if document.subject != job.document:
        return
    found = await reading.read(run, document, job.document)

    async with run.finish() as work:
        await store.lock_documents(work)
        # A newer file or a withdrawal may have overtaken this one.
        current = await store.existing(work, document.id)
        if current.subject == job.document:
            await put_in_use(work, current, found)


async def put_in_use(work: Work, document: StoredDocument, found: Reading) -> ChunkCounts:
    """The chunks of the document's latest version take the place of those before."""
    counts = await _publish(work, document, found.chunks, found.warnings)
    await store.save_wording(work, document.sha256, found.wording)
    await note_lookalike(work, document, found.wording)
    work.report_when_in_graph(document.subject)
    total = len(found.chunks)
    done = ProgressReported(
        subject=document.subject, stage="ingest", state=Progress.DONE, done=total, total=total
    )
    await store.record(work, done)
    await answer_senders(work, document.id)
    return counts


async def answer_senders(work: Work, document_id: UUID) -> None:
    """Tells outside systems whose file has been read, has failed, or was overtaken."""
    document = await store.existing(work, document_id)
    for sender in await senders.take_waiting_senders(work, document_id, document.version - 1):
        work.publish(OutsideEventAnswered.reject(sender, _OVERTAKEN, document_id))
    for report in document.reports:
        if report.stage == "ingest" and report.state is not Progress.RUNNING:
            for sender in await senders.take_waiting_senders(work, document_id, document.version):
                work.publish(
                    OutsideEventAnswered.accept(sender, document_id)
                    if report.state is Progress.DONE
                    else OutsideEventAnswered.reject(sender, report.detail or "", document_id)
                )


async def withdraw(work: Work, document: UUID) -> None:
    """The original stays, as originals are write-once."""
    await _publish(work, await store.mark_withdrawn(work, document), [], [])
    await answer_senders(work, document)


async def _publish(
    work: Work, document: StoredDocument, wanted: Sequence[Chunk], warnings: Sequence[str]
) -> ChunkCounts:
    await store.put_reading_aside(work, document.id)
    before = await store.replace_chunks(work, document.id, wanted)
    after = {chunk.id for chunk in wanted}
    counts = ChunkCounts(
        kept=len(before & after), added=len(after - before), removed=len(before - after)
    )
    await store.save_reading(work, document, warnings)
    await history.save_counts(work, document.id, document.version, counts)
    for gone in before - after:
        work.project(chunks.removed_chunk_patch(gone))
    work.project(chunks.resource_patch(document))
    for chunk in wanted:
        work.project(chunks.chunk_patch(document, chunk))
    for batch in chunks.in_batches(document, wanted):
        work.publish(batch)
    if document.released:
        await publish_released_passages(work, document)
    return counts


async def republish(work: Work) -> AsyncIterator[Event]:
    for document in await store.chunked_documents(work):
        for batch in await _batches_in_use(work, document):
            yield batch
    async for event in published_state(work):
        yield event


async def send_chunks_again(job: SendChunksAgain, run: JobRun) -> None:
    async with run.finish() as work:
        for batch in await _batches_in_use(work, await store.existing(work, job.document)):
            work.publish(batch)


async def send_released_passages(job: SendReleasedPassages, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_documents(work)
        await publish_released_passages(work, await store.existing(work, job.document))


async def _batches_in_use(work: Work, document: StoredDocument) -> list[DocumentChunked]:
    version = document.chunked_version
    kept = await store.chunks_of(work, document.id)
    # One that was chunked again meanwhile has just been published anyway.
    if not version or version != (await store.existing(work, document.id)).chunked_version:
        return []
    # A newer file that is still unread may have another kind or title.
    in_use = (await history.versions_of(work, document.id))[version - 1]
    return chunks.in_batches(document.as_of(in_use), kept)
