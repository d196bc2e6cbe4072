"""A school year, or one of its terms, with the offering of each course that counts in it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from more_itertools import map_reduce

from journey_contracts.formatting import listed, natural_order
from journey_contracts.term_records import OfferingPeriod
from journey_insights.deps import Deps
from journey_insights.graph.cache import GraphView
from journey_insights.graph.ended_terms import EndedOffering, in_utc
from journey_insights.graph.store import (
    COURSES,
    SECTIONS,
    TERMS,
    UNITS,
    CourseNode,
    SectionNode,
    TermNode,
    UnitNode,
)
from journey_runtime import Problem, ServiceContext, found
from journey_school.terms import offering_periods

STRUCTURE = (UNITS, COURSES, SECTIONS, TERMS)
# The graph holds times as text, and these sort before and after them all.
_EARLIEST = "0000"
_LATEST = "9999"


class CourseInTerm(NamedTuple):
    """A course in one term. If that has ended, all of this is as it was then."""

    course: CourseNode
    offering: str
    term: str
    """Empty if it has none."""
    starts: str | None
    above: tuple[UnitNode, ...]
    answers_from: str
    answers_until: str
    record: EndedOffering | None


@dataclass(frozen=True)
class SchoolYear:
    view: GraphView
    """The graph as it is now."""
    name: str | None
    names: list[str]
    """Of all the school's years, oldest first."""
    term: TermNode | None
    offerings: Mapping[str, CourseInTerm]
    """By course, its last in the year."""


async def read_school_year(
    ctx: ServiceContext[Deps],
    zone: ZoneInfo,
    view: GraphView,
    name: str | None = None,
    term: UUID | None = None,
    *,
    as_now: bool = False,
) -> SchoolYear:
    """By default the present one. `as_now` passes over records, for deciding what to do next."""
    terms = view[TERMS]
    sections = [section for section in view[SECTIONS].values() if section.course in view[COURSES]]
    years = _school_years([terms[section.term] for section in sections if section.term in terms])
    present = _present_year(view, sections, years, zone)
    if name not in (None, *years):
        known = f"It has {listed(list(years))}." if years else "No course has a term yet."
        raise Problem(404, "not-found", f"No course is taught in that school year. {known}")
    chosen = found(terms.get(str(term)), "term") if term else None
    year = chosen.school_year if chosen else name or present
    latest = {}
    for section in sorted(sections, key=lambda section: section.number):
        if chosen:
            counts = section.term == chosen.id
        elif section.term in terms:
            counts = terms[section.term].school_year == year
        else:
            counts = year == present and view[COURSES][section.course].offering == section.offering
        if counts:
            latest[section.course] = section
    # Not from the graph, which may not have heard of a rollover yet.
    periods = await offering_periods(ctx, zone)
    by_offering = {str(period.offering): period for period in periods}
    offerings = {}
    for course, section in latest.items():
        period = by_offering.get(section.offering)
        is_recorded = period and period.recorded_at and not as_now
        record = await ctx.deps.records.read(ctx, period) if period and is_recorded else None
        offerings[course] = _offered(view, section, period, record)
    return SchoolYear(view, year, list(years), chosen, offerings)


def units_above(view: GraphView, course: CourseNode) -> Iterator[UnitNode]:
    """From its block upwards, as far as the graph leads."""
    units = view[UNITS]
    key = course.block
    seen = set()
    while key in units and key not in seen:
        seen.add(key)
        yield units[key]
        key = units[key].parent


def _offered(
    view: GraphView,
    section: SectionNode,
    period: OfferingPeriod | None,
    record: EndedOffering | None,
) -> CourseInTerm:
    course = view[COURSES][section.course]
    term = view[TERMS].get(section.term)
    starts = term.starts if term else None
    if record:
        starts = record.term.starts.isoformat() if record.term and record.term.starts else None
    opens, closes = (period.answers_from, period.answers_until) if period else (None, None)
    return CourseInTerm(
        course=record.course if record else course,
        offering=section.offering,
        term=section.term,
        starts=starts,
        above=record.above if record else tuple(units_above(view, course)),
        answers_from=in_utc(opens) if opens else _EARLIEST,
        answers_until=in_utc(closes) if closes else _LATEST,
        record=record,
    )


def _school_years(terms: Collection[TermNode]) -> dict[str, str | None]:
    """Each one's first day, oldest first."""
    starts = map_reduce(terms, lambda term: term.school_year, lambda term: term.starts)
    first = {year: min(filter(None, days), default=None) for year, days in starts.items()}
    is_dated = all(first.values())
    order = sorted(first, key=lambda year: (is_dated and first[year], natural_order(year)))
    return {year: first[year] for year in order}


def _present_year(
    view: GraphView,
    sections: Collection[SectionNode],
    years: Mapping[str, str | None],
    zone: ZoneInfo,
) -> str | None:
    """The last that has begun. Without dates, the one that most courses are now in."""
    if all(years.values()):
        today = datetime.now(zone).date().isoformat()
        begun = [year for year, first in years.items() if first and first <= today]
        return begun[-1] if begun else next(iter(years), None)
    terms = view[TERMS]
    current = {
        section.course: terms[section.term].school_year
        for section in sections
        if section.term in terms and view[COURSES][section.course].offering == section.offering
    }
    counts = Counter(current.values())
    return max(reversed(list(years)), key=counts.__getitem__)
