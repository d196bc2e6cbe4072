"""Fitting the mastery model and calibrating items, each night or when an admin asks."""

import asyncio
from collections.abc import Sequence
from hashlib import blake2b
from uuid import UUID

from more_itertools import chunked

from journey_mastery.attempts.scoring import Interned, observations_of
from journey_mastery.attempts.store import released_attempts
from journey_mastery.deps import Deps
from journey_mastery.estimates.store import all_learners
from journey_mastery.item_analysis.jobs import calibrate_course
from journey_mastery.job_queue_store import Forecast, Urgency, lock_attempts, queue_replay
from journey_mastery.knowledge_tracing import store
from journey_mastery.knowledge_tracing.models import FITTERS
from journey_mastery.knowledge_tracing.tracer import ModelName, Observation
from journey_mastery.read_models.store import courses_with_items
from journey_runtime import Job, JobRun
from journey_runtime.failures.retries import until_next
from journey_runtime.work import StartNight

_STUDENTS_AT_ONCE = 20
# Up to this many, every attempt is used. Past it, whole students are left out.
_MOST_FITTED_ON = 1_000_000


class FitModels(Job):
    model: ModelName | None = None
    """By default, the one in use."""


async def start_night(job: StartNight, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        hour = work.deps.settings.fitting_hour
        await work.queue_unless_waiting(job, delay=until_next(hour))
        await work.queue_unless_waiting(FitModels())
        await work.queue_unless_waiting(Forecast())


async def fit_models(job: FitModels, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        last_model, last_digest = await store.last_fit(work)
        students = await store.all_students(work)
        courses = await courses_with_items(work)
    model = job.model or last_model
    observations, digest = await _observations(run, students)
    if model != last_model or digest != last_digest:
        tracer = await asyncio.to_thread(FITTERS[model], observations)
        async with run.work() as work:
            await lock_attempts(work)
            await store.save_fit(work, model, tracer, len(observations), digest)
            await queue_replay(work, dict.fromkeys(await all_learners(work)), Urgency.REFITTED)
    for course in courses:
        await calibrate_course(run, course)


async def _observations(run: JobRun, students: Sequence[UUID]) -> tuple[list[Observation], str]:
    """With their digest."""
    observations: list[Observation] = []
    digest = blake2b()
    interned: Interned = {}
    for batch in chunked(students, _STUDENTS_AT_ONCE):
        async with run.work() as work:
            attempts = await released_attempts(work, batch)
        more = list(observations_of(attempts, interned))
        digest.update(repr(more).encode())
        observations += more
        if len(observations) >= _MOST_FITTED_ON:
            break
    return observations, digest.hexdigest()
