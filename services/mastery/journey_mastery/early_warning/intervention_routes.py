"""What was done for a student, and what followed."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from statistics import fmean
from uuid import UUID
from zoneinfo import ZoneInfo

from more_itertools import map_reduce

from journey_contracts.roles import Role
from journey_mastery.access import courses_of
from journey_mastery.attempts.scoring import ScoredAttempt, in_courses
from journey_mastery.attempts.store import counted_attempts
from journey_mastery.early_warning import schemas, store
from journey_mastery.job_queue_store import lock_attempts
from journey_mastery.read_models.store import find_student
from journey_runtime import Problem, Work, forbidden, found, not_found
from journey_runtime.http import MENTOR, Context, IdempotentContext, Page, Paging, Routes

routes = Routes("early warning")

_SPAN = timedelta(weeks=4)
_CLOCK_SKEW = timedelta(minutes=5)


@routes.post("/v1/students/{student}/interventions", MENTOR, status=201)
async def log_intervention(
    student: UUID, body: schemas.NewIntervention, ctx: IdempotentContext
) -> schemas.Intervention:
    if body.made_at and body.made_at > datetime.now(UTC) + _CLOCK_SKEW:
        detail = "That time has not come yet. Log an intervention once it has taken place."
        raise Problem(422, "invalid-request", detail)

    async def create(work: Work) -> schemas.Intervention:
        await courses_of(work, ctx, student, body.course)
        if body.course not in found(await find_student(work, student), "student").courses:
            raise not_found("course of this student")
        logged = schemas.StoredIntervention(
            **dict(body, made_at=body.made_at or datetime.now(UTC)),
            id=ctx.new_id(),
            student=student,
            made_by=UUID(ctx.caller.sub),
        )
        await lock_attempts(work)
        await store.add_intervention(work, logged)
        work.audit("intervention.logged", student, course=logged.course)
        return (await _with_effects(work, ctx.caller.zone, [logged]))[0]

    return await ctx.idempotent(body, create)


@routes.delete("/v1/students/{student}/interventions/{intervention}", MENTOR, status=204)
async def delete_intervention(student: UUID, intervention: UUID, ctx: Context) -> None:
    """For one that was logged by mistake. Only its author or an admin may."""
    async with ctx.work() as work:
        await lock_attempts(work)
        by_id = {logged.id: logged for logged in await store.interventions_of(work, student)}
        logged = found(by_id.get(intervention), "intervention")
        await courses_of(work, ctx, student, logged.course)
        if ctx.caller.role is not Role.ADMIN and logged.made_by != UUID(ctx.caller.sub):
            raise forbidden("Only whoever logged it, or an admin, can delete it.")
        await store.delete_intervention(work, logged)
        work.audit("intervention.deleted", student, course=logged.course)


@routes.get("/v1/students/{student}/interventions", MENTOR)
async def list_interventions(
    student: UUID, ctx: Context, course: UUID | None = None
) -> list[schemas.Intervention]:
    """Newest first."""
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        stored = await store.interventions_of(work, student)
        shown = [logged for logged in stored if courses is None or logged.course in courses]
        return await _with_effects(work, ctx.caller.zone, shown)


@routes.get("/v1/interventions", MENTOR)
async def list_all_interventions(ctx: Context, window: Paging) -> Page[schemas.Intervention]:
    """For your own advisees and in your own courses, newest first."""
    async with ctx.work() as work:
        stored = await store.list_interventions(work, ctx.caller, window)
        return window.page(await _with_effects(work, ctx.caller.zone, stored))


async def _with_effects(
    work: Work, zone: ZoneInfo, interventions: Sequence[schemas.StoredIntervention]
) -> list[schemas.Intervention]:
    shown = {}
    for student, of_student in map_reduce(interventions, attrgetter("student")).items():
        attempts = await counted_attempts(work, students=[student])
        for logged in of_student:
            day = logged.made_at.astimezone(zone).date()
            shown[logged.id] = schemas.Intervention(
                **dict(logged),
                before=_answers(attempts, logged, logged.made_at - _SPAN),
                after=_answers(attempts, logged, logged.made_at),
                failed=await store.failed_next(work, logged.course, student, day),
            )
    return [shown[logged.id] for logged in interventions]


def _answers(
    attempts: Sequence[ScoredAttempt], logged: schemas.StoredIntervention, start: datetime
) -> schemas.Answers:
    scores = [
        attempt.score
        for attempt in in_courses(attempts, [logged.course])
        if start <= attempt.at < start + _SPAN
        and (not logged.concepts or {*logged.concepts} & {*attempt.facts.concepts})
    ]
    return schemas.Answers(count=len(scores), share_right=fmean(scores) if scores else None)
