from datetime import datetime
from uuid import UUID

from journey_mastery.access import courses_of
from journey_mastery.early_warning import store
from journey_mastery.early_warning.schemas import Alert, ExamDates, StoredExamDates, WarningModel
from journey_mastery.job_queue_store import Forecast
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
)
from journey_runtime.jobs.store import job_status
from journey_school.courses import require_course

routes = Routes("early warning")


@routes.get("/v1/alerts", MENTOR)
async def list_alerts(
    ctx: Context,
    window: Paging,
    course: UUID | None = None,
    student: UUID | None = None,
    open: bool = True,
) -> Page[Alert]:
    """Of your own advisees and your own courses, the highest risk first."""
    async with ctx.work() as work:
        return window.page(await store.list_alerts(work, ctx.caller, window, course, student, open))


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
        today = datetime.now(ctx.caller.zone).date()
        stored = found(await store.find_alert(work, alert, today), "alert")
        await courses_of(work, ctx, stored.student, stored.course)
        if await store.set_closure(work, alert, closed_by):
            name = f"An alert before {stored.milestone}"
            work.audit(action, alert, name, course=stored.course)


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
    model, at = await store.risk_model(work)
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
        return await store.exam_dates(work, course)


@routes.put("/v1/courses/{course}/exam-dates", STAFF)
async def put_exam_dates(course: UUID, body: ExamDates, ctx: ConditionalContext) -> StoredExamDates:
    """For exams that are sat elsewhere or not published yet, so that warnings come before them."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await work.lock(f"exam dates/{course}")
        ctx.require_unchanged((await store.exam_dates(work, course)).etag)
        await store.replace_exam_dates(work, course, body.dates)
        await work.queue_unless_waiting(Forecast())
        return StoredExamDates(dates=body.dates, etag=(await store.exam_dates(work, course)).etag)
