"""Notifies course directors of new tasks, and those who must act of flags."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_contracts.reviews import Audience
from journey_contracts.roles import Role
from journey_review import task_store
from journey_review.schemas import Task
from journey_review.settings import ReviewSettings
from journey_runtime import Job, JobRun, Work

# In a queue that never rests, as a multiple of the quiet time.
_LONGEST_WAIT = 12
# One withdrawn lecture may flag many questions, which make one notification.
_GATHERING = timedelta(seconds=1)
_MOST_NAMED = 10


class TellDirectors(Job):
    course: UUID


class TellOfFlags(Job):
    course: UUID
    kind: str
    assignee: UUID | None


async def queue_director_notices(work: Work[ReviewSettings], courses: Collection[UUID]) -> None:
    """Hold the queue's lock."""
    for course in await task_store.add_arrivals(work, courses):
        work.queue(TellDirectors(course=course), delay=timedelta(seconds=work.deps.quiet_seconds))


async def notify_directors(job: TellDirectors, run: JobRun[ReviewSettings]) -> None:
    quiet = timedelta(seconds=run.deps.quiet_seconds)
    async with run.finish() as work:
        await task_store.lock_queue(work)
        left = await task_store.time_until_quiet(work, job.course, quiet, quiet * _LONGEST_WAIT)
        if left is None:
            return
        if left > timedelta():
            work.queue(job, delay=left)
        elif counts := await task_store.take_arrivals(work, job.course):
            kinds = (f"{kind.replace('_', ' ').capitalize()}: {counts[kind]:,}." for kind in counts)
            work.publish(
                NotificationRequested(
                    kind=NotificationKind.REVIEW_NEEDED,
                    role=Role.FACULTY,
                    course=job.course,
                    directors=True,
                    title=f"{counted(sum(counts.values()), 'task waits', 'tasks wait')} for review",
                    body=" ".join(kinds),
                    link=f"/v1/review/tasks?course={job.course}",
                    about=str(job.course),
                )
            )


async def queue_flag_notices(work: Work, tasks: Collection[Task]) -> None:
    """Hold the queue's lock."""
    for task in tasks:
        assignee = task.flag.assignee if task.flag else None
        if assignee is not None:
            await task_store.assign(work, [task.id], assignee)
        job = TellOfFlags(course=task.course, kind=task.kind, assignee=assignee)
        await work.queue_unless_waiting(job, delay=_GATHERING)


async def notify_of_flags(job: TellOfFlags, run: JobRun) -> None:
    async with run.work() as work:
        tasks = await task_store.open_flags(work, job.course, job.kind)
    flagged = [
        (task, flag) for task in tasks if (flag := task.flag) and flag.assignee == job.assignee
    ]
    if not flagged:
        return
    named = flagged[:_MOST_NAMED]
    raisers = {flag.raised_by for _, flag in named if flag.raised_by}
    lines = []
    for task, flag in named:
        signature = f" ({flag.raised_by})" if flag.raised_by else ""
        lines.append(f"{task.title}\n{flag.reason}{signature}")
    if len(flagged) > len(named):
        lines.append(f"There are {len(flagged) - len(named):,} more.")
    first, _ = flagged[0]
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
                mentions=tuple(sorted(raisers)),
                link=f"/v1/review/tasks/{first.id}" if len(flagged) == 1 else link,
                about=f"{job.course}/{job.kind}",
            )
        )
