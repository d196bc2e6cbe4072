"""Tells course directors of new tasks, once for all that came together."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from pydantic import Field

from journey_contracts.phrasing import counted
from journey_contracts.reports import NotificationKind, NotificationRequested
from journey_contracts.roles import Role
from journey_review import store
from journey_runtime.jobs import JobRun
from journey_runtime.settings import Settings
from journey_runtime.work import Job, Work

# In a queue that never rests, as a multiple of the quiet time.
_LONGEST_WAIT = 12


class ReviewSettings(Settings):
    quiet_seconds: float = Field(default=300, gt=0)
    """How long no task must have come to a course before its directors are told."""


class TellDirectors(Job):
    course: UUID


def _quiet(work: Work) -> timedelta:
    return timedelta(seconds=work.runtime.settings_as(ReviewSettings).quiet_seconds)


async def note_arrivals(work: Work, courses: Collection[UUID]) -> None:
    """Hold the queue's lock."""
    query = """
        INSERT INTO arrivals (course) SELECT unnest($1::uuid[])
        ON CONFLICT (institution, course) DO UPDATE SET last_at = now()
        RETURNING course, first_at = last_at
    """
    for course, is_first in await work.db.fetch(query, list(courses)) if courses else ():
        if is_first:
            work.queue(TellDirectors(course=course), delay=_quiet(work))


async def tell_directors(job: TellDirectors, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_queue(work)
        query = "SELECT least(last_at + $2, first_at + $3) - now() FROM arrivals WHERE course = $1"
        left = await work.db.fetchval(query, job.course, _quiet(work), _quiet(work) * _LONGEST_WAIT)
        if left is None:
            return
        if left > timedelta():
            work.queue(job, delay=left)
            return
        await work.db.execute("DELETE FROM arrivals WHERE course = $1", job.course)
        query = """
            SELECT kind, count(*) FROM tasks
            WHERE course = $1 AND status = 'open' AND audience <> 'admins'
            GROUP BY kind ORDER BY max(priority) DESC, kind
        """
        if waiting := await work.db.fetch(query, job.course):
            total = sum(count for _, count in waiting)
            kinds = (f"{kind.replace('_', ' ').capitalize()}: {n:,}." for kind, n in waiting)
            work.publish(
                NotificationRequested(
                    kind=NotificationKind.REVIEW_NEEDED,
                    role=Role.FACULTY,
                    course=job.course,
                    directors=True,
                    title=f"{counted(total, 'task waits', 'tasks wait')} for review",
                    body=" ".join(kinds),
                    link=f"/v1/review/tasks?course={job.course}",
                    about=str(job.course),
                )
            )
