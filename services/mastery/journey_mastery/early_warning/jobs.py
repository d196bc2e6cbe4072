"""Raises alerts for what is two to four weeks off, and keeps them true to corrected results."""

import asyncio
import math
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.roles import Role
from journey_mastery.deps import Deps
from journey_mastery.early_warning import store
from journey_mastery.early_warning.at_risk import RiskModel, fit_risk
from journey_mastery.early_warning.course_results import course_results
from journey_mastery.early_warning.risk_factors import RiskFactors
from journey_mastery.early_warning.store import Milestone, RiskAssessment
from journey_mastery.estimates.estimate import assessed_in
from journey_mastery.estimates.root_causes import root_causes
from journey_mastery.estimates.store import estimates_of
from journey_mastery.job_queue_store import Forecast, ReassessAlerts
from journey_mastery.read_models.store import (
    concepts_tested,
    courses_with_items,
    enrolled,
    find_student,
)
from journey_runtime import JobRun, Work
from journey_school.courses import current_courses
from journey_school.institutions import school_zone

_NEAREST = timedelta(weeks=2)
_FURTHEST = timedelta(weeks=4)
_MOST_CAUSES = 3


async def forecast(job: Forecast, run: JobRun[Deps]) -> None:
    zone = await school_zone(run)
    today = datetime.now(zone).date()
    milestones = await _next_milestones(run, today, zone)
    async with run.work() as work:
        courses = await courses_with_items(work)
    examples: list[tuple[RiskFactors, bool]] = []
    factors_by_course = {}
    for course in courses:
        async with run.work() as work:
            record = await course_results(work, course, today, zone)
            students = await enrolled(work, course)
        examples += await asyncio.to_thread(list, record.examples())
        if course in milestones and students:
            factors_by_course[course] = await asyncio.to_thread(record.factors_on, students, today)
    model = await asyncio.to_thread(fit_risk, examples)
    for course, factors in factors_by_course.items():
        await _raise_alerts(run, course, milestones[course], model, factors, today)
    async with run.finish() as work:
        await store.save_risk_model(work, model)


async def reassess_alerts(job: ReassessAlerts, run: JobRun[Deps]) -> None:
    """Each alert then says what the results now show, or lapses if they give no cause for it."""
    zone = await school_zone(run)
    today = datetime.now(zone).date()
    async with run.work() as work:
        model, _ = await store.risk_model(work)
        record = await course_results(work, job.course, today, zone)
        students = await enrolled(work, job.course)
        alerted = await store.alerted_in(work, job.course)
    factors = await asyncio.to_thread(record.factors_on, students, today) if students else {}
    for student in alerted:
        if student in factors and model.is_at_risk(factors[student], run.deps.settings.alert_risk):
            await _update_alert(run, job.course, student, model, factors[student])
        else:
            async with run.work() as work:
                await store.lapse_alert(work, job.course, student)


async def _next_milestones(run: JobRun, today: date, zone: ZoneInfo) -> dict[UUID, Milestone]:
    """Each course's nearest."""
    async with run.work() as work:
        milestones = await store.exam_milestones(work, zone)
    for course in await current_courses(run):
        if (term := course.current_offering.term) and term.ends:
            milestones.append((course.course, Milestone(term.ends, f"The end of {course.code}")))
    return {
        course: milestone
        for course, milestone in sorted(milestones, reverse=True)
        if _NEAREST <= milestone.day - today <= _FURTHEST
    }


async def _raise_alerts(
    run: JobRun[Deps],
    course: UUID,
    milestone: Milestone,
    model: RiskModel,
    factors: Mapping[UUID, RiskFactors],
    today: date,
) -> None:
    settings = run.deps.settings
    at_risk = [key for key in factors if model.is_at_risk(factors[key], settings.alert_risk)]
    cap = math.ceil(settings.alert_cap * len(factors))
    async with run.work() as work:
        has_lapsed = await store.alerted_in(work, course)
    for student in sorted(at_risk, key=lambda key: (-model.risk(factors[key]), key)):
        if has_lapsed.get(student):
            await _update_alert(run, course, student, model, factors[student])
        async with run.work() as work:
            if not await store.has_room_for_alert(work, course, student, cap, today):
                continue
        assessment = await _assess(run, course, student, model, factors[student])
        async with run.work() as work:
            if await store.has_room_for_alert(work, course, student, cap, today):
                await store.add_alert(work, course, student, milestone, assessment)
                await _notify(work, course, student, milestone)


async def _update_alert(
    run: JobRun[Deps], course: UUID, student: UUID, model: RiskModel, factors: RiskFactors
) -> None:
    assessment = await _assess(run, course, student, model, factors)
    async with run.work() as work:
        await store.update_alert(work, course, student, assessment)


async def _assess(
    run: JobRun[Deps], course: UUID, student: UUID, model: RiskModel, factors: RiskFactors
) -> RiskAssessment:
    """Its root causes are all within the course, as the course's faculty see the alert."""
    async with run.work() as work:
        names = await concepts_tested(work, [course])
        assessed = assessed_in([course], await estimates_of(work, student))
    estimates = {concept: assessed[concept] for concept in assessed if concept in names}
    weak = [concept for concept, estimate in estimates.items() if estimate.is_weak]
    causes = await root_causes(run.deps.concepts(run.institution), estimates, weak)
    roots = [names[root] for root in causes.paths][:_MOST_CAUSES]
    return RiskAssessment(model.risk(factors), model.basis, model.reasons(factors), roots)


async def _notify(work: Work, course: UUID, student: UUID, milestone: Milestone) -> None:
    when = f"{milestone.title} is on {milestone.day:%B} {milestone.day.day}"
    record = await find_student(work, student)
    advisors = record.advisors if record else ()
    work.publish(
        NotificationRequested(
            kind=NotificationKind.AT_RISK,
            people=advisors,
            role=None if advisors else Role.ADMIN,
            course=course,
            title="A student may need help",
            body=f"{when}. The alert gives the reasons.",
            link=f"/v1/alerts?student={student}",
        )
    )
    # An alert weighs unreleased results too, and a student must learn nothing of those.
    if not await store.awaits_results(work, student):
        work.publish(
            NotificationRequested(
                kind=NotificationKind.STUDY_SUPPORT,
                people=(student,),
                course=course,
                title="Some practice now could go a long way",
                body=f"{when}, so there is time. A few topics "
                "are worth another look, and your advisor or teacher will gladly help you plan.",
                link=f"/v1/students/{student}/root-causes?course={course}",
            )
        )
