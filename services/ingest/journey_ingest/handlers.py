from journey_contracts.common_events import ProgressReported
from journey_contracts.external import DocumentSubmitted
from journey_ingest import publishing, store
from journey_ingest.replays.turns import REPLAY, on_turn_reported
from journey_ingest.submissions import TakeSubmission
from journey_runtime import Work


async def on_document_submitted(event: DocumentSubmitted, work: Work) -> None:
    sender = work.delivery_of(event).sender
    assert sender is not None
    work.queue(TakeSubmission(event=event, sender=sender))


async def on_progress_reported(progress: ProgressReported, work: Work) -> None:
    if progress.subject.kind == "document":
        await store.lock_documents(work)
        await store.record(work, progress)
        if progress.stage == "ingest":
            await publishing.answer_senders(work, progress.subject.id)
    elif progress.subject.kind == REPLAY:
        await store.lock_documents(work)
        await on_turn_reported(progress, work)
