"""Takes an offering's record, from its plan and the copies of concepts and items."""

import asyncio
from collections.abc import Mapping, Sequence

from journey_contracts.concepts import ChunkLinked, ConceptTeachingChanged, PrerequisitesChanged
from journey_contracts.courses import Course, MappedFramework
from journey_contracts.items import ItemChanged
from journey_contracts.term_records import (
    OfferingPeriod,
    RecordCause,
    RecordedSession,
    TermEvidence,
    VerifiedConcept,
)
from journey_curriculum.courses.store import course_states, publish_courses
from journey_curriculum.frameworks.store import mappable_editions
from journey_curriculum.plans.store import load_plan
from journey_curriculum.term_records import evidence, store
from journey_curriculum.term_records.endings import TermEndings
from journey_curriculum.term_records.schemas import OfferingState, RecordedPlan
from journey_runtime import ServiceContext, Unavailable, Work
from journey_runtime.read_models import latest_of_all
from journey_school.terms import open_periods


async def catch_up_on_evidence(ctx: ServiceContext) -> None:
    """So that a record has what was confirmed or approved a moment ago. Hold no work."""
    await ctx.catch_up(ConceptTeachingChanged, PrerequisitesChanged, ChunkLinked, ItemChanged)


async def record_offerings(
    work: Work, endings: TermEndings, causes: Mapping[OfferingState, RecordCause]
) -> None:
    """Call `catch_up_on_evidence` first, and then hold the curriculum's lock."""
    if not causes:
        return
    if not await store.has_complete_copies(work):
        raise Unavailable("the school's concepts and questions have not all arrived yet")
    teachings = await latest_of_all(work, ConceptTeachingChanged)
    structure = await latest_of_all(work, PrerequisitesChanged)
    concepts = await asyncio.to_thread(evidence.verified_concepts, teachings, structure)
    courses = await course_states(work)
    periods = {period.offering: period for period in open_periods(courses, endings.calendar.zone)}
    for offering, cause in causes.items():
        taught = concepts.get(offering.course, [])
        await _record(work, endings, offering, cause, periods[offering.id], taught)
    await publish_courses(work, {offering.course for offering in causes})


async def _record(
    work: Work,
    endings: TermEndings,
    offering: OfferingState,
    cause: RecordCause,
    period: OfferingPeriod,
    concepts: Sequence[VerifiedConcept],
) -> None:
    plan = await load_plan(work, offering.course, offering.id)
    teaching = await store.present_teaching(work, offering.course, offering.id)
    versions = await store.approved_versions(work, offering.course)
    if cause is RecordCause.RECOVERED:
        later = await store.objectives_after(work, offering.course, offering.number)
        versions = evidence.as_at_rollover(plan, versions, later)
    confirmed = {chunk for concept in concepts for chunk in concept.chunks}
    approved = (slo for slo in plan.slos.values() if slo.is_approved)
    taken = TermEvidence(
        offering=offering.id,
        recorded_at=endings.now,
        cause=cause,
        course=Course(**dict(plan.course)),
        term=endings.calendar.terms[offering.term] if offering.term else None,
        units=tuple(await store.units_from(work, plan.course.block)),
        track=plan.course.track,
        has_material=bool(teaching.passages),
        ilos=tuple(map(evidence.recorded_ilo, plan.ilos.values())),
        objectives=tuple(map(evidence.recorded_objective, approved)),
        sessions=tuple(
            RecordedSession(**dict(session))
            for session in plan.sessions.values()
            if session.is_approved
        ),
        placements={
            passage.id: passage.session
            for passage in teaching.passages
            if passage.session and passage.id in confirmed
        },
        concepts=tuple(concepts),
        items=tuple(evidence.versions_of_term(plan, versions)),
        editions={
            name: evidence.editions_used(plan, name, await mappable_editions(work, name))
            for name in MappedFramework
        },
    )
    recorded = RecordedPlan(
        course=plan.course,
        sections=tuple(plan.sections.values()),
        ilos=tuple(plan.ilos.values()),
        sessions=tuple(plan.sessions.values()),
        slos=tuple(plan.slos.values()),
    )
    answers = period.answers_from, min(period.answers_until or endings.now, endings.now)
    await store.save_record(work, recorded, teaching, taken, answers)
