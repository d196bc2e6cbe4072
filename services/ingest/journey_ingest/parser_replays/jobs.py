"""A replay reads one document at a time, so that a teacher's upload never waits behind it all."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Chunk
from journey_ingest.chunks import reader
from journey_ingest.chunks import store as chunk_store
from journey_ingest.deps import Deps
from journey_ingest.documents import lifecycle
from journey_ingest.documents import store as documents
from journey_ingest.documents.schemas import ChunkCounts
from journey_ingest.parser_replays import store
from journey_ingest.parser_replays.schemas import ReplayOutcome
from journey_ingest.parser_replays.store import Turn
from journey_ingest.transcription.transcribers import PictureTranscriber
from journey_runtime import Hopeless, Job, JobRun, Work
from journey_runtime.jobs.stalls import Stall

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


async def replay_document(job: ReplayDocument, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        document = await documents.get_document(work, job.turn.document)
        earlier = await chunk_store.chunks_of(work, document.id)
    reading = None
    try:
        if not document.withdrawn and document.parsing is not Progress.RUNNING:
            reading = await reader.read(run, document, job.watched)
            if reading.outage:
                raise reading.outage
            _require_transcriber(earlier, run.deps.transcriber)
    except Hopeless as fault:
        async with run.finish() as work:
            await _end_turn(work, job.turn.id, ReplayOutcome.FAILED, str(fault))
        return

    async with run.finish() as work:
        await documents.lock_documents(work)
        current = await documents.get_document(work, document.id)
        if reading is None or current.version != document.version:
            await _end_turn(work, job.turn.id, ReplayOutcome.SKIPPED, _OVERTAKEN)
        elif counts := await lifecycle.put_rereading_in_use(work, current, reading):
            await _end_turn(work, job.turn.id, ReplayOutcome.CHANGED, chunks=counts)
        else:
            await _end_turn(work, job.turn.id, ReplayOutcome.UNCHANGED)


def _require_transcriber(earlier: Sequence[Chunk], transcriber: PictureTranscriber) -> None:
    for chunk in earlier:
        if not transcriber.can_read_again(chunk):
            raise Hopeless(f"Claude read its {chunk.where}, and there is no key for it now.")


async def on_turn_reported(progress: ProgressReported, work: Work) -> None:
    """The runtime tells of a job's long wait, and of a failure that the job did not foresee."""
    if progress.state is Progress.FAILED:
        await _end_turn(work, progress.subject.id, ReplayOutcome.FAILED, progress.detail)
    else:
        await store.record(work, progress.subject.id, ReplayOutcome.WAITING, progress.detail, None)


async def _end_turn(
    work: Work,
    turn: UUID,
    outcome: ReplayOutcome,
    detail: str | None = None,
    chunks: ChunkCounts | None = None,
) -> None:
    if ended := await store.record(work, turn, outcome, detail, chunks):
        await queue_next(work, ended.replay)


async def _resume(work: Work, replays: Sequence[UUID]) -> None:
    for replay in replays:
        await queue_next(work, replay)


STALLED_REPLAYS = Stall("replay", store.stalled_replays_sql(ReplayDocument), _resume)
