"""A replay reads one document at a time, so that a teacher's upload never waits behind it all."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Chunk
from journey_ingest import publishing, reading
from journey_ingest import store as documents
from journey_ingest.history import ChunkCounts, DocumentChange
from journey_ingest.parsing.ocr import OCR_NAME
from journey_ingest.reading import Reading
from journey_ingest.replays import store
from journey_ingest.replays.results import ReplayOutcome
from journey_ingest.replays.store import Turn
from journey_ingest.store import StoredDocument
from journey_runtime import Hopeless, Job, JobRun, Work

REPLAY = "replay"

_OVERTAKEN = "It has just been sent again or withdrawn."


class ReplayDocument(Job):
    turn: Turn

    @property
    def watched(self) -> Subject:
        return Subject(kind=REPLAY, id=self.turn.id)


async def queue_next(work: Work, replay: UUID) -> None:
    if turn := await store.next_turn(work, replay):
        work.queue(ReplayDocument(turn=turn))


async def replay_document(job: ReplayDocument, run: JobRun) -> None:
    async with run.work() as work:
        document = await documents.existing(work, job.turn.document)
        earlier = await documents.chunks_of(work, document.id)
    found = None
    try:
        if not document.withdrawn and document.parsing is not Progress.RUNNING:
            found = await reading.read(run, document, job.watched)
            require_transcripts(earlier, found, run.deps.llm is not None)
    except Hopeless as fault:
        async with run.finish() as work:
            await _end(work, job.turn.id, ReplayOutcome.FAILED, str(fault))
        return

    async with run.finish() as work:
        await documents.lock_documents(work)
        now = await documents.existing(work, document.id)
        if found is None or now.version != document.version:
            await _end(work, job.turn.id, ReplayOutcome.SKIPPED, _OVERTAKEN)
        elif now.chunked_version == now.version and found.chunks == earlier:
            await documents.save_reading(work, now, found.warnings)
            await _end(work, job.turn.id, ReplayOutcome.UNCHANGED)
        else:
            counts = await _as_next_version(work, now, found)
            await _end(work, job.turn.id, ReplayOutcome.CHANGED, chunks=counts)


def require_transcripts(earlier: Sequence[Chunk], found: Reading, has_key: bool) -> None:
    """The file is the same, so a missing key or a failed call must not cost a transcript."""
    unread = {picture.where for picture in found.unread}
    for chunk in earlier:
        if chunk.transcribed_by in (None, OCR_NAME):
            continue
        if not has_key:
            raise Hopeless(f"Claude read its {chunk.where}, and there is no key for it now.")
        if chunk.where in unread:
            raise Hopeless(f"Claude read its {chunk.where} before, and did not this time.")


async def _as_next_version(work: Work, document: StoredDocument, found: Reading) -> ChunkCounts:
    replayed = await documents.save_version(work, document.id, document, DocumentChange.REPLAYED)
    return await publishing.put_in_use(work, replayed, found)


async def on_turn_reported(progress: ProgressReported, work: Work) -> None:
    """The runtime tells of a job's long wait, and of a failure that the job did not foresee."""
    if progress.state is Progress.FAILED:
        await _end(work, progress.subject.id, ReplayOutcome.FAILED, progress.detail)
    else:
        await store.record(work, progress.subject.id, ReplayOutcome.WAITING, progress.detail, None)


async def _end(
    work: Work,
    turn: UUID,
    outcome: ReplayOutcome,
    detail: str | None = None,
    chunks: ChunkCounts | None = None,
) -> None:
    if ended := await store.record(work, turn, outcome, detail, chunks):
        await queue_next(work, ended.replay)
