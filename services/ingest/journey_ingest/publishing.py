"""A document's life: taken in, parsed, sent on as chunks, and withdrawn."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

from journey_contracts.base import Event
from journey_contracts.documents import Chunk
from journey_contracts.outside import OutsideEventAnswered
from journey_contracts.reports import Progress, ProgressReported, Subject
from journey_ingest import chunks, store
from journey_ingest.originals import name_of, open_originals
from journey_ingest.parsing.isolated import read_isolated
from journey_ingest.settings import IngestSettings
from journey_ingest.status import DocumentStatus, stages_from, status_from
from journey_ingest.store import StoredDocument, Upload
from journey_runtime.jobs import JobRun
from journey_runtime.work import Job, Work

# A report can be lost with Kafka's data, so a document that is still not ready may be retried.
_STUCK_AFTER = timedelta(hours=1)
_OVERTAKEN = "The file was replaced or withdrawn before it had been read."


class ParseDocument(Job):
    document: Subject

    @property
    def watched(self) -> Subject:
        return self.document


async def take_in(work: Work, upload: Upload, replacing: UUID | None = None) -> StoredDocument:
    """The same file in the same course is one document. Sending a failed one again retries it."""
    same = await store.with_same_content(work, upload)
    if same is not None and not _needs_another_try(same):
        return same
    document = await store.save_version(work, same.id if same else replacing or uuid4(), upload)
    subject = Subject.document(document.id, document.version)
    work.queue(ParseDocument(document=subject))
    await store.record(
        work, ProgressReported(subject=subject, stage="ingest", state=Progress.RUNNING)
    )
    return document


def _needs_another_try(document: StoredDocument) -> bool:
    status = status_from(stages_from(document.reports), document.withdrawn)
    if status is DocumentStatus.PROCESSING:
        return datetime.now(UTC) - document.version_at > _STUCK_AFTER
    return status is DocumentStatus.FAILED


async def parse_document(job: ParseDocument, run: JobRun) -> None:
    settings, subject = run.runtime.settings_as(IngestSettings), job.document
    async with run.work() as work:
        document = await store.existing(work, subject.id)
    if document.version != subject.version:
        return
    async with run.runtime.use(open_originals).open(
        name_of(run.institution, document.sha256)
    ) as file:
        parsed = await read_isolated(
            file,
            document.filename,
            settings.parse_seconds,
            settings.parse_megabytes,
            kind=document.kind,
        )

    async with run.finish() as work:
        await store.lock_documents(work)
        # A newer file or a withdrawal may have overtaken this one.
        if (await store.existing(work, subject.id)).version != subject.version:
            return
        wanted = chunks.identified(document.id, parsed.chunks)
        await _publish(work, document, wanted, parsed.warnings)
        work.report_when_in_graph(subject)
        done = ProgressReported(
            subject=subject,
            stage="ingest",
            state=Progress.DONE,
            done=len(wanted),
            total=len(wanted),
        )
        await store.record(work, done)
        await answer_senders(work, document.id)


async def answer_senders(work: Work, document_id: UUID) -> None:
    """Tells outside systems whose file has been read, has failed, or was overtaken."""
    document = await store.existing(work, document_id)
    for sender in await store.take_waiting_senders(work, document_id, document.version - 1):
        work.publish(OutsideEventAnswered.reject(sender, _OVERTAKEN, document_id))
    for report in document.reports:
        if report.stage == "ingest" and report.state is not Progress.RUNNING:
            for sender in await store.take_waiting_senders(work, document_id, document.version):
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
) -> None:
    for gone in await store.replace_chunks(work, document.id, wanted, warnings):
        work.project(chunks.removed_chunk_patch(gone))
    work.project(chunks.resource_patch(document))
    for chunk in wanted:
        work.project(chunks.chunk_patch(document, chunk))
    for batch in chunks.in_batches(document, document.version, wanted):
        work.publish(batch)


async def republish(work: Work) -> AsyncIterator[Event]:
    for document in await store.chunked_documents(work):
        version, kept = document.chunked_version, await store.chunks_of(work, document.id)
        # One that was chunked again meanwhile has just been published anyway.
        if version and version == (await store.existing(work, document.id)).chunked_version:
            for batch in chunks.in_batches(document, version, kept):
                yield batch
