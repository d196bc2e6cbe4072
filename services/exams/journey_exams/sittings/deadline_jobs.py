"""Deadlines, ending a sitting, and sending its answers to mastery."""

from datetime import datetime, timedelta
from uuid import UUID

from journey_exams.exams import store as exam_store
from journey_exams.exams.exam import Exam
from journey_exams.outages.store import accounted_until, database_time, delay_until
from journey_exams.sittings import store
from journey_exams.sittings.attempts import attempts_event
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_runtime import Job, JobRun, Work

_AT_ONCE = 20
_SHORTEST_WAIT = timedelta(seconds=1)
_LONGEST_WAIT = timedelta(seconds=30)


class EndInTime(Job):
    """Each deadline that is set queues one. It comes back until the sitting is over."""

    sitting: UUID


class SendAttempts(Job):
    """After a ruling or a release. It takes some sittings, and queues itself for the rest."""

    exam: UUID
    after: UUID = UUID(int=0)


async def set_deadline(work: Work, sitting: Sitting, deadline: datetime) -> Sitting:
    if deadline != sitting.deadline:
        work.queue(EndInTime(sitting=sitting.id), delay=await delay_until(work, deadline))
    return await store.save(work, sitting.changed(deadline=deadline))


async def delay_for_heartbeat(work: Work, moment: datetime) -> timedelta:
    """The delay of a job that wants the heartbeat to have passed that moment."""
    now = await database_time(work)
    if now < moment:
        return moment - now + _SHORTEST_WAIT
    stopped_for = now - await accounted_until(work)
    return min(max(stopped_for / 4, _SHORTEST_WAIT), _LONGEST_WAIT)


async def locked_with_exam(work: Work, sitting: Sitting) -> tuple[Sitting, Exam | None]:
    exam = await exam_store.locked(work, sitting.exam, shared=True) if sitting.exam else None
    return await store.get(work, sitting.id, lock=True) or sitting, exam


async def end_sitting(work: Work, sitting: Sitting, exam: Exam | None) -> Sitting:
    """The sitting and its exam must be locked."""
    if sitting.ended_at:
        return sitting
    now = await database_time(work)
    ended_at = min(now, sitting.deadline or now)
    ended = await store.save(work, sitting.changed(ended_at=ended_at, is_open=False))
    if sitting.mode is not SittingMode.ADAPTIVE and (event := attempts_event(ended, exam)):
        work.publish(event)
    return ended


async def end_in_time(job: EndInTime, run: JobRun) -> None:
    async with run.finish() as work:
        if stored := await store.get(work, job.sitting):
            sitting, exam = await locked_with_exam(work, stored)
            if sitting.is_open and sitting.deadline:
                work.queue(job, delay=await delay_for_heartbeat(work, sitting.deadline))
            else:
                await end_sitting(work, sitting, exam)


async def send_attempts(job: SendAttempts, run: JobRun) -> None:
    async with run.finish() as work:
        ended = await store.ended_after(work, job.exam, job.after, _AT_ONCE)
        exam = await exam_store.get(work, job.exam)
        for event in filter(None, (attempts_event(sitting, exam) for sitting in ended)):
            work.publish(event)
        if len(ended) == _AT_ONCE:
            work.queue(SendAttempts(exam=job.exam, after=ended[-1].id))
