"""What was done for a student, and what followed."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from statistics import fmean
from typing import Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field

from journey_contracts.attempts import Moment
from journey_contracts.base import Model, Remark
from journey_contracts.common_events import ActionAudited
from journey_contracts.roles import Role
from journey_mastery import follow_up_store
from journey_mastery.access import courses_of, in_care_of
from journey_mastery.attempts.scoring import ScoredAttempt, attempts_where
from journey_mastery.student_records.store import publish_who_has_records
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import MENTOR, Context, IdempotentContext, Page, Paging, Routes
from journey_runtime.postgres import fetch_all

routes = Routes("early warning")

_SPAN = timedelta(weeks=4)
_CLOCK_SKEW = timedelta(minutes=5)


class NewIntervention(Model):
    course: UUID
    kind: Literal["meeting", "tutoring", "study_plan", "referral", "message", "other"]
    note: Remark = ""
    concepts: tuple[UUID, ...] = Field(default=(), max_length=50)
    """If any are named, only answers on them are compared."""
    made_at: Moment | None = None
    """By default, now."""


class _Stored(NewIntervention):
    id: UUID
    student: UUID
    made_by: UUID
    made_at: datetime


class Answers(Model):
    count: int
    share_right: float | None


class Intervention(_Stored):
    """It shows what followed, and not what the intervention caused."""

    before: Answers
    """In the four weeks before it."""
    after: Answers
    """In the four weeks after it."""
    failed: bool | None
    """The student's next outcome in the course, once one has been imported."""


@routes.post("/v1/students/{student}/interventions", MENTOR, status=201)
async def log_intervention(
    student: UUID, body: NewIntervention, ctx: IdempotentContext
) -> Intervention:
    if body.made_at and body.made_at > datetime.now(UTC) + _CLOCK_SKEW:
        detail = "That time has not come yet. Log an intervention once it has taken place."
        raise Problem(422, "invalid-request", detail)

    async def create(work: Work) -> Intervention:
        await courses_of(work, ctx, student, body.course)
        query = "SELECT $2 = ANY(courses) FROM students WHERE id = $1"
        if not await work.db.fetchval(query, student, body.course):
            raise not_found("course of this student")
        facts = {"id": ctx.new_id(), "student": student, "made_by": ctx.caller.sub}
        made = _Stored(**dict(body) | facts | {"made_at": body.made_at or datetime.now(UTC)})
        await work.db.execute(
            """
            INSERT INTO interventions (id, student, course, kind, note, concepts, made_by, made_at)
            SELECT id, student, course, kind, note, concepts, made_by, made_at
            FROM jsonb_populate_record(NULL::interventions, $1)
            """,
            made,
        )
        await follow_up_store.lock_attempts(work)
        await publish_who_has_records(work, [student])
        work.publish(
            ActionAudited(
                action="intervention.logged", target=student, target_name=None, course=body.course
            )
        )
        return (await _followed(work, ctx.caller.zone, student, [made]))[0]

    return await ctx.idempotent(body, create)


@routes.delete("/v1/students/{student}/interventions/{intervention}", MENTOR, status=204)
async def delete_intervention(student: UUID, intervention: UUID, ctx: Context) -> None:
    """For one that was logged by mistake. Only its author or an admin may."""
    async with ctx.work() as work:
        query = "SELECT course, made_by FROM interventions WHERE id = $1 AND student = $2"
        row = await work.db.fetchrow(query, intervention, student)
        course, made_by = found(row, "intervention")
        await courses_of(work, ctx, student, course)
        if ctx.caller.role is not Role.ADMIN and made_by != UUID(ctx.caller.sub):
            raise Problem(403, "forbidden", "Only whoever logged it, or an admin, can delete it.")
        await work.db.execute("DELETE FROM interventions WHERE id = $1", intervention)
        await follow_up_store.lock_attempts(work)
        await publish_who_has_records(work, [student])
        work.publish(
            ActionAudited(
                action="intervention.deleted", target=student, target_name=None, course=course
            )
        )


@routes.get("/v1/students/{student}/interventions", MENTOR)
async def list_interventions(
    student: UUID, ctx: Context, course: UUID | None = None
) -> list[Intervention]:
    """Newest first."""
    query = """
        SELECT * FROM interventions WHERE student = $1 AND ($2::uuid[] IS NULL OR course = ANY($2))
        ORDER BY made_at DESC
    """
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        return await _followed(
            work,
            ctx.caller.zone,
            student,
            await fetch_all(work.db, _Stored, query, student, courses),
        )


@routes.get("/v1/interventions", MENTOR)
async def list_all_interventions(ctx: Context, window: Paging) -> Page[Intervention]:
    """For your own advisees and in your own courses, newest first."""
    where = in_care_of(ctx.caller)
    order = window.falling("made_at", "interventions", where)
    query = f"SELECT * FROM interventions WHERE {where} {order}"
    followed: dict[UUID, Intervention] = {}
    async with ctx.work() as work:
        logged = await fetch_all(work.db, _Stored, query, *where.values)
        for student in {each.student for each in logged}:
            own = [each for each in logged if each.student == student]
            followed |= {
                each.id: each for each in await _followed(work, ctx.caller.zone, student, own)
            }
    return window.page([followed[each.id] for each in logged])


async def _followed(
    work: Work, zone: ZoneInfo, student: UUID, logged: Sequence[_Stored]
) -> list[Intervention]:
    attempts = await attempts_where(work, "whose.target = $1", student)
    query = (
        "SELECT failed FROM outcomes WHERE course = $1 AND student = $2 AND day >= $3 ORDER BY day"
    )
    return [
        Intervention(
            **dict(each),
            before=_answers(attempts, each, each.made_at - _SPAN),
            after=_answers(attempts, each, each.made_at),
            failed=await work.db.fetchval(
                query, each.course, student, each.made_at.astimezone(zone).date()
            ),
        )
        for each in logged
    ]


def _answers(attempts: Sequence[ScoredAttempt], made: _Stored, start: datetime) -> Answers:
    scores = [
        each.score
        for each in attempts
        if each.facts.course == made.course
        and start <= each.at < start + _SPAN
        and (not made.concepts or {*made.concepts} & {*each.facts.concepts})
    ]
    return Answers(count=len(scores), share_right=fmean(scores) if scores else None)
