from collections.abc import Sequence
from datetime import date
from uuid import UUID

from journey_mastery.student_records.store import publish_who_has_records
from journey_mastery.early_warning.at_risk import RiskModel
from journey_runtime import Work

# Of an alert. $1 is today, in the school's time zone.
IS_OPEN = """(closed_by IS NULL AND NOT lapsed AND day >= $1
    AND EXISTS (SELECT FROM students WHERE id = student AND course = ANY(courses)))"""
# A day earlier, as the school's day may be behind that of UTC.
_IS_LIVE = "closed_by IS NULL AND day >= (now() AT TIME ZONE 'UTC')::date - 1"


async def risk_model(work: Work) -> RiskModel:
    return RiskModel.model_validate(await work.db.fetchval("SELECT model FROM risk_models") or {})


async def alerted_in(work: Work, course: UUID) -> dict[UUID, bool]:
    """The students whose alert no one has closed, and whether it has lapsed."""
    query = f"SELECT student, lapsed FROM alerts WHERE course = $1 AND {_IS_LIVE}"
    return {row["student"]: row["lapsed"] for row in await work.db.fetch(query, course)}


async def lapse_alert(work: Work, course: UUID, student: UUID) -> None:
    query = f"UPDATE alerts SET lapsed = true WHERE course = $1 AND student = $2 AND {_IS_LIVE}"
    await work.db.execute(query, course, student)


async def restate_alert(
    work: Work,
    course: UUID,
    student: UUID,
    risk: float,
    basis: str,
    reasons: Sequence[str],
    root_causes: Sequence[str],
) -> None:
    query = f"""
        UPDATE alerts SET lapsed = false, risk = $3, basis = $4, reasons = $5, root_causes = $6
        WHERE course = $1 AND student = $2 AND {_IS_LIVE}
    """
    await work.db.execute(query, course, student, risk, basis, reasons, root_causes)


async def outcomes_of(work: Work, course: UUID) -> dict[date, dict[UUID, bool]]:
    """Whether each student failed, by the day on which that was settled."""
    outcomes: dict[date, dict[UUID, bool]] = {}
    query = "SELECT day, student, failed FROM outcomes WHERE course = $1 ORDER BY day"
    for day, student, failed in await work.db.fetch(query, course):
        outcomes.setdefault(day, {})[student] = failed
    return outcomes


async def replace_outcome(
    work: Work,
    course: UUID,
    student: UUID,
    before: tuple[date, bool] | None,
    after: tuple[date, bool] | None,
) -> None:
    """Each is the day, and whether they failed."""
    if before:
        day, _ = before
        query = "DELETE FROM outcomes WHERE course = $1 AND student = $2 AND day = $3"
        await work.db.execute(query, course, student, day)
    if after:
        query = "INSERT INTO outcomes (course, student, day, failed) VALUES ($1, $2, $3, $4)"
        await work.db.execute(query, course, student, *after)
    await publish_who_has_records(work, [student])
