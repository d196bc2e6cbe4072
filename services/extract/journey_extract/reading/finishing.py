"""Once every chunk is read: joins the document's concepts to the register, and publishes it."""

from datetime import timedelta

from journey_contracts.common_events import Progress, Subject
from journey_extract.concepts import register
from journey_extract.concepts.store import lock_register, named_in
from journey_extract.features import Findings
from journey_extract.following import FEATURES, follow
from journey_extract.identity.joining import join_concepts
from journey_extract.reading import store
from journey_runtime import Job, JobRun, Work

_WAIT_FOR_THE_LAST = timedelta(seconds=8)


class FinishDocument(Job):
    document: Subject

    @property
    def watched(self) -> Subject:
        return self.document


async def finish_document(job: FinishDocument, run: JobRun) -> None:
    async with run.work() as work:
        reading = await _current(work, job)
        chunks = await store.chunks_of(work, job.document.id)
    if reading is None:
        return
    warnings = await join_concepts(run, reading, follow)
    found = [await feature.read(run, reading, chunks) for feature in FEATURES]

    async with run.finish() as work:
        await lock_register(work)
        if await _current(work, job) is None:
            return
        await register.restate_document(work, reading.id, await named_in(work, reading.id))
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


async def _save(work: Work, document: store.Document, findings: Findings) -> None:
    if findings.shared is not None:
        if await _others_wait(work, document):
            await work.queue_unless_waiting(findings.shared, delay=_WAIT_FOR_THE_LAST)
            return
        await work.drop_waiting(findings.shared)
    await findings.save(work)


async def _others_wait(work: Work, document: store.Document) -> bool:
    query = """
        SELECT true FROM jobs JOIN documents ON documents.id = (payload #>> '{document,id}')::uuid
        WHERE jobs.institution = $1 AND name = $2 AND failure IS NULL
          AND course = $3 AND documents.id <> $4
        LIMIT 1
    """
    asked = work.institution, FinishDocument.__name__, document.course, document.id
    return bool(await work.db.fetchval(query, *asked))


async def _current(work: Work, job: FinishDocument) -> store.Reading | None:
    """None once a newer version has come, which has a job of its own."""
    reading = await store.reading_of(work, job.document.id)
    return reading if reading and reading.subject == job.document and reading.finished else None
