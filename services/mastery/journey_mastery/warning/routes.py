import datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name
from journey_contracts.reports import ActionAudited
from journey_files import exchange
from journey_files.date_cells import dates_in
from journey_files.exchange import LARGEST_FORM, Counts, ImportReport, TableForm
from journey_files.tables import Column, Layout, Table
from journey_mastery.access import courses_of, in_care_of
from journey_mastery.attempts.imports import RosterSystem
from journey_mastery.attempts.roster import STUDENT, Roster, visible_students
from journey_mastery.warning.forecasting import IS_OPEN, Forecast
from journey_mastery.warning.risk import RiskModel
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN, MENTOR, STAFF
from journey_runtime.jobs import job_trouble
from journey_runtime.work import Work

routes = Routes("early warning")

_DATE = Column("Date", "End date, Course end, Exam date, Decided on", required=True)
_OUTCOME = Column("Outcome", "Result, Final result, Passed, Status", required=True)
_FAILED = dict.fromkeys(
    ("fail", "failed", "f", "no", "false", "withdrawn", "withdrew"), True
) | dict.fromkeys(
    ("pass", "passed", "p", "yes", "true", "distinction", "honors", "honours", "high pass"), False
)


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
    """Until someone closes it, or its day has passed."""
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


@routes.get("/v1/alerts", MENTOR)
async def list_alerts(
    call: Call,
    window: Paging,
    course: UUID | None = None,
    student: UUID | None = None,
    open: bool = True,
) -> Page[Alert]:
    """Of your own advisees and your own courses, the highest risk first."""
    where = in_care_of(call.caller)
    where.add("course = ?", course)
    where.add("student = ?", student)
    where.add(f"{IS_OPEN} = ?", open)
    order = window.falling("risk", "alerts", where)
    query = f"SELECT *, {IS_OPEN} AS is_open FROM alerts WHERE {where} {order}"
    async with call.work() as work:
        return window.page(await fetch_all(work.db, Alert, query, *where.values))


@routes.put("/v1/alerts/{alert}/closure", MENTOR, status=204)
async def close_alert(alert: UUID, call: Call) -> None:
    """Says that it has been dealt with, which makes room under the cap for another student."""
    async with call.work() as work:
        query = "SELECT student, course FROM alerts WHERE id = $1"
        student, course = found(await work.db.fetchrow(query, alert), "alert")
        await courses_of(work, call, student, course)
        query = "UPDATE alerts SET closed_by = $2 WHERE id = $1 AND closed_by IS NULL RETURNING id"
        if await work.db.fetchval(query, alert, UUID(call.caller.sub)):
            work.publish(ActionAudited(action="alert.closed", target=alert, course=course))


@routes.get("/v1/early-warning", MENTOR)
async def get_early_warning(call: Call) -> WarningModel:
    async with call.work() as work:
        return await _status(work)


@routes.post("/v1/early-warning/forecasts", ADMIN, status=202)
async def start_forecast(call: Call) -> WarningModel:
    """Fits it and raises alerts now, as each night does."""
    async with call.work() as work:
        await work.queue_unless_waiting(Forecast())
        await work.flush()
        return await _status(work)


async def _status(work: Work) -> WarningModel:
    stored, at = await work.db.fetchrow("SELECT model, forecast_at FROM risk_models") or ({}, None)
    model = RiskModel.model_validate(stored)
    is_forecasting, problem = await job_trouble(work, Forecast)
    return WarningModel(
        **dict(model),
        note=model.basis,
        forecast_at=at,
        is_forecasting=is_forecasting,
        problem=problem,
    )


@routes.get("/v1/courses/{course}/exam-dates", STAFF)
async def get_exam_dates(course: UUID, call: Call) -> ExamDates:
    await call.require_course(course)
    query = "SELECT title, day FROM exam_dates WHERE course = $1 ORDER BY day, title"
    async with call.work() as work:
        return ExamDates(dates=tuple(await fetch_all(work.db, ExamDate, query, course)))


@routes.put("/v1/courses/{course}/exam-dates", STAFF)
async def put_exam_dates(course: UUID, body: ExamDates, call: Call) -> ExamDates:
    """For exams that are sat elsewhere or not published yet, so that warnings come before them."""
    await call.require_course(course)
    async with call.work() as work:
        await work.lock(f"exam dates/{course}")
        await work.db.execute("DELETE FROM exam_dates WHERE course = $1", course)
        query = "INSERT INTO exam_dates (course, title, day) VALUES ($1, $2, $3)"
        await work.db.executemany(query, [(course, each.title, each.day) for each in body.dates])
        await work.queue_unless_waiting(Forecast())
    return body


@routes.post("/v1/courses/{course}/outcome-imports", ADMIN, largest_body=LARGEST_FORM)
async def import_outcomes(
    course: UUID, sent: TableForm, call: CreatingCall, system: RosterSystem = None
) -> ImportReport:
    """Who passed and who failed, for early warning to learn from. One class shares one date."""
    await call.require_course(course)
    students = await visible_students(call)

    async def take(work: Work, table: Table, counts: Counts) -> None:
        await work.lock(f"outcomes/{course}")
        rows = await work.db.fetch(
            "SELECT day, student, failed FROM outcomes WHERE course = $1", course
        )
        before = {(day, who): failed for day, who, failed in rows}
        stated: dict[tuple[datetime.date, UUID], bool | None] = {}
        roster, days = (
            Roster(students, table.rows, system),
            dates_in(table, [_DATE], sent.date_order),
        )
        for row in table.rows:
            student, failed = roster.find(row), row.one_of(_OUTCOME, _FAILED, "pass or fail")
            if row.needed(STUDENT) and student is None:
                row.fault(
                    STUDENT, f'No student is known as "{row[STUDENT]}". Add them to the roster.'
                )
            day = days.get((row.number, _DATE)) if row.needed(_DATE) else None
            is_whole = row.needed(_OUTCOME) and failed is not None
            if is_whole and day and student and stated.setdefault((day, student), failed) != failed:
                row.fault(_OUTCOME, "An earlier row gives this student another outcome.")
        exchange.refuse_faults(table)
        await work.db.executemany(
            """
            INSERT INTO outcomes (course, day, student, failed) VALUES ($1, $2, $3, $4)
            ON CONFLICT (course, day, student) DO UPDATE SET failed = $4
            """,
            [
                (course, *k, it)
                for k, it in stated.items()
                if counts.count("outcomes", before.get(k), it)
            ],
        )
        await work.queue_unless_waiting(Forecast())

    layout = Layout((STUDENT, _DATE, _OUTCOME), "Outcomes")
    return await exchange.run_import(call, sent, "outcomes", layout, take, [course, system])
