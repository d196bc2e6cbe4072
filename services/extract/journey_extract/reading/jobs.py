"""Reads chunks for concepts, and then merges, ranks and publishes the document's concepts."""

from datetime import timedelta
from functools import partial
from uuid import UUID

from journey_contracts.common_events import Progress, Subject
from journey_extract.concepts import link_store, publish
from journey_extract.deps import Deps
from journey_extract.document_hooks import Findings
from journey_extract.duplicates.auto_merge import merge_duplicates
from journey_extract.main_concepts.changes import rank_document
from journey_extract.reading import store
from journey_extract.reading.llm.prompt import CourseContext
from journey_extract.registered_hooks import FEATURES
from journey_extract.tagging.jobs import tag_links
from journey_extract.tagging.store import save_link_tags
from journey_llm.metering import MeteredLlm
from journey_runtime import Job, JobRun, Problem, Work
from journey_school.outlines import current_outline

_WAIT_FOR_THE_LAST = timedelta(seconds=8)


class ReadChunks(Job):
    document: Subject
    chunks: tuple[UUID, ...]

    @property
    def watched(self) -> Subject:
        return self.document


class FinishDocument(Job):
    document: Subject

    @property
    def watched(self) -> Subject:
        return self.document


async def read_document_chunks(job: ReadChunks, run: JobRun[Deps]) -> None:
    reader = run.deps.concept_reader
    async with run.work() as work:
        wanted = None if reader.needs_whole_document else job.chunks
        chunks = await store.chunks_of(work, job.document.id, unread_among=wanted)
    metered = partial(MeteredLlm, run=run, subject=job.document)
    found = await reader.read(chunks, metered, partial(_course_of, run, job.document.id))
    async with run.finish() as work:
        await link_store.lock_register(work)
        fresh = await store.mark_read(work, job.chunks, reader.provider, found)
        document = await store.document(work, job.document.id)
        if fresh and document:
            proposals = [proposal for proposal in found.proposals if proposal.chunk in fresh]
            await link_store.add_proposals(work, document, proposals, reader.provider)
            relations = [relation for relation in found.relations if relation.chunk in fresh]
            await link_store.add_relations(work, document, relations, reader.provider)
            await report_progress(work, document.id)


async def _course_of(run: JobRun, document_id: UUID) -> CourseContext:
    async with run.work() as work:
        document = await store.document(work, document_id)
        assert document is not None
        concepts = await link_store.names_in_course(work, document.course)
    outline = await current_outline(run, document.course)
    outcomes = tuple(ilo.text for ilo in outline.ilos)
    return CourseContext(title=outline.course.title, outcomes=outcomes, concepts=tuple(concepts))


async def report_progress(work: Work, document: UUID) -> None:
    if reading := await store.reading_of(work, document):
        work.publish(reading.report(Progress.RUNNING))
        if reading.finished:
            await work.queue_first(FinishDocument(document=reading.subject))


async def finish_document(job: FinishDocument, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        reading = await _current(work, job)
        chunks = await store.chunks_of(work, job.document.id)
    if reading is None:
        return
    warnings = await merge_duplicates(run, reading)
    await rank_document(run, reading, chunks)
    tagged = []
    try:
        tagged = await tag_links(run, reading.id)
    except Problem as problem:
        warnings.append(f"Its concepts have no USMLE tags yet. {problem.detail}")
    found = [await feature.read(run, reading, chunks) for feature in FEATURES]

    async with run.finish() as work:
        await link_store.lock_register(work)
        if await _current(work, job) is None:
            return
        await save_link_tags(work, tagged)
        named = await link_store.named_in(work, reading.id)
        await publish.publish_document(work, reading.id, named)
        for findings in found:
            await _save(work, reading, findings)
            warnings += findings.warnings
        work.report_when_in_graph(reading.subject)
        state = Progress.DONE
        if reading.problems:
            unread = f"{len(reading.problems)} of {reading.total} passages"
            warnings.insert(0, f"{unread} were not read for concepts. {reading.problems[0]}")
            if len(reading.problems) == reading.total:
                state = Progress.FAILED
        work.publish(reading.report(state, " ".join(dict.fromkeys(warnings)) or None))


async def _save(work: Work[Deps], document: store.CopiedDocument, findings: Findings) -> None:
    if findings.shared is not None:
        if await store.others_wait(work, document, FinishDocument):
            await work.queue_unless_waiting(findings.shared, delay=_WAIT_FOR_THE_LAST)
            return
        await work.drop_waiting(findings.shared)
    await findings.save(work)


async def _current(work: Work, job: FinishDocument) -> store.ReadingProgress | None:
    """None once a newer version has come, which has a job of its own."""
    reading = await store.reading_of(work, job.document.id)
    return reading if reading and reading.subject == job.document and reading.finished else None
