"""Takes an offering's record. It asks the owners, because the graph and our copies lag."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.courses import Course, MappedFramework
from journey_contracts.term_records import (
    ApprovedVersion,
    CoursesRequest,
    RecordCause,
    RecordedSession,
    TermEvidence,
    VerifiedConcept,
)
from journey_curriculum.courses.announcing import announce_courses
from journey_curriculum.evidence import mappable_editions
from journey_curriculum.plans.store import load_plan
from journey_curriculum.storage import lock_curriculum
from journey_curriculum.term_records import composing, store
from journey_curriculum.term_records.ending import Endings
from journey_curriculum.term_records.schemas import OfferingState, RecordedPlan
from journey_curriculum.term_records.store import CloseEndedTerms
from journey_runtime import JobRun, Runtime, Work

# Nothing tells us of a new time zone, so the job looks again on its way to a year's end.
_SHORTEST_WAIT = timedelta(minutes=15)


@dataclass(frozen=True)
class Sources:
    """By course."""

    versions: Mapping[UUID, list[ApprovedVersion]]
    concepts: Mapping[UUID, list[VerifiedConcept]]


async def gather_sources(runtime: Runtime, institution: UUID, courses: Collection[UUID]) -> Sources:
    """It calls other services, so hold no work."""
    if not courses:
        return Sources({}, {})
    ask = runtime.client.ask
    asked = CoursesRequest(courses=tuple(courses))
    versions = dict[UUID, list[ApprovedVersion]]
    concepts = dict[UUID, list[VerifiedConcept]]
    replies = await asyncio.gather(
        ask(institution, "item-bank", "/internal/approved-versions", versions, body=asked),
        ask(institution, "extract", "/internal/teaching/concepts", concepts, body=asked),
    )
    return Sources(*replies)


async def load_endings(work: Work, zone: ZoneInfo) -> Endings:
    """It needs no lock, since a term that an offering is in can't be removed."""
    offerings = await store.offering_states(work)
    return Endings(offerings, await store.load_calendar(work, zone), datetime.now(UTC))


async def keep_record(
    work: Work, endings: Endings, offering: OfferingState, cause: RecordCause, sources: Sources
) -> None:
    """Hold the curriculum's lock."""
    plan = await load_plan(work, offering.course, offering.id)
    teaching = await store.present_teaching(work, offering.course, offering.id)
    versions = sources.versions[offering.course]
    if cause is RecordCause.RECOVERED:
        later = await store.objectives_after(work, offering.course, offering.number)
        versions = composing.as_at_rollover(plan, versions, later)
    concepts = sources.concepts[offering.course]
    confirmed = {chunk for concept in concepts for chunk in concept.chunks}
    evidence = TermEvidence(
        offering=offering.id,
        recorded_at=endings.now,
        cause=cause,
        course=Course(**dict(plan.course)),
        term=endings.calendar.terms[offering.term] if offering.term else None,
        units=tuple(await store.units_from(work, plan.course.block)),
        track=plan.course.track,
        has_material=bool(teaching.passages),
        ilos=tuple(map(composing.recorded_ilo, plan.ilos.values())),
        objectives=tuple(
            composing.recorded_objective(slo) for slo in plan.slos.values() if slo.is_approved
        ),
        sessions=tuple(
            RecordedSession(**dict(held)) for held in plan.sessions.values() if held.is_approved
        ),
        placements={
            passage.id: passage.session
            for passage in teaching.passages
            if passage.session and passage.id in confirmed
        },
        concepts=tuple(concepts),
        items=tuple(composing.versions_of_term(plan, versions)),
        editions={
            name: composing.editions_used(plan, name, await mappable_editions(work, name))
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
    start, end = endings.open_period(offering)
    answers = start, min(end or endings.now, endings.now)
    await store.save_record(work, recorded, teaching, evidence, answers)
    await store.publish_evidence(work, evidence)
    await announce_courses(work, [offering.course])


async def close_ended_terms(job: CloseEndedTerms, run: JobRun) -> None:
    zone = await run.runtime.client.school_zone(run.institution)
    async with run.work() as work:
        courses = {offering.course for offering in (await load_endings(work, zone)).due()}
    sources = await gather_sources(run.runtime, run.institution, courses)
    async with run.finish() as work:
        await lock_curriculum(work)
        endings = await load_endings(work, zone)
        await _follow_calendar(work, endings)
        due = endings.due()
        for offering, cause in due.items():
            if offering.course in courses:
                await keep_record(work, endings, offering, cause, sources)
        if any(offering.course not in courses for offering in due):
            await store.want_closing(work)
        elif end := endings.next_year_end():
            left = end - endings.now
            delay = min(left, max(left / 2, _SHORTEST_WAIT))
            await work.queue_unless_waiting(CloseEndedTerms(), delay=delay)


async def _follow_calendar(work: Work, endings: Endings) -> None:
    """A year whose last day is moved ahead is open again. Moved back, it has its record again."""
    current = [offering for offering in endings.offerings if offering.is_current]
    running = [
        offering.id
        for offering in current
        if endings.calendar.year_end(offering.term)
        and not (offering.was_running or endings.is_over(offering))
    ]
    await store.mark_running(work, running)
    for offering in current:
        if offering.recorded_at and offering.in_force != endings.has_closing_record(offering):
            await store.set_in_force(work, offering.id, not offering.in_force)
            await announce_courses(work, [offering.course])
