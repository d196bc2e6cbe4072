"""Asks for a course's suggestions to be brought up to date. Many changes share one job."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from journey_curriculum.plans.records import Approval, CourseRecord
from journey_curriculum.suggestions.schemas import Freshness
from journey_runtime import Job, Work
from journey_runtime.jobs.store import job_failure_sql
from journey_runtime.postgres import fetch_column

_GATHERING = timedelta(seconds=0.5)


class RefreshCourse(Job):
    course: UUID


async def queue_refresh(work: Work, courses: Collection[UUID], *, placing: bool = True) -> None:
    """Hold the curriculum's lock. A course with no plan yet has nothing to suggest for.

    `placing` is false for a change that has no bearing on which session a passage is in.
    """
    if not courses:
        return
    query = """
        INSERT INTO refreshes AS kept (course)
        SELECT id FROM courses WHERE id = ANY($1) AND (
            offering IN (SELECT offering FROM ilos)
            OR offering IN (SELECT offering FROM sessions WHERE status = $2)
            OR offering IN (SELECT offering FROM slos WHERE status = $2)
            OR id IN (SELECT course FROM refreshes))
        ON CONFLICT (course) DO UPDATE SET wanted = kept.wanted + 1,
            placing_wanted = CASE WHEN $3 THEN kept.wanted + 1 ELSE kept.placing_wanted END
        RETURNING course, wanted - started = 1 AS is_first
    """
    rows = await work.db.fetch(query, list(courses), Approval.APPROVED, placing)
    for row in rows:
        if row["is_first"]:
            work.queue(RefreshCourse(course=row["course"]), delay=_GATHERING)


async def start_refresh(work: Work, course: UUID) -> int | None:
    """Gives the number of the last change that this run will take in. None if the course went."""
    query = "UPDATE refreshes SET started = wanted WHERE course = $1 RETURNING wanted"
    ticket: int | None = await work.db.fetchval(query, course)
    return ticket


async def is_placing_due(work: Work, course: UUID) -> bool:
    query = "SELECT placing_wanted > done FROM refreshes WHERE course = $1"
    return bool(await work.db.fetchval(query, course))


async def end_refresh(work: Work, course: UUID, ticket: int) -> bool:
    """False if a run that began later has ended first."""
    query = "UPDATE refreshes SET done = $2 WHERE course = $1 AND done < $2 RETURNING true"
    return bool(await work.db.fetchval(query, course, ticket))


async def freshness(work: Work, course: UUID) -> Freshness:
    await work.flush()
    query = f"""
        SELECT {job_failure_sql(RefreshCourse, "course", "course")} AS problem
        FROM refreshes WHERE course = $1 AND done < wanted
    """
    if (behind := await work.db.fetchrow(query, course)) is None:
        return Freshness(status="ready", problem=None)
    return Freshness(status="failed" if behind["problem"] else "working", **behind)


async def past_offerings_to_retag(work: Work, course: CourseRecord) -> list[UUID]:
    """Those with a tag whose concept is merged or gone, or may have come back."""
    query = """
        SELECT id FROM offerings WHERE course = $1 AND id <> $2 AND (
            id IN (SELECT offering FROM slo_concepts JOIN concepts ON concepts.id = concept
                   WHERE gone OR merged_into IS NOT NULL)
            OR EXISTS (SELECT FROM slos WHERE offering = offerings.id
                       AND concepts @> '[{"dormant": true}]'))
    """
    return await fetch_column(work.db, query, course.id, course.offering)
