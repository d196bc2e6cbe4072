"""Once results are corrected, an alert says what they now show, or lapses if that is nothing."""

import asyncio
from datetime import datetime
from uuid import UUID

from journey_mastery import follow_up_store
from journey_mastery.access import enrolled
from journey_mastery.read_models.items import concepts_tested
from journey_mastery.estimates.root_causes import root_causes
from journey_mastery.estimates.store import estimates_of
from journey_mastery.concept_graph_store import Structure
from journey_mastery.early_warning import store
from journey_mastery.early_warning.records import record_of
from journey_mastery.early_warning.at_risk import RiskModel
from journey_mastery.early_warning.risk_factors import RiskFactors
from journey_runtime import JobRun

_MOST_CAUSES = 3


def is_at_risk(run: JobRun, model: RiskModel, signs: RiskFactors) -> bool:
    """In a class where many fail, the base rate alone may pass the mark. That is no reason."""
    least = run.deps.settings.alert_risk
    return model.risk(signs) >= least and bool(model.reasons(signs))


async def reassess_alerts(job: follow_up_store.ReassessAlerts, run: JobRun) -> None:
    zone = await run.runtime.client.school_zone(run.institution)
    today = datetime.now(zone).date()
    async with run.work() as work:
        model = await store.risk_model(work)
        record = await record_of(work, job.course, today, zone)
        cohort = await enrolled(work, job.course)
        alerted = await store.alerted_in(work, job.course)
    signs = await asyncio.to_thread(record.signs, cohort, today) if cohort else {}
    for student in alerted:
        if student in signs and is_at_risk(run, model, signs[student]):
            await restate(run, job.course, student, model, signs[student])
        else:
            async with run.work() as work:
                await store.lapse_alert(work, job.course, student)


async def restate(run: JobRun, course: UUID, student: UUID, model: RiskModel, signs: RiskFactors) -> None:
    causes = await causes_of(run, course, student)
    async with run.work() as work:
        found = model.risk(signs), model.basis, model.reasons(signs), causes
        await store.restate_alert(work, course, student, *found)


async def causes_of(run: JobRun, course: UUID, student: UUID) -> list[str]:
    """Within the course, as its faculty see the alert."""
    async with run.work() as work:
        names = await concepts_tested(work, [course])
        estimates = {
            concept: estimate
            for concept, estimate in (await estimates_of(work, student)).items()
            if concept in names and course in estimate.courses
        }
    weak = [concept for concept, estimate in estimates.items() if estimate.is_weak]
    causes = await root_causes(Structure(run.runtime, run.institution), estimates, weak)
    return [names[root] for root in causes.paths][:_MOST_CAUSES]
