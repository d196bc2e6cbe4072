from collections.abc import Collection
from datetime import datetime, timedelta
from typing import cast
from uuid import UUID

from journey_contracts.base import Model
from journey_exams.exams.exam import Exam, Outage
from journey_runtime import Work
from journey_runtime.postgres import Connection, fetch_all, fetch_column


class FrontDoorWatch(Model):
    answered: frozenset[str]
    """The parts of the front door that have ever answered."""
    is_timing: bool
    """Whether a clock is running, or soon will be, in any institution."""


async def watch(db: Connection) -> FrontDoorWatch:
    # Rows can't be read across institutions, but each deadline and each window has its job.
    query = """
        SELECT coalesce((SELECT answered FROM heartbeat), '{}') AS answered, EXISTS (
            SELECT FROM jobs WHERE name IN ('EndInTime', 'CloseExam') AND failure IS NULL
            AND due_at < now() + interval '2 days'
        ) AS is_timing
    """
    (found,) = await fetch_all(db, FrontDoorWatch, query)
    return found


async def beat_if_within(db: Connection, gap: timedelta, answered: Collection[str]) -> bool:
    # It need not wait for the disk: a beat that is lost only makes the outage begin earlier.
    query = """
        UPDATE heartbeat SET beat_at = greatest(beat_at, clock_timestamp()), answered = $2
        WHERE clock_timestamp() - beat_at <= $1
        RETURNING set_config('synchronous_commit', 'off', true)
    """
    return await db.fetchval(query, gap, list(answered)) is not None


async def lock_heartbeat(work: Work) -> datetime:
    """Gives the last beat. An installation's first is now."""
    query = """
        INSERT INTO heartbeat AS old (beat_at, answered) VALUES (clock_timestamp(), '{}')
        ON CONFLICT (is_only) DO UPDATE SET beat_at = old.beat_at RETURNING beat_at
    """
    beat_at: datetime = await work.db.fetchval(query)
    return beat_at


async def beat(work: Work, answered: Collection[str]) -> None:
    query = "UPDATE heartbeat SET beat_at = greatest(beat_at, clock_timestamp()), answered = $1"
    await work.db.execute(query, list(answered))


async def accounted_until(work: Work) -> datetime:
    """The time by which an exam closes. Read it before the exam, or hold the exam's lock."""
    moment: datetime = await work.db.fetchval("SELECT accounted_until()")
    return moment


async def exams_at_stake(work: Work, outage: Outage) -> list[UUID]:
    query = """
        SELECT id FROM exams
        WHERE students IS NULL AND (publication->>'opens_at')::timestamptz < $2
           OR id IN (SELECT exam FROM sittings WHERE ended_at IS NULL AND deadline > $1)
        ORDER BY id
    """
    return await fetch_column(work.db, query, outage.began_at, outage.ended_at)


async def lengthen_sittings(work: Work, exam: Exam | None, outage: Outage, grace: timedelta) -> int:
    """Those of an exam whose window has been moved already, or else timed practice."""
    query = """
        WITH touched AS (
            SELECT id, greatest(
                deadline,
                deadline + ($3::timestamptz - greatest($2, started_at)),
                $3::timestamptz + $4::interval,
                -- For one that began as the outage ended, before its window was moved.
                least(started_at + make_interval(mins => $5), $6::timestamptz)
                    + make_interval(mins => coalesce(($7::jsonb->>student::text)::integer, 0))
            ) AS later
            FROM sittings
            WHERE exam IS NOT DISTINCT FROM $1 AND ended_at IS NULL AND deadline > $2
            ORDER BY id FOR UPDATE
        )
        UPDATE sittings SET deadline = later, given_back = given_back + (later - deadline)
        FROM touched WHERE sittings.id = touched.id RETURNING true
    """
    lengthened = await work.db.fetch(
        query,
        exam.id if exam else None,
        outage.began_at,
        outage.ended_at,
        grace,
        exam.published.minutes if exam else None,
        exam.published.closes_at if exam else None,
        exam.extra_time if exam else {},
    )
    return len(lengthened)


async def database_time(work: Work) -> datetime:
    """The database's clock, so that every replica keeps the same time."""
    moment: datetime = await work.db.fetchval("SELECT clock_timestamp()")
    return moment


async def delay_until(work: Work, moment: datetime) -> timedelta:
    """For a job, whose delay counts from the start of its transaction."""
    return cast(timedelta, moment - await work.db.fetchval("SELECT now()"))
