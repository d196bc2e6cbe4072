"""Takes a document from its chunks to its proposed links."""

import asyncio
from uuid import UUID

from journey_contracts.base import BUILTIN
from journey_contracts.common_events import Progress, Subject
from journey_contracts.documents import DocumentChunked
from journey_extract.concepts import register
from journey_extract.concepts import store as links
from journey_extract.concepts.keys import with_terms
from journey_extract.reading import store
from journey_extract.reading.builtin.reader import read_document
from journey_extract.reading.claude.prompt import CourseContext
from journey_extract.reading.claude.reader import ClaudeReader, groups
from journey_extract.reading.finishing import FinishDocument
from journey_extract.reading.proposal import GroupReading
from journey_extract.rereading.steps import carry_over
from journey_llm.metering import MeteredLlm
from journey_runtime import Job, JobRun, Work
from journey_runtime.read_models import BatchStatus, register_batch
from journey_school.outlines import current_outline


class ReadChunks(Job):
    document: Subject
    chunks: tuple[UUID, ...]

    @property
    def watched(self) -> Subject:
        return self.document


async def on_document_chunked(batch: DocumentChunked, work: Work) -> None:
    # A first version changes nothing in the register yet. Waiting would hold up other schools.
    if batch.version > 1:
        await links.lock_register(work)
    arrival = await register_batch(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is BatchStatus.STALE:
        return
    await store.save_batch(work, batch, complete=arrival is BatchStatus.COMPLETE)
    if arrival is BatchStatus.PARTIAL:
        return
    named = await links.named_in(work, batch.document)
    changed = await carry_over(work, batch.document, batch.version)
    changed |= await store.drop_older_chunks(work, batch.document, batch.version)
    if changed:
        now = await links.named_in(work, batch.document)
        touched = {
            chunk: named.get(chunk, set()) | now.get(chunk, set())
            for chunk in changed & {*named, *now}
        }
        await register.restate_document(work, batch.document, touched)

    unread = [each for each in await store.chunks_of(work, batch.document) if not each.read_by]
    if unread:
        # Claude's groups are jobs of their own, so that several run at once.
        runs = groups(unread) if work.deps.llm else [unread]
        subject = Subject.document(batch.document, batch.version)
        for group in runs:
            work.queue(ReadChunks(document=subject, chunks=tuple(chunk.id for chunk in group)))
    await _report(work, batch.document)


async def read_document_chunks(job: ReadChunks, run: JobRun) -> None:
    provider, found = await _read(job, run)
    async with run.finish() as work:
        await links.lock_register(work)
        fresh = await store.mark_read(work, job.chunks, provider, found)
        document = await store.document(work, job.document.id)
        if fresh and document:
            proposals = [each for each in found.proposals if each.chunk in fresh]
            await links.add_proposals(work, document, proposals, provider)
            relations = [each for each in found.relations if each.chunk in fresh]
            await links.add_relations(work, document, relations, provider)
            await _report(work, document.id)


async def _read(job: ReadChunks, run: JobRun) -> tuple[str, GroupReading]:
    client, vocabulary = run.deps.llm, run.deps.vocabulary
    async with run.work() as work:
        # The built-in reader needs the whole document, to settle its abbreviations.
        chunks = await store.chunks_of(work, job.document.id, job.chunks if client else None)
    if client is None:
        return BUILTIN, await asyncio.to_thread(read_document, chunks, vocabulary)
    model = run.deps.settings.reading_model
    course = await _course_of(run, job.document.id)
    reader = ClaudeReader(MeteredLlm(client, run, job.document), model, course)
    found = await reader.read([chunk for chunk in chunks if not chunk.read_by])
    return model, await asyncio.to_thread(with_terms, found, vocabulary)


async def _course_of(run: JobRun, document_id: UUID) -> CourseContext:
    async with run.work() as work:
        document = await store.document(work, document_id)
        assert document is not None
        concepts = await links.names_in_course(work, document.course)
    outline = await current_outline(run, document.course)
    outcomes = tuple(ilo.text for ilo in outline.ilos)
    return CourseContext(title=outline.course.title, outcomes=outcomes, concepts=tuple(concepts))


async def _report(work: Work, document: UUID) -> None:
    if reading := await store.reading_of(work, document):
        work.publish(reading.report(Progress.RUNNING))
        if reading.finished:
            await work.queue_first(FinishDocument(document=reading.subject))
