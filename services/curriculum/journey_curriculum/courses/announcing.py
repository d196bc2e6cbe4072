"""Tells other services of each course's offerings, terms and sections."""

from collections.abc import Collection
from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_curriculum.courses import store
from journey_curriculum.storage import changed
from journey_runtime import Work
from journey_runtime.read_models import publish_changed


async def announce_courses(work: Work, courses: Collection[UUID]) -> None:
    """Those that have changed or gone. Hold the curriculum's lock, and save their rows first."""
    states = await store.course_states(work, courses)
    if gone := set(courses) - {state.course for state in states}:
        states += [changed(last, removed=True) for last in await store.last_announced(work, gone)]
    await publish_changed(work, CourseChanged, states)
