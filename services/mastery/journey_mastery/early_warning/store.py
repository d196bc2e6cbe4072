from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple, cast
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.roles import Role
from journey_mastery.early_warning import schemas
from journey_mastery.early_warning.at_risk import RiskModel
from journey_mastery.student_records.store import publish_who_has_records
from journey_runtime import Work
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import Window, etag_of
from journey_runtime.postgres import WhereClause, fetch_all, fetch_mapping, fetch_one

# Of an alert. $1 is today, in the school's time zone.
_IS_OPEN = """(closed_by IS NULL AND NOT lapsed AND day >= $1
    AND EXISTS (SELECT FROM students WHERE id = student AND course = ANY(courses)))"""
# A day earlier, as the school's day may be behind that of UTC.
_IS_LIVE = "closed_by IS NULL AND day >= (now() AT TIME ZONE 'UTC')::date - 1"


class Milestone(NamedTuple):
    """An exam, or a course's end."""

    day: date
    title: str


class RiskAssessment(NamedTuple):
    risk: float
    basis: str
    reasons: Sequence[str]
    root_causes: Sequence[str]


class CourseOutcome(NamedTuple):
    day: date
    failed: bool


def _in_care_of(caller: Caller, *arguments: object) -> WhereClause:
    """For a table with a student and a course: the rows of the caller's advisees and courses."""
    where = WhereClause(*arguments)
    where.add(
        """(course IN (SELECT jsonb_array_elements_text(?::jsonb->'courses')::uuid)
            OR student IN (SELECT id FROM students
                           WHERE (?::jsonb->>'sub')::uuid = ANY(advisors)))""",
        None if caller.role is Role.ADMIN else caller,
    )
    return where


async def risk_model(work: Work) -> tuple[RiskModel, datetime | None]:
    """With the time of the last forecast."""
    model, at = await work.db.fetchrow("SELECT model, forecast_at FROM risk_models") or ({}, None)
    return RiskModel.model_validate(model), at


async def save_risk_model(work: Work, model: RiskModel) -> None:
    query = """
        INSERT INTO risk_models (model) VALUES ($1)
        ON CONFLICT (institution) DO UPDATE SET model = $1, forecast_at = now()
    """
    await work.db.execute(query, model)


async def list_alerts(
    work: Work,
    caller: Caller,
    window: Window,
    course: UUID | None,
    student: UUID | None,
    is_open: bool,
) -> list[schemas.Alert]:
    where = _in_care_of(caller, datetime.now(caller.zone).date())
    where.add("course = ?", course)
    where.add("student = ?", student)
    where.add(f"{_IS_OPEN} = ?", is_open)
    order = window.falling("risk", "alerts", where)
    query = f"SELECT *, {_IS_OPEN} AS is_open FROM alerts WHERE {where} {order}"
    return await fetch_all(work.db, schemas.Alert, query, *where.values)


async def find_alert(work: Work, alert: UUID, today: date) -> schemas.Alert | None:
    query = f"SELECT *, {_IS_OPEN} AS is_open FROM alerts WHERE id = $2"
    return await fetch_one(work.db, schemas.Alert, query, today, alert)


async def set_closure(work: Work, alert: UUID, closed_by: UUID | None) -> bool:
    """Whether that closed or reopened it."""
    query = """
        UPDATE alerts SET closed_by = $2
        WHERE id = $1 AND (closed_by IS NULL) <> ($2::uuid IS NULL) RETURNING true
    """
    return bool(await work.db.fetchval(query, alert, closed_by))


async def has_room_for_alert(
    work: Work, course: UUID, student: UUID, cap: int, today: date
) -> bool:
    """A student has one alert until its day has passed, even if it was closed before."""
    await work.lock(f"alerts/{course}")
    query = f"""
        SELECT count(*) FILTER (WHERE {_IS_OPEN}) < $4 AND count(*) FILTER (WHERE student = $3) = 0
        FROM alerts WHERE course = $2 AND day >= $1
    """
    return bool(await work.db.fetchval(query, today, course, student, cap))


async def add_alert(
    work: Work, course: UUID, student: UUID, milestone: Milestone, assessment: RiskAssessment
) -> None:
    query = """
        INSERT INTO alerts (course, student, day, milestone, risk, basis, reasons, root_causes)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
    """
    await work.db.execute(query, course, student, *milestone, *assessment)


async def update_alert(work: Work, course: UUID, student: UUID, assessment: RiskAssessment) -> None:
    query = f"""
        UPDATE alerts SET lapsed = false, risk = $3, basis = $4, reasons = $5, root_causes = $6
        WHERE course = $1 AND student = $2 AND {_IS_LIVE}
    """
    await work.db.execute(query, course, student, *assessment)


