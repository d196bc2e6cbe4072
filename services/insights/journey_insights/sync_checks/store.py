from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID

from journey_contracts.graph import SyncCheckAnswered, SyncCheckRequested
from journey_runtime import Hopeless, JobRun, Work
from journey_runtime.jobs.stalls import Stall

# A job that has had to wait for longer than this asks again.
_ANSWER_LIFETIME = timedelta(minutes=5)


async def answer_or_request(run: JobRun, check: UUID, *, is_scan: bool) -> SyncCheckAnswered | None:
    """With no answer yet, it asks and ends the job, which the answer queues again."""
    async with run.work() as work:
        stored = await work.db.fetchval("SELECT answer FROM sync_checks WHERE id = $1", check)
    answer = SyncCheckAnswered.model_validate(stored) if stored else None
    if answer and answer.problem:
        async with run.work() as work:
            await forget(work, check)
        raise Hopeless(answer.problem)
    if answer and datetime.now(UTC) - answer.checked_at < _ANSWER_LIFETIME:
        return answer
    async with run.finish() as work:
        await forget(work, check)
        query = "INSERT INTO sync_checks (id, is_scan) VALUES ($1, $2)"
        await work.db.execute(query, check, is_scan)
        await _request(work, [check])
    return None


async def _request(work: Work, checks: Sequence[UUID]) -> None:
    query = "SELECT id, is_scan FROM sync_checks WHERE id = ANY($1) AND answer IS NULL"
    for check, is_scan in await work.db.fetch(query, checks):
        work.publish(SyncCheckRequested(check=check, compare=is_scan))


async def save_answer(work: Work, answer: SyncCheckAnswered) -> bool | None:
    """Whether it is for a scan, or None if nothing waits for it."""
    query = "UPDATE sync_checks SET answer = $2 WHERE id = $1 AND answer IS NULL RETURNING is_scan"
    is_scan: bool | None = await work.db.fetchval(query, answer.check, answer)
    return is_scan


async def forget(work: Work, check: UUID) -> None:
    await work.db.execute("DELETE FROM sync_checks WHERE id = $1", check)


def is_waiting_sql(column: str) -> str:
    return f"EXISTS (SELECT FROM sync_checks WHERE sync_checks.id = {column} AND answer IS NULL)"


UNANSWERED = Stall(
    "graph check",
    "SELECT id FROM sync_checks WHERE answer IS NULL AND requested_at < now() - $1::interval",
    _request,
)
