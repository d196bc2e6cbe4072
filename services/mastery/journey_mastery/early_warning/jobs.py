"""Fits the risk model, and raises alerts for what is two to four weeks off."""

import asyncio
import math
from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.courses import CourseEnd
from journey_contracts.roles import Role
from journey_mastery.access import enrolled
from journey_mastery.early_warning.reassessing import causes_of
from journey_mastery.early_warning.reassessing import is_at_risk
from journey_mastery.early_warning.reassessing import restate
from journey_mastery.early_warning.records import record_of
from journey_mastery.early_warning.at_risk import RiskModel
from journey_mastery.early_warning.at_risk import fit_risk
from journey_mastery.early_warning.risk_factors import RiskFactors
from journey_mastery.early_warning.store import IS_OPEN
from journey_mastery.early_warning.store import alerted_in
from journey_runtime import Job, JobRun, Work

_NEAREST, _FURTHEST = timedelta(weeks=2), timedelta(weeks=4)
_AWAITS_RESULTS = """
    SELECT true FROM aliases JOIN attempts ON student_alias = aliases.id
    WHERE target = $1 AND stands AND held AND NOT withdrawn LIMIT 1
"""


class Forecast(Job):
    pass


class _Milestone(NamedTuple):
    day: date
    title: str

    def __str__(self) -> str:
        return f"{self.title} is on {self.day:%B} {self.day.day}"


async def forecast(job: Forecast, run: JobRun) -> None:
    zone = await run.runtime.client.school_zone(run.institution)
    today = datetime.now(zone).date()
    milestones = await _milestones(run, today, zone)
    async with run.work() as work:
        courses = await work.db.fetchval(
            "SELECT ARRAY(SELECT DISTINCT course FROM items ORDER BY 1)"
        )
    examples, signs = list[tuple[RiskFactors, bool]](), {}
    for course in courses:
        async with run.work() as work:
            record = await record_of(work, course, today, zone)
            students = await enrolled(work, course)
        examples += await asyncio.to_thread(list, record.examples())
        if course in milestones and students:
            signs[course] = await asyncio.to_thread(record.signs, students, today)
    model = await asyncio.to_thread(fit_risk, examples)
    for course, of_students in signs.items():
        await _alert(run, course, milestones[course], model, of_students, today)
    async with run.finish() as work:
        query = """
            INSERT INTO risk_models (model) VALUES ($1)
            ON CONFLICT (institution) DO UPDATE SET model = $1, forecast_at = now()
        """
        await work.db.execute(query, model)


async def _milestones(run: JobRun, today: date, zone: ZoneInfo) -> dict[UUID, _Milestone]:
    """Each course's nearest."""
    ends = await run.runtime.client.ask(
        run.institution, "curriculum", "/internal/course-ends", list[CourseEnd]
    )
    async with run.work() as work:
        elsewhere = await work.db.fetch("SELECT course, day, title FROM exam_dates")
        ours = await work.db.fetch(
            "SELECT course, opens_at, title FROM exams WHERE opens_at > now()"
        )
    dated = [(course, _Milestone(day, title)) for course, day, title in elsewhere]
    dated += [(course, _Milestone(at.astimezone(zone).date(), title)) for course, at, title in ours]
    dated += [(each.id, _Milestone(each.ends, f"The end of {each.code}")) for each in ends]
    ahead = [(course, it) for course, it in dated if _NEAREST <= it.day - today <= _FURTHEST]
    return dict(sorted(ahead, reverse=True))


async def _alert(
    run: JobRun,
    course: UUID,
    milestone: _Milestone,
    model: RiskModel,
    signs: dict[UUID, RiskFactors],
    today: date,
) -> None:
    settings = run.deps.settings
    risks = {student: model.risk(each) for student, each in signs.items()}
    at_risk = [student for student in risks if is_at_risk(run, model, signs[student])]
    cap = math.ceil(settings.alert_cap * len(signs))
    async with run.work() as work:
        has_lapsed = await alerted_in(work, course)
    for student in sorted(at_risk, key=lambda each: (-risks[each], each)):
        if has_lapsed.get(student):
            await restate(run, course, student, model, signs[student])
        async with run.work() as work:
            if not await _has_room(work, course, student, cap, today):
                continue
        causes = await causes_of(run, course, student)
        async with run.work() as work:
            if await _has_room(work, course, student, cap, today):
                found = risks[student], model.basis, model.reasons(signs[student]), causes
                await _raise(work, course, student, milestone, found)


async def _has_room(work: Work, course: UUID, student: UUID, cap: int, today: date) -> bool:
    """A student has one alert until its day has passed, even if it was closed before."""
    await work.lock(f"alerts/{course}")
    query = f"""
        SELECT count(*) FILTER (WHERE {IS_OPEN}) < $4 AND count(*) FILTER (WHERE student = $3) = 0
        FROM alerts WHERE course = $2 AND day >= $1
    """
    return bool(await work.db.fetchval(query, today, course, student, cap))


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
            body=f"{milestone}. The alert gives the reasons.",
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
                body=f"{milestone}, so there is time. A few topics "
                "are worth another look, and your advisor or teacher will gladly help you plan.",
                link=f"/v1/students/{student}/root-causes?course={course}",
            )
        )
