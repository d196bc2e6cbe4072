from datetime import timedelta

from journey_accounts.enrolments import store
from journey_accounts.enrolments.rollovers import update_enrolments
from journey_accounts.people import store as people
from journey_runtime import Job, JobRun, Work

# It polls, as a job timed for a term's end would miss a change of time zone, or a restore.
_LOOK_EVERY = timedelta(minutes=15)


class EndTerms(Job):
    """Queues itself for as long as a course that was rolled over early has students of both."""


async def end_terms(job: EndTerms, run: JobRun) -> None:
    async with run.finish() as work:
        await people.lock_people(work)
        running = await store.course_states(work, await store.with_earlier_term_running(work))
        for course in running.values():
            await update_enrolments(work, course, course)
        await watch_ends_of_terms(work)


async def watch_ends_of_terms(work: Work) -> None:
    if await store.with_earlier_term_running(work):
        await work.queue_unless_waiting(EndTerms(), delay=_LOOK_EVERY)
