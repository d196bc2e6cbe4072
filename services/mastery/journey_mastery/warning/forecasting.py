"""Fits the risk model, and raises alerts for what is two to four weeks off."""

import asyncio
import math
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from journey_contracts.courses import CourseEnd
from journey_contracts.reports import NotificationKind, NotificationRequested
from journey_contracts.roles import Role
from journey_mastery.access import enrolled
from journey_mastery.copies.items import concepts_tested
from journey_mastery.estimates.causes import root_causes
from journey_mastery.estimates.store import estimates_of
from journey_mastery.settings import MasterySettings
from journey_mastery.structure import Structure
from journey_mastery.warning.records import record_of
from journey_mastery.warning.risk import RiskModel, fit_risk
from journey_mastery.warning.signs import Signs
from journey_runtime.jobs import JobRun
from journey_runtime.work import Job, Work

_NEAREST, _FURTHEST = timedelta(weeks=2), timedelta(weeks=4)
_MOST_CAUSES = 3
IS_OPEN = "(closed_by IS NULL AND day >= (now() AT TIME ZONE 'UTC')::date)"
_AWAITS_RESULTS = """
    SELECT true FROM aliases JOIN attempts ON student_alias = aliases.id
    WHERE target = $1 AND stands AND held AND NOT withdrawn LIMIT 1
"""


class Forecast(Job):
    pass


class _Milestone(NamedTuple):
    day: date
    title: str


async def forecast(job: Forecast, run: JobRun) -> None:
    today = datetime.now(UTC).date()
    milestones = await _milestones(run, today)
    async with run.work() as work:
        courses = await work.db.fetchval(
            "SELECT ARRAY(SELECT DISTINCT course FROM items ORDER BY 1)"
        )
    examples, signs = list[tuple[Signs, bool]](), {}
    for course in courses:
        async with run.work() as work:
            record, students = await record_of(work, course, today), await enrolled(work, course)
        examples += await asyncio.to_thread(list, record.examples())
        if course in milestones:
            signs[course] = await asyncio.to_thread(record.signs, students, today)
    model = await asyncio.to_thread(fit_risk, examples)
    for course, of_students in signs.items():
        await _alert(run, course, milestones[course], model, of_students)
    async with run.finish() as work:
        query = """
            INSERT INTO risk_models (model) VALUES ($1)
            ON CONFLICT (institution) DO UPDATE SET model = $1, forecast_at = now()
        """
        await work.db.execute(query, model)


async def _milestones(run: JobRun, today: date) -> dict[UUID, _Milestone]:
    """Each course's nearest."""
    ends = await run.runtime.peers.ask(
        run.institution, "curriculum", "/internal/course-ends", list[CourseEnd]
    )
    query = """
        SELECT course, day, title FROM exam_dates UNION ALL
        SELECT course, (opens_at AT TIME ZONE 'UTC')::date, title FROM exams WHERE opens_at > now()
    """
    async with run.work() as work:
        dated = [(course, _Milestone(*rest)) for course, *rest in await work.db.fetch(query)]
    dated += [(each.id, _Milestone(each.ends, f"The end of {each.code}")) for each in ends]
    ahead = [(course, it) for course, it in dated if _NEAREST <= it.day - today <= _FURTHEST]
    return dict(sorted(ahead, reverse=True))


async def _alert(
    run: JobRun, course: UUID, milestone: _Milestone, model: RiskModel, signs: dict[UUID, Signs]
) -> None:
    settings = run.runtime.settings_as(MasterySettings)
    risks = {student: model.risk(each) for student, each in signs.items()}
    # In a class where many fail, the base rate alone may pass the mark. That is no reason to give.
    at_risk = [it for it in risks if risks[it] >= settings.alert_risk and model.reasons(signs[it])]
    cap = math.ceil(settings.alert_cap * len(signs))
    for student in sorted(at_risk, key=lambda each: (-risks[each], each)):
        async with run.work() as work:
            if not await _has_room(work, course, student, cap):
                continue
        causes = await _causes(run, course, student)
        async with run.work() as work:
            if await _has_room(work, course, student, cap):
                found = risks[student], model.basis, model.reasons(signs[student]), causes
                await _raise(work, course, student, milestone, found)


async def _has_room(work: Work, course: UUID, student: UUID, cap: int) -> bool:
    """A student has one alert until its day has passed, even if it was closed before."""
    await work.lock(f"alerts/{course}")
    query = f"""
        SELECT count(*) FILTER (WHERE {IS_OPEN}) < $3 AND count(*) FILTER (WHERE student = $2) = 0
        FROM alerts WHERE course = $1 AND day >= (now() AT TIME ZONE 'UTC')::date
    """
    return bool(await work.db.fetchval(query, course, student, cap))


async def _causes(run: JobRun, course: UUID, student: UUID) -> list[str]:
    """Within the course, as its faculty see the alert."""
    async with run.work() as work:
        names = await concepts_tested(work, [course])
        estimates = {k: it for k, it in (await estimates_of(work, student)).items() if k in names}
    weak = [concept for concept, each in estimates.items() if each.is_weak]
    causes = await root_causes(Structure(run.runtime, run.institution), estimates, weak)
    return [names[root] for root in causes.paths][:_MOST_CAUSES]


async def _raise(
    work: Work, course: UUID, student: UUID, milestone: _Milestone, found: tuple[object, ...]
) -> None:
    query = """
        INSERT INTO alerts (course, student, day, milestone, risk, basis, reasons, root_causes)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
    """
    await work.db.execute(query, course, student, *milestone, *found)
    advisors = await work.db.fetchval("SELECT advisors FROM students WHERE id = $1", student)
    work.publish(
        NotificationRequested(
            kind=NotificationKind.AT_RISK,
            people=advisors,
            role=None if advisors else Role.ADMIN,
            course=course,
            title="A student may need help",
            body=f"{milestone.title} is on {milestone.day}. The alert gives the reasons.",
            link=f"/v1/alerts?student={student}",
        )
    )
    # An alert weighs unreleased results too, and a student must learn nothing of those.
    if not await work.db.fetchval(_AWAITS_RESULTS, student):
        work.publish(
            NotificationRequested(
                kind=NotificationKind.STUDY_SUPPORT,
                people=(student,),
                course=course,
                title="Some practice now could go a long way",
                body=f"{milestone.title} is on {milestone.day}, so there is time. A few topics "
                "are worth another look, and your advisor or teacher will gladly help you plan.",
                link=f"/v1/students/{student}/root-causes?course={course}",
            )
        )
