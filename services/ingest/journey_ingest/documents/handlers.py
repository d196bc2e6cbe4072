from journey_contracts.common_events import ProgressReported
from journey_ingest.documents import lifecycle, store
from journey_ingest.parser_replays.jobs import REPLAY, on_turn_reported
from journey_runtime import Work


async def on_progress_reported(progress: ProgressReported, work: Work) -> None:
    if progress.subject.kind == "document":
        await store.lock_documents(work)
        await store.save_progress(work, progress)
        if progress.stage == "ingest":
            await lifecycle.answer_senders(work, progress.subject.id)
    elif progress.subject.kind == REPLAY:
        await store.lock_documents(work)
        await on_turn_reported(progress, work)
