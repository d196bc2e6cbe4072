"""The queue: claiming a job, holding its lease, and learning what has become of it."""

from typing import Any
from uuid import UUID

from journey_contracts.base import Model
from journey_runtime.postgres import Connection, fetch_one
from journey_runtime.work import Job, Work

_CLAIM = """
    WITH chosen AS (
        SELECT job.id, turn.institution
        FROM (
            SELECT institution FROM job_turns WHERE institution <> ALL($3) ORDER BY served_at
        ) AS turn
        CROSS JOIN LATERAL (
            SELECT id FROM jobs
            WHERE institution = turn.institution AND failure IS NULL AND due_at <= now()
              AND name = ANY($1)
            ORDER BY due_at, id LIMIT 1 FOR UPDATE SKIP LOCKED
        ) AS job
        LIMIT 1
    ), served AS (
        UPDATE job_turns SET served_at = clock_timestamp()
        WHERE institution = (SELECT institution FROM chosen)
    )
    UPDATE jobs
    SET lease = gen_random_uuid(), due_at = now() + $2 * interval '1 second',
        lost_leases = lost_leases + (lease IS NOT NULL)::integer
    WHERE id = (SELECT id FROM chosen)
    RETURNING *
"""
# Each is the last statement of a run's transaction, and finds no row if the lease was lost.
HOLD = "SELECT id FROM jobs WHERE id = $1 AND lease = $2 FOR SHARE"
FINISH = "DELETE FROM jobs WHERE id = $1 AND lease = $2 RETURNING id"
FAIL = "UPDATE jobs SET failure = $3 WHERE id = $1 AND lease = $2 RETURNING id"


class ClaimedJob(Model):
    id: int
    institution: UUID
    name: str
    payload: dict[str, Any]
    actor: str
    traceparent: str
    lease: UUID
    waits: int
    errors: int
    lost_leases: int


async def claim_next(
    db: Connection, names: list[str], seconds: float, passed_over: list[UUID]
) -> ClaimedJob | None:
    """From the institution that has waited longest for its turn."""
    return await fetch_one(db, ClaimedJob, _CLAIM, names, seconds, passed_over)


async def seconds_to_next(db: Connection, names: list[str], within: float) -> float | None:
    """Until a job falls due, if one does within that many seconds. Negative if one just has."""
    query = """
        SELECT extract(epoch FROM min(job.due_at) - now())::float FROM job_turns AS turn
        CROSS JOIN LATERAL (
            SELECT due_at FROM jobs
            WHERE institution = turn.institution AND failure IS NULL AND name = ANY($1)
              AND due_at BETWEEN now() - $2 * interval '1 s' AND now() + $2 * interval '1 s'
            ORDER BY due_at LIMIT 1
        ) AS job
    """
    seconds: float | None = await db.fetchval(query, names, within)
    return seconds


async def renew_lease(db: Connection, job: ClaimedJob, seconds: float) -> None:
    query = "UPDATE jobs SET due_at = now() + $3 * interval '1 second' WHERE id = $1 AND lease = $2"
    await db.execute(query, job.id, job.lease, seconds)


async def put_back(db: Connection, job: ClaimedJob, delay: float, waits: int, errors: int) -> None:
    query = """
        UPDATE jobs SET lease = NULL, due_at = now() + $3 * interval '1 second',
                        waits = waits + $4, errors = errors + $5
        WHERE id = $1 AND lease = $2
    """
    await db.execute(query, job.id, job.lease, delay, waits, errors)


async def job_status(work: Work, kind: type[Job]) -> tuple[bool, str | None]:
    """Whether one of the institution's is still to run and, if not, why the last one failed."""
    query = "SELECT failure FROM jobs WHERE institution = $1 AND name = $2 ORDER BY id"
    rows = await work.db.fetch(query, work.institution, kind.__name__)
    is_pending = any(row["failure"] is None for row in rows)
    return is_pending, rows[-1]["failure"] if rows and not is_pending else None


def job_failure_sql(kind: type[Job], field: str, column: str) -> str:
    """SQL for why an unfinished row's last job has failed. Null while that may still succeed."""
    return f"""(
        SELECT CASE WHEN count(*) = 0 THEN 'its cause is no longer kept'
                    ELSE (array_agg(failure ORDER BY jobs.id DESC))[1] END
        FROM jobs WHERE name = '{kind.__name__}' AND jobs.institution = current_institution()
        AND payload->>'{field}' = {column}::text
    )"""


def job_exists_sql(kind: type[Job], condition: str) -> str:
    """SQL for whether such a job, whose `payload` meets the condition, is still to run."""
    return f"""EXISTS (
        SELECT FROM jobs WHERE jobs.institution = current_institution()
        AND name = '{kind.__name__}' AND failure IS NULL AND {condition}
    )"""