async def alerted_in(work: Work, course: UUID) -> dict[UUID, bool]:
    """The students whose alert no one has closed, and whether it has lapsed."""
    query = f"SELECT student, lapsed FROM alerts WHERE course = $1 AND {_IS_LIVE}"
    return await fetch_mapping(work.db, query, course)


async def lapse_alert(work: Work, course: UUID, student: UUID) -> None:
    query = f"UPDATE alerts SET lapsed = true WHERE course = $1 AND student = $2 AND {_IS_LIVE}"
    await work.db.execute(query, course, student)


async def outcomes_of(work: Work, course: UUID) -> dict[date, dict[UUID, bool]]:
    """Whether each student failed, by the day on which that was settled."""
    outcomes: dict[date, dict[UUID, bool]] = {}
    query = "SELECT day, student, failed FROM outcomes WHERE course = $1 ORDER BY day"
    for day, student, failed in await work.db.fetch(query, course):
        outcomes.setdefault(day, {})[student] = failed
    return outcomes


async def awaits_results(work: Work, student: UUID) -> bool:
    query = """
        SELECT true FROM aliases JOIN attempts ON student_alias = aliases.id
        WHERE target = $1 AND stands AND held AND NOT withdrawn LIMIT 1
    """
    return bool(await work.db.fetchval(query, student))


async def exam_milestones(work: Work, zone: ZoneInfo) -> list[tuple[UUID, Milestone]]:
    """Each with its course: the dates that teachers have entered, and our own coming exams."""
    entered = await work.db.fetch("SELECT course, day, title FROM exam_dates")
    ours = await work.db.fetch("SELECT course, opens_at, title FROM exams WHERE opens_at > now()")
    return [
        *((course, Milestone(day, title)) for course, day, title in entered),
        *((course, Milestone(at.astimezone(zone).date(), title)) for course, at, title in ours),
    ]


async def exam_dates(work: Work, course: UUID) -> schemas.StoredExamDates:
    query = "SELECT title, day FROM exam_dates WHERE course = $1 ORDER BY day, title"
    dates = tuple(await fetch_all(work.db, schemas.ExamDate, query, course))
    return schemas.StoredExamDates(dates=dates, etag=etag_of(dates))


async def replace_exam_dates(work: Work, course: UUID, dates: Iterable[schemas.ExamDate]) -> None:
    await work.db.execute("DELETE FROM exam_dates WHERE course = $1", course)
    query = "INSERT INTO exam_dates (course, title, day) VALUES ($1, $2, $3)"
    await work.db.executemany(query, [(course, exam.title, exam.day) for exam in dates])


async def replace_outcome(
    work: Work, course: UUID, student: UUID, old: CourseOutcome | None, new: CourseOutcome | None
) -> None:
    if old:
        query = "DELETE FROM outcomes WHERE course = $1 AND student = $2 AND day = $3"
        await work.db.execute(query, course, student, old.day)
    if new:
        query = "INSERT INTO outcomes (course, student, day, failed) VALUES ($1, $2, $3, $4)"
        await work.db.execute(query, course, student, new.day, new.failed)
    await publish_who_has_records(work, [student])


async def failed_next(work: Work, course: UUID, student: UUID, since: date) -> bool | None:
    """None until an outcome from that day or later has been imported."""
    query = """
        SELECT failed FROM outcomes WHERE course = $1 AND student = $2 AND day >= $3 ORDER BY day
    """
    return cast(bool | None, await work.db.fetchval(query, course, student, since))


async def add_intervention(work: Work, intervention: schemas.StoredIntervention) -> None:
    columns = ", ".join(schemas.StoredIntervention.model_fields)
    query = f"""
        INSERT INTO interventions ({columns})
        SELECT {columns} FROM jsonb_populate_record(NULL::interventions, $1)
    """
    await work.db.execute(query, intervention)
    await publish_who_has_records(work, [intervention.student])


async def delete_intervention(work: Work, intervention: schemas.StoredIntervention) -> None:
    await work.db.execute("DELETE FROM interventions WHERE id = $1", intervention.id)
    await publish_who_has_records(work, [intervention.student])


async def interventions_of(work: Work, student: UUID) -> list[schemas.StoredIntervention]:
    query = "SELECT * FROM interventions WHERE student = $1 ORDER BY made_at DESC"
    return await fetch_all(work.db, schemas.StoredIntervention, query, student)


async def list_interventions(
    work: Work, caller: Caller, window: Window
) -> list[schemas.StoredIntervention]:
    where = _in_care_of(caller)
    order = window.falling("made_at", "interventions", where)
    query = f"SELECT * FROM interventions WHERE {where} {order}"
    return await fetch_all(work.db, schemas.StoredIntervention, query, *where.values)
