"""Tells course directors of new tasks, and those who must act of flags."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from pydantic import Field

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_contracts.reviews import Audience
from journey_contracts.roles import Role
from journey_review import store
from journey_review.people import names_of
from journey_review.queue import Task
from journey_runtime import Job, JobRun, Work
from journey_runtime.settings import Settings

# In a queue that never rests, as a multiple of the quiet time.
_LONGEST_WAIT = 12
# One withdrawn lecture may flag many questions, which make one notification.
_GATHERING = timedelta(seconds=1)
_MOST_NAMED = 10


class ReviewSettings(Settings):
    quiet_seconds: float = Field(default=300, gt=0)
    """How long no task must have come to a course before its directors are told."""


class TellDirectors(Job):
    course: UUID


class TellOfFlags(Job):
    course: UUID
    kind: str
    assignee: UUID | None


def _quiet(work: Work) -> timedelta:
    return timedelta(seconds=work.deps.settings.quiet_seconds)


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


async def note_flags(work: Work, tasks: Collection[Task]) -> None:
    """Hold the queue's lock."""
    for task in tasks:
        assignee = task.flag.assignee if task.flag else None
        if assignee is not None:
            await store.assign(work, [task.id], assignee)
        job = TellOfFlags(course=task.course, kind=task.kind, assignee=assignee)
        await work.queue_unless_waiting(job, delay=_GATHERING)


async def tell_of_flags(job: TellOfFlags, run: JobRun) -> None:
    async with run.work() as work:
        tasks = await store.open_flags(work, job.course, job.kind)
    flagged = [(it, it.flag) for it in tasks if it.flag and it.flag.assignee == job.assignee]
    if not flagged:
        return
    named = flagged[:_MOST_NAMED]
    raisers = {flag.raised_by for _, flag in named if flag.raised_by}
    names = await names_of(run.runtime, run.institution, raisers)
    lines = []
    for task, flag in named:
        signature = f" ({names[flag.raised_by]})" if flag.raised_by in names else ""
        lines.append(f"{task.title}\n{flag.reason}{signature}")
    if len(flagged) > len(named):
        lines.append(f"There are {len(flagged) - len(named):,} more.")
    first = flagged[0][0]
    people = {job.assignee, *(flag.author for _, flag in flagged)}
    role = Role.ADMIN if first.audience is Audience.ADMINS else Role.FACULTY
    link = f"/v1/review/tasks?course={job.course}&kind={job.kind}&flagged=true"
    async with run.finish() as work:
        work.publish(
            NotificationRequested(
                kind=NotificationKind.ACTION_NEEDED,
                people=tuple(sorted(filter(None, people))),
                role=None if job.assignee else role,
                course=job.course,
                directors=first.audience is Audience.DIRECTORS,
                title=f"{counted(len(flagged), 'task needs', 'tasks need')} your attention",
                body="\n\n".join(lines),
                link=f"/v1/review/tasks/{first.id}" if len(flagged) == 1 else link,
                about=f"{job.course}/{job.kind}",
            )
        )
