import datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name
from journey_contracts.common_events import ActionAudited
from journey_mastery.access import courses_of, in_care_of
from journey_mastery.early_warning.jobs import Forecast
from journey_mastery.early_warning.at_risk import RiskModel
from journey_mastery.early_warning.store import IS_OPEN
from journey_runtime import Work, found
from journey_runtime.http import (
    ADMIN,
    MENTOR,
    STAFF,
    ConditionalContext,
    Context,
    Page,
    Paging,
    RequestContext,
    Routes,
    etag_of,
)
from journey_runtime.jobs.status import job_status
from journey_runtime.postgres import fetch_all
from journey_school.courses import require_course

routes = Routes("early warning")


class Alert(Model):
    id: UUID
    student: UUID
    course: UUID
    milestone: str
    """The exam, or the course's end."""
    day: datetime.date
    risk: float
    basis: str
    """What the risk is worth."""
    reasons: list[str]
    root_causes: list[str]
    raised_at: datetime.datetime
    is_open: bool
    """Until someone closes it, it lapses, its day has passed or the student leaves the course."""
    lapsed: bool
    """The student's record no longer gives cause for it, as after a corrected import."""
    closed_by: UUID | None


class WarningModel(RiskModel):
    note: str
    forecast_at: datetime.datetime | None
    is_forecasting: bool
    problem: str | None


class ExamDate(Model):
    title: Name
    day: datetime.date


class ExamDates(Model):
    dates: tuple[ExamDate, ...] = Field(max_length=200)


class StoredExamDates(ExamDates):
    etag: str


@routes.get("/v1/alerts", MENTOR)
async def list_alerts(
    ctx: Context,
    window: Paging,
    course: UUID | None = None,
    student: UUID | None = None,
    open: bool = True,
) -> Page[Alert]:
    """Of your own advisees and your own courses, the highest risk first."""
    where = in_care_of(ctx.caller, datetime.datetime.now(ctx.caller.zone).date())
    where.add("course = ?", course)
    where.add("student = ?", student)
    where.add(f"{IS_OPEN} = ?", open)
    order = window.falling("risk", "alerts", where)
    query = f"SELECT *, {IS_OPEN} AS is_open FROM alerts WHERE {where} {order}"
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, Alert, query, *where.values))


@routes.put("/v1/alerts/{alert}/closure", MENTOR, status=204)
async def close_alert(alert: UUID, ctx: Context) -> None:
    """Says that it has been dealt with, which makes room under the cap for another student."""
    await _set_closure(ctx, alert, UUID(ctx.caller.sub), "alert.closed")


@routes.delete("/v1/alerts/{alert}/closure", MENTOR, status=204)
async def reopen_alert(alert: UUID, ctx: Context) -> None:
    """For one that was closed by mistake."""
    await _set_closure(ctx, alert, None, "alert.reopened")


async def _set_closure(
    ctx: RequestContext, alert: UUID, closed_by: UUID | None, action: str
) -> None:
    async with ctx.work() as work:
        query = "SELECT student, course, milestone FROM alerts WHERE id = $1"
        student, course, milestone = found(await work.db.fetchrow(query, alert), "alert")
        await courses_of(work, ctx, student, course)
        query = """
            UPDATE alerts SET closed_by = $2
            WHERE id = $1 AND (closed_by IS NULL) <> ($2::uuid IS NULL) RETURNING id
        """
        if await work.db.fetchval(query, alert, closed_by):
            name = f"An alert before {milestone}"
            work.publish(
                ActionAudited(action=action, target=alert, target_name=name, course=course)
            )


@routes.get("/v1/early-warning", MENTOR)
async def get_early_warning(ctx: Context) -> WarningModel:
    async with ctx.work() as work:
        return await _status(work)


@routes.post("/v1/early-warning/forecasts", ADMIN, status=202)
async def start_forecast(ctx: Context) -> WarningModel:
    """Fits it and raises alerts now, as each night does."""
    async with ctx.work() as work:
        await work.queue_unless_waiting(Forecast())
        await work.flush()
        return await _status(work)


async def _status(work: Work) -> WarningModel:
    stored, at = await work.db.fetchrow("SELECT model, forecast_at FROM risk_models") or ({}, None)
    model = RiskModel.model_validate(stored)
    is_forecasting, problem = await job_status(work, Forecast)
    return WarningModel(
        **dict(model),
        note=model.basis,
        forecast_at=at,
        is_forecasting=is_forecasting,
        problem=problem,
    )


@routes.get("/v1/courses/{course}/exam-dates", STAFF)
async def get_exam_dates(course: UUID, ctx: Context) -> StoredExamDates:
    await require_course(ctx, course)
    async with ctx.work() as work:
        return await _exam_dates(work, course)


@routes.put("/v1/courses/{course}/exam-dates", STAFF)
async def put_exam_dates(course: UUID, body: ExamDates, ctx: ConditionalContext) -> StoredExamDates:
    """For exams that are sat elsewhere or not published yet, so that warnings come before them."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await work.lock(f"exam dates/{course}")
        ctx.require_unchanged((await _exam_dates(work, course)).etag)
        await work.db.execute("DELETE FROM exam_dates WHERE course = $1", course)
        query = "INSERT INTO exam_dates (course, title, day) VALUES ($1, $2, $3)"
        await work.db.executemany(query, [(course, each.title, each.day) for each in body.dates])
        await work.queue_unless_waiting(Forecast())
        return StoredExamDates(dates=body.dates, etag=(await _exam_dates(work, course)).etag)


async def _exam_dates(work: Work, course: UUID) -> StoredExamDates:
    query = "SELECT title, day FROM exam_dates WHERE course = $1 ORDER BY day, title"
    dates = tuple(await fetch_all(work.db, ExamDate, query, course))
    return StoredExamDates(dates=dates, etag=etag_of(dates))
