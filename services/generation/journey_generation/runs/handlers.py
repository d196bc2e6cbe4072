from collections.abc import AsyncIterator

from journey_contracts.base import Event
from journey_contracts.common_events import Progress, ProgressReported
from journey_contracts.concepts import ChunkLinked
from journey_generation.runs import life, store
from journey_generation.runs.run import CONFIRMATION, RunStatus, StoredRun
from journey_generation.workbench import events, threads
from journey_generation.workbench.showing import handed_in
from journey_runtime import Work
from journey_runtime.postgres import fetch_all


async def on_progress_reported(progress: ProgressReported, work: Work) -> None:
    """A run counts as drafted only once the bank holds its item."""
    subject, detail = progress.subject, progress.detail or ""
    if subject.kind == "thread" and progress.state is Progress.FAILED:
        await threads.show(work, subject.id, ending=threads.Ending(error=detail))
    if subject.kind != "run" or (run := await store.locked(work, subject.id)) is None:
        return
    if progress.state is Progress.DONE and run.status is not RunStatus.DRAFTED:
        run = life.ended(work, run, RunStatus.DRAFTED)
        await life.record(work, run, handed_in(run))
    elif run.status is RunStatus.RUNNING and progress.state is Progress.FAILED:
        await life.record(work, life.ended(work, run, RunStatus.FAILED, detail), events.say(detail))
    elif run.status is RunStatus.RUNNING and run.step:
        await life.record(work, run.changed(waiting=detail), events.say(detail))


async def on_chunks_linked(linked: list[ChunkLinked], work: Work) -> None:
    """A run that waits for its concept goes on, wherever that has been confirmed."""
    confirmed = {str(link.concept) for each in linked for link in each.links if link.verified}
    query = """
        SELECT id FROM runs WHERE status = 'paused' AND specification->>'concept' = ANY($1)
        ORDER BY home, created_at
    """
    for row in await work.db.fetch(query, list(confirmed)) if confirmed else ():
        run = await store.locked(work, row["id"])
        if run and run.pause and run.pause.at == CONFIRMATION:
            await life.go_on(work, run)


async def republish(work: Work) -> AsyncIterator[Event]:
    query = f"""
        SELECT {store.WITHOUT_CONTEXT} FROM runs
        WHERE (state->'handed_in')::boolean AND status <> 'failed' ORDER BY created_at
    """
    for run in await fetch_all(work.db, StoredRun, query):
        yield run.handed_in()
