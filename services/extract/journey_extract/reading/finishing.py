"""Once every chunk is read: joins the document's concepts to the register, and publishes it."""

from journey_contracts.reports import Progress, Subject
from journey_extract.concepts import register
from journey_extract.concepts.store import lock_register, named_in
from journey_extract.following import FEATURES, follow
from journey_extract.identity.joining import join_concepts
from journey_extract.reading import store
from journey_runtime.jobs import JobRun
from journey_runtime.work import Job, Work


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
            await findings.save(work)
            warnings += findings.warnings
        work.report_when_in_graph(reading.subject)
        state = Progress.DONE
        if reading.problems:
            unread = f"{len(reading.problems)} of {reading.total} passages"
            warnings.insert(0, f"{unread} were not read for concepts. {reading.problems[0]}")
            if len(reading.problems) == reading.total:
                state = Progress.FAILED
        work.publish(reading.report(state, " ".join(dict.fromkeys(warnings)) or None))


async def _current(work: Work, job: FinishDocument) -> store.Reading | None:
    """None once a newer version has come, which has a job of its own."""
    reading = await store.reading_of(work, job.document.id)
    return reading if reading and reading.subject == job.document and reading.finished else None
