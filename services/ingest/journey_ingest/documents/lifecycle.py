"""A document's lifecycle: a new version, its chunks put in use, and withdrawal."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Chunk
from journey_contracts.external import OutsideEventAnswered
from journey_ingest.chunks import events
from journey_ingest.chunks import store as chunk_store
from journey_ingest.chunks.reader import ChunkedFile
from journey_ingest.deps import Deps
from journey_ingest.documents import store
from journey_ingest.documents.schemas import ChunkCounts, DocumentChange, Upload
from journey_ingest.documents.status import DocumentStatus, stages_from, status_from
from journey_ingest.documents.store import StoredDocument
from journey_ingest.documents.version_suggestions import suggest_predecessor
from journey_ingest.parsing.model import PARSER_VERSION
from journey_ingest.releases.passages import publish_released_passages
from journey_ingest.submissions.store import take_waiting_senders, wait_for_next_version
from journey_runtime import Job, Work

# The same file that comes sooner than this after a sign of progress is only a double click.
_SILENT_FOR = timedelta(seconds=30)
_OVERTAKEN = "The file was replaced or withdrawn before it had been read."


class ParseDocument(Job):
    document: Subject
    is_kind_open: bool = False
    """Its sender did not say what kind it is, so its content decides."""

    @property
    def watched(self) -> Subject:
        return self.document


class ReadRemainingPictures(Job):
    """It watches nothing, as the document is in use meanwhile, with a warning."""

    document: Subject


async def add_or_update(
    work: Work[Deps], document_id: UUID, upload: Upload, is_kind_open: bool = False
) -> DocumentChange | None:
    """Adds the document or gives it its next version. None if that would change nothing."""
    earlier = await store.find_document(work, document_id)
    change = _change_made_by(earlier, upload)
    if earlier is not None and change is None and await _would_be_read_better(work, earlier):
        change = DocumentChange.REPLAYED
    if change is not None:
        await start_version(work, document_id, upload, change, is_kind_open)
    return change


async def start_version(
    work: Work,
    document_id: UUID,
    upload: Upload,
    change: DocumentChange,
    is_kind_open: bool = False,
) -> None:
    document = await store.save_version(work, document_id, upload, change)
    subject = document.subject
    if document.released:
        await publish_released_passages(work, document)
    if change is DocumentChange.RETRIED:
        await wait_for_next_version(work, subject)
    work.queue(ParseDocument(document=subject, is_kind_open=is_kind_open))
    await store.save_progress(
        work, ProgressReported(subject=subject, stage="ingest", state=Progress.RUNNING)
    )


def _change_made_by(earlier: StoredDocument | None, upload: Upload) -> DocumentChange | None:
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


async def _would_be_read_better(work: Work[Deps], document: StoredDocument) -> bool:
    """Not if what a language model has read from its pictures would be lost."""
    if document.parser_version >= PARSER_VERSION or is_processing(document):
        return False
    chunks = await chunk_store.chunks_of(work, document.id)
    return all(map(work.deps.transcriber.can_read_again, chunks))


def _status(document: StoredDocument) -> DocumentStatus:
    return status_from(stages_from(document.reports), document.withdrawn)


def is_processing(document: StoredDocument) -> bool:
    return _status(document) is DocumentStatus.PROCESSING


def needs_another_try(document: StoredDocument) -> bool:
    if is_processing(document):
        return datetime.now(UTC) - document.heard_at > _SILENT_FOR
    return _status(document) is DocumentStatus.FAILED


async def put_in_use(work: Work, document: StoredDocument, reading: ChunkedFile) -> ChunkCounts:
    """The chunks of the document's latest version take the place of those before."""
    counts = await _replace_chunks(work, document, reading.chunks, reading.warnings)
    await store.save_fingerprint(work, document.sha256, reading.fingerprint)
    await suggest_predecessor(work, document, reading.fingerprint)
    work.report_when_in_graph(document.subject)
    total = len(reading.chunks)
    done = ProgressReported(
        subject=document.subject, stage="ingest", state=Progress.DONE, done=total, total=total
    )
    await store.save_progress(work, done)
    await answer_senders(work, document.id)
    if reading.outage:
        work.queue(ReadRemainingPictures(document=document.subject))
    return counts


async def put_rereading_in_use(
    work: Work, document: StoredDocument, reading: ChunkedFile
) -> ChunkCounts | None:
    """As the document's next version. None if its chunks are as they were, so it gets none."""
    is_in_use = document.chunked_version == document.version
    if is_in_use and reading.chunks == await chunk_store.chunks_of(work, document.id):
        await store.mark_chunked(work, document, reading.warnings)
        return None
    replayed = await store.save_version(work, document.id, document, DocumentChange.REPLAYED)
    return await put_in_use(work, replayed, reading)


async def answer_senders(work: Work, document_id: UUID) -> None:
    """Tells outside systems whose file has been read, has failed, or was overtaken."""
    document = await store.get_document(work, document_id)
    for sender in await take_waiting_senders(work, document_id, document.version - 1):
        work.publish(OutsideEventAnswered.reject(sender, _OVERTAKEN, document_id))
    for report in document.reports:
        if report.stage == "ingest" and report.state is not Progress.RUNNING:
            for sender in await take_waiting_senders(work, document_id, document.version):
                work.publish(
                    OutsideEventAnswered.accept(sender, document_id)
                    if report.state is Progress.DONE
                    else OutsideEventAnswered.reject(sender, report.detail or "", document_id)
                )


async def withdraw(work: Work, document: UUID) -> None:
    """The original stays, as originals are write-once."""
    await _replace_chunks(work, await store.mark_withdrawn(work, document), [], [])
    await answer_senders(work, document)


async def _replace_chunks(
    work: Work, document: StoredDocument, chunks: Sequence[Chunk], warnings: Sequence[str]
) -> ChunkCounts:
    await chunk_store.archive_reading(work, document.id)
    before = await chunk_store.replace_chunks(work, document.id, chunks)
    after = {chunk.id for chunk in chunks}
    counts = ChunkCounts(
        kept=len(before & after), added=len(after - before), removed=len(before - after)
    )
    await store.mark_chunked(work, document, warnings)
    await store.save_chunk_counts(work, document.id, document.version, counts)
    for chunk_id in before - after:
        work.project(events.removed_chunk_patch(chunk_id))
    work.project(events.resource_patch(document))
    for chunk in chunks:
        work.project(events.chunk_patch(document, chunk))
    for batch in events.in_batches(document, chunks):
        work.publish(batch)
    if document.released:
        await publish_released_passages(work, document)
    return counts
