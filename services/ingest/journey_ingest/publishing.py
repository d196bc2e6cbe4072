"""A document's life: taken in, parsed, sent on as chunks, and withdrawn."""

from collections.abc import AsyncIterator, Sequence
from uuid import UUID, uuid4

from journey_contracts.base import Event
from journey_contracts.documents import Chunk
from journey_contracts.outside import OutsideEventAnswered, Sender
from journey_contracts.reports import Progress, ProgressReported, Subject
from journey_ingest import chunks, store
from journey_ingest.originals import name_of, open_originals
from journey_ingest.parsing.isolated import read_isolated
from journey_ingest.settings import IngestSettings
from journey_ingest.store import StoredDocument, Upload
from journey_runtime.jobs import JobRun
from journey_runtime.work import Job, Work


class ParseDocument(Job):
    document: UUID
    version: int
    sender: Sender | None = None
    """Whose event is answered once it is known whether the file can be read."""

    @property
    def subject(self) -> Subject:
        return Subject.document(self.document, self.version)

    def failure(self, cause: str) -> Sequence[Event]:
        failed = ProgressReported.failed(self.subject, "ingest", cause)
        if self.sender is None:
            return [failed]
        return [failed, OutsideEventAnswered.reject(self.sender, cause, self.document)]


async def take_in(
    work: Work, upload: Upload, sender: Sender | None = None, replacing: UUID | None = None
) -> StoredDocument:
    """The same file in the same course is one document. Sending a failed one again retries it."""
    same = await store.with_same_content(work, upload)
    if same is not None and not any(each.state is Progress.FAILED for each in same.reports):
        if sender is not None:
            work.publish(OutsideEventAnswered.accept(sender, same.id))
        return same
    document = await store.save_version(work, same.id if same else replacing or uuid4(), upload)
    job = ParseDocument(document=document.id, version=document.version, sender=sender)
    work.queue(job)
    await store.record(
        work, ProgressReported(subject=job.subject, stage="ingest", state=Progress.RUNNING)
    )
    return document


async def parse_document(job: ParseDocument, run: JobRun) -> None:
    settings = run.runtime.settings_as(IngestSettings)
    async with run.work() as work:
        document = await store.existing(work, job.document)
    parsed = None
    if document.version == job.version:
        name = name_of(run.institution, document.sha256)
        async with run.runtime.use(open_originals).open(name) as file:
            parsed = await read_isolated(
                file, document.filename, settings.parse_seconds, settings.parse_megabytes
            )

    async with run.finish() as work:
        if job.sender is not None:
            work.publish(OutsideEventAnswered.accept(job.sender, job.document))
        await store.lock_documents(work)
        # A newer file or a withdrawal may have overtaken this one.
        if parsed is None or (await store.existing(work, job.document)).version != job.version:
            return
        await _publish(
            work, document, chunks.identified(document.id, parsed.chunks), parsed.warnings
        )
        work.report_when_in_graph(job.subject)
        count = len(parsed.chunks)
        done = ProgressReported(
            subject=job.subject, stage="ingest", state=Progress.DONE, done=count, total=count
        )
        await store.record(work, done)


async def withdraw(work: Work, document: UUID) -> None:
    """The original stays, as originals are write-once."""
    await _publish(work, await store.mark_withdrawn(work, document), [], [])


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
    await store.lock_documents(work)
    for document in await store.chunked_documents(work):
        assert document.chunked_version is not None
        kept = await store.chunks_of(work, document.id)
        for batch in chunks.in_batches(document, document.chunked_version, kept):
            yield batch
