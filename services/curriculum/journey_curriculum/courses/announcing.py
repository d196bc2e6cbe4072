"""Tells other services of each course's offerings, terms and sections."""

from collections.abc import Collection
from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_curriculum.courses import store
from journey_curriculum.storage import changed, lock_curriculum
from journey_runtime import Job, JobRun, Work
from journey_runtime.read_models import publish_changed


class AnnounceCourses(Job):
    """A migration queues it, for the courses that were stored before there was an event."""


async def announce_courses(work: Work, courses: Collection[UUID]) -> None:
    """Those that have changed or gone. Hold the curriculum's lock, and save their rows first."""
    states = await store.course_states(work, courses)
    if gone := set(courses) - {state.course for state in states}:
        states += [changed(last, removed=True) for last in await store.last_announced(work, gone)]
    await publish_changed(work, CourseChanged, states)


async def announce_stored_courses(job: AnnounceCourses, run: JobRun) -> None:
    async with run.finish() as work:
        await lock_curriculum(work)
        await announce_courses(work, await store.course_ids(work))
