"""Ended terms and their records, for a service that has CourseChanged among its read models."""

from collections.abc import Collection, Iterator
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from journey_contracts.courses import CourseChanged, CourseOffering
from journey_contracts.term_records import EndedTerm, OfferingPeriod, TermEvidence, TermRecorded
from journey_runtime import ServiceContext, Unavailable
from journey_runtime.read_models import latest_batches
from journey_school.courses import current_courses, stored_courses

# A day beyond these has no midnight in some time zone.
EARLIEST_DAY = date(2, 1, 1)
LATEST_DAY = date(9998, 1, 1)


async def ended_terms(ctx: ServiceContext) -> list[EndedTerm]:
    """It guards what an ended term shows, and no term is recorded without Kafka. Hold no work."""
    await ctx.catch_up_unless_kafka_is_down(CourseChanged)
    async with ctx.work() as work:
        return ended_terms_of(await stored_courses(work))


def ended_terms_of(courses: Collection[CourseChanged]) -> list[EndedTerm]:
    return [
        EndedTerm(
            offering=offering.id,
            course=course.course,
            code=course.code,
            term_name=offering.term.name if offering.term else None,
            answers_from=offering.record.answers_from,
            answers_until=offering.record.answers_until,
        )
        for course in sorted(courses, key=lambda course: course.code)
        for offering in course.offerings
        if offering.record and offering.record.in_force
    ]


async def offering_periods(ctx: ServiceContext, zone: ZoneInfo) -> list[OfferingPeriod]:
    """Hold no work."""
    courses = await current_courses(ctx)
    periods = {period.offering: period for period in open_periods(courses, zone)}
    for offering in (offering for course in courses for offering in course.offerings):
        if offering.record and offering.record.in_force:
            periods[offering.id] = OfferingPeriod(offering=offering.id, **dict(offering.record))
    return list(periods.values())


async def term_evidence(ctx: ServiceContext, period: OfferingPeriod) -> TermEvidence:
    """Of a period that has a record. It needs TermRecorded as a read model. Hold no work."""
    assert period.recorded_at is not None
    for has_caught_up in (False, True):
        if has_caught_up:
            await ctx.catch_up(TermRecorded)
        async with ctx.work() as work:
            batches = await latest_batches(work, TermRecorded, period.offering)
        if batches:
            evidence = TermEvidence.model_validate_json(TermRecorded.joined(batches))
            if evidence.recorded_at >= period.recorded_at:
                return evidence
    raise Unavailable("the term's record has not arrived yet")


def open_periods(courses: Collection[CourseChanged], zone: ZoneInfo) -> Iterator[OfferingPeriod]:
    """When an answer counts for each offering until it is recorded. Give all the school's courses.

    It is the offering's school year, less what counts for the course in an earlier year. A year
    runs until the next one starts, and the first has no start.
    """
    first_days: dict[str, date] = {}
    for term in (offering.term for course in courses for offering in course.offerings):
        if term and term.starts:
            first_days[term.year] = min(term.starts, first_days.get(term.year, date.max))
    for course in courses:
        for offering in course.offerings:
            starts = list(_ends_of_earlier_years(course, offering))
            ends = []
            if offering.term and (first_day := first_days.get(offering.term.year)):
                if first_day > min(first_days.values()):
                    starts.append(midnight(first_day, zone))
                ends = [midnight(day, zone) for day in first_days.values() if day > first_day]
            yield OfferingPeriod(
                offering=offering.id,
                answers_from=max(starts, default=None),
                answers_until=min(ends, default=None),
                recorded_at=None,
            )


def _ends_of_earlier_years(course: CourseChanged, offering: CourseOffering) -> Iterator[datetime]:
    year = offering.term.year if offering.term else None
    for earlier in course.offerings:
        is_earlier_year = (
            earlier.number < offering.number and earlier.term and earlier.term.year != year
        )
        # When a recovered term really ended is not known.
        if is_earlier_year and earlier.record and not earlier.record.is_recovered:
            yield earlier.record.answers_until


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(min(max(day, EARLIEST_DAY), LATEST_DAY), time(), zone)
