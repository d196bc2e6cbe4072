"""Fitting the mastery model and calibrating items, each night or when an admin asks."""

import asyncio
from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime
from hashlib import blake2b
from typing import Any
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import ActionAudited
from journey_mastery import follow_up_store
from journey_mastery.attempts.scoring import released_attempts
from journey_mastery.item_analysis.calibrating import calibrate_course
from journey_mastery.knowledge_tracing.models import FITTERS
from journey_mastery.knowledge_tracing.tracer import Observation
from journey_mastery.knowledge_tracing.tracer import ModelName
from journey_mastery.knowledge_tracing.tracer import Tracer
from journey_mastery.early_warning.jobs import Forecast
from journey_runtime import Job, JobRun, Work
from journey_runtime.failures.retries import until_next
from journey_runtime.http import ADMIN, Context, Routes
from journey_runtime.jobs.status import job_status
from journey_runtime.work import StartNight

routes = Routes("mastery")

_STUDENTS_AT_ONCE = 20
# Up to this many, every attempt is used. Past it, whole students are left out.
_MOST_FITTED_ON = 1_000_000


class FitModels(Job):
    model: ModelName | None = None
    """By default, the one in use."""


class NewFit(Model):
    model: ModelName | None = None
    """By default, the one in use."""


class Fit(Model):
    model: ModelName = ModelName.FILTER
    attempts: int = 0
    """How many it was fitted on. With none, it is on its defaults."""
    fitted_at: datetime | None = None
    is_fitting: bool
    replays_waiting: int
    """How many students' mastery is still to follow a fit, or a late or corrected attempt."""
    problem: str | None


async def start_night(job: StartNight, run: JobRun) -> None:
    async with run.finish() as work:
        hour = work.deps.settings.fitting_hour
        await work.queue_unless_waiting(job, delay=until_next(hour))
        await work.queue_unless_waiting(FitModels())
        await work.queue_unless_waiting(Forecast())


async def fit_models(job: FitModels, run: JobRun) -> None:
    async with run.work() as work:
        last = await work.db.fetchrow("SELECT model, digest FROM fits")
        students = await work.db.fetchval("SELECT ARRAY(SELECT id FROM students ORDER BY id)")
        courses = await work.db.fetchval("SELECT ARRAY(SELECT DISTINCT course FROM items)")
    model = job.model or (last["model"] if last else ModelName.FILTER)
    answers, digest = await _answers(run, students)
    if last is None or (model, digest) != tuple(last):
        tracer = await asyncio.to_thread(FITTERS[model], answers)
        async with run.work() as work:
            await _install(work, model, tracer, len(answers), digest)
    for course in courses:
        await calibrate_course(run, course)


async def _answers(run: JobRun, students: Sequence[UUID]) -> tuple[list[Observation], str]:
    """Student by student, so that the order does not depend on how they are fetched."""
    answers, digest = list[Observation](), blake2b()
    shared: dict[Hashable, Any] = {}
    for at in range(0, len(students), _STUDENTS_AT_ONCE):
        async with run.work() as work:
            attempts = await released_attempts(work, students[at : at + _STUDENTS_AT_ONCE])
        grouped = defaultdict(list)
        for attempt in attempts:
            # A million answers each with ids of their own would take hundreds of megabytes.
            student, item, concepts, correct = attempt.answer
            student = shared.setdefault(student, student)
            item, concepts = shared.setdefault(item, (item, concepts))
            grouped[attempt.student].append(Observation(student, item, concepts, correct))
        more = [answer for student in sorted(grouped) for answer in grouped[student]]
        digest.update(repr(more).encode())
        answers += more
        if len(answers) >= _MOST_FITTED_ON:
            break
    return answers, digest.hexdigest()


async def _install(
    work: Work, model: ModelName, tracer: Tracer, attempts: int, digest: str
) -> None:
    await follow_up_store.lock_attempts(work)
    await work.db.execute("DELETE FROM fits; DELETE FROM parameters")
    query = "INSERT INTO fits (model, settings, attempts, digest) VALUES ($1, $2, $3, $4)"
    await work.db.execute(query, model, tracer.settings, attempts, digest)
    query = "INSERT INTO parameters (id, numbers) VALUES ($1, $2)"
    await work.db.executemany(query, tracer.parameters.items())
    students = await work.db.fetchval("SELECT ARRAY(SELECT student FROM learners)")
    await follow_up_store.replay(work, dict.fromkeys(students), follow_up_store.Urgency.REFITTED)


@routes.get("/v1/mastery-model", ADMIN)
async def get_mastery_model(ctx: Context) -> Fit:
    async with ctx.work() as work:
        return await _status(work)


@routes.post("/v1/mastery-model/fits", ADMIN, status=202)
async def fit_mastery_model(ctx: Context, body: NewFit | None = None) -> Fit:
    """Fits it now, as each night does, and calibrates the items. It can also change the model."""
    job = FitModels(model=body.model if body else None)
    async with ctx.work() as work:
        await work.queue_unless_waiting(job)
        audited = ActionAudited(
            action="mastery_model.fitted",
            target=work.institution,
            target_name=None,
            detail=job.model,
        )
        work.publish(audited)
        await work.flush()
        return await _status(work)


async def _status(work: Work) -> Fit:
    fit = await work.db.fetchrow("SELECT model, attempts, fitted_at FROM fits")
    is_fitting, problem = await job_status(work, FitModels)
    waiting = await work.db.fetchval("SELECT count(*) FROM learners WHERE urgency > 0")
    return Fit(**dict(fit or {}), is_fitting=is_fitting, replays_waiting=waiting, problem=problem)
