"""Which courses a view is of, and which offering of each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Query

from journey_contracts import courses as contracts
from journey_contracts.base import Model, Name
from journey_contracts.phrasing import natural_order
from journey_insights.graph.memory import View, school_graph
from journey_insights.graph.records import (
    COURSES,
    SECTIONS,
    TERMS,
    UNITS,
    Course,
    Kind,
    Section,
    Term,
    Unit,
)
from journey_runtime.http.calls import RouteCall
from journey_runtime.http.problems import Problem, found

FRAME = (UNITS, COURSES, SECTIONS, TERMS)
_EVER, _FOR_EVER = "0000", "9999"


class Narrowing(Model):
    """With neither a course nor a unit, it is all the caller's courses."""

    course: UUID | None = None
    unit: UUID | None = None
    """A school, program, track, year of study, phase or block."""
    school_year: Name | None = None
    """By default, the present one."""


async def _narrowing(
    course: UUID | None = None,
    unit: Annotated[UUID | None, Query(description="Such as a program or a year of study.")] = None,
    school_year: Annotated[Name | None, Query(description="By default, the present one.")] = None,
) -> Narrowing:
    return Narrowing(course=course, unit=unit, school_year=school_year)


Narrowed = Annotated[Narrowing, Depends(_narrowing)]


class ScopeShown(Model):
    name: str
    school_year: str | None
    """Null while no course has a term."""
    school_years: list[str]
    """All that can be asked for, oldest first."""
    courses: list[contracts.Course]


@dataclass(frozen=True)
class Scope:
    shown: ScopeShown
    offerings: Mapping[str, Section]
    """By course, in the order of their codes, a section of its last offering in the year."""
    since: str
    until: str
    """The days that belong to the school year, which runs until the next one starts."""

    @property
    def courses(self) -> frozenset[str]:
        return frozenset(self.offerings)

    @property
    def offering_ids(self) -> frozenset[str]:
        return frozenset(each.offering for each in self.offerings.values())


async def read_scope(call: RouteCall, asked: Narrowing, *kinds: Kind[Any]) -> tuple[View, Scope]:
    if asked.course is not None and not call.caller.may_see(asked.course):
        await call.require_course(asked.course)
    view = await school_graph(call.runtime, call.caller.institution).read(*FRAME, *kinds)
    if asked.course is not None and str(asked.course) not in view[COURSES]:
        await call.require_course(asked.course)
        detail = "The course has not reached the graph yet. Try again shortly."
        raise Problem(503, "unavailable", detail, {"Retry-After": "1"})
    return view, scope_of(view, asked, call.caller.visible_courses)


def scope_of(view: View, asked: Narrowing, visible: Collection[UUID] | None = None) -> Scope:
    terms, courses = view[TERMS], view[COURSES]
    sections = [each for each in view[SECTIONS].values() if each.course in courses]
    years = _school_years([terms[each.term] for each in sections if each.term in terms])
    present = _present_year(view, sections, years)
    if asked.school_year not in (None, *years):
        known = f"It has {', '.join(years)}." if years else "No course has a term yet."
        raise Problem(404, "not-found", f"The school has no such school year. {known}")
    year = asked.school_year or present
    latest = {}
    for each in sorted(sections, key=lambda section: section.number):
        if each.term in terms:
            is_in_year = terms[each.term].school_year == year
        else:
            is_in_year = year == present and courses[each.course].offering == each.offering
        if is_in_year:
            latest[each.course] = each
    name, chosen = _chosen(view, asked, visible)
    listed = sorted((it for it in chosen if it.id in latest), key=lambda it: natural_order(it.code))
    shown = ScopeShown(
        name=name,
        school_year=year,
        school_years=list(years),
        courses=[contracts.Course(id=UUID(it.id), code=it.code, title=it.title) for it in listed],
    )
    return Scope(shown, {it.id: latest[it.id] for it in listed}, *_days_of(year, years))


def above(view: View, course: Course) -> Iterator[Unit]:
    """From its block upwards, as far as the graph leads."""
    units, key, seen = view[UNITS], course.block, set()
    while key in units and key not in seen:
        seen.add(key)
        yield units[key]
        key = units[key].parent


def _chosen(
    view: View, asked: Narrowing, visible: Collection[UUID] | None
) -> tuple[str, list[Course]]:
    name = "All courses" if visible is None else "Your courses"
    chosen = [it for it in view[COURSES].values() if visible is None or UUID(it.id) in visible]
    if asked.unit is not None:
        unit = found(view[UNITS].get(str(asked.unit)), "unit")
        name = (unit.name or "All courses") + ("" if visible is None else ", your courses")
        chosen = [it for it in chosen if _is_within(view, it, unit)]
    if asked.course is not None:
        course = found(view[COURSES].get(str(asked.course)), "course")
        name, chosen = f"{course.code} {course.title}", [it for it in chosen if it == course]
    return name, chosen


def _is_within(view: View, course: Course, unit: Unit) -> bool:
    """A track's students also take those of its program's courses that are for no one track."""
    ancestors = {each.id for each in above(view, course)}
    if unit.label == "ProgramTrack":
        return course.track == unit.id or (course.track is None and unit.parent in ancestors)
    return unit.id in ancestors


def _school_years(terms: Collection[Term]) -> dict[str, str | None]:
    """Each one's first day, oldest first."""
    starts = defaultdict(list)
    for term in terms:
        starts[term.school_year].append(term.starts)
    first = {year: min(filter(None, days), default=None) for year, days in starts.items()}
    is_dated = all(first.values())
    order = sorted(first, key=lambda it: (is_dated and first[it], natural_order(it)))
    return {year: first[year] for year in order}


def _present_year(
    view: View, sections: Collection[Section], years: Mapping[str, str | None]
) -> str | None:
    """The last that has begun. Without dates, the one that most courses are now in."""
    if all(years.values()):
        today = datetime.now(UTC).date().isoformat()
        begun = [year for year, first in years.items() if first and first <= today]
        return begun[-1] if begun else next(iter(years), None)
    terms, courses = view[TERMS], view[COURSES]
    current = {
        each.course: terms[each.term].school_year
        for each in sections
        if each.term in terms and courses[each.course].offering == each.offering
    }
    counts = Counter(current.values())
    return max(reversed(list(years)), key=counts.__getitem__)


def _days_of(year: str | None, years: Mapping[str, str | None]) -> tuple[str, str]:
    own = years.get(year) if year else None
    if own is None:
        return _EVER, _FOR_EVER
    others = [first for first in years.values() if first]
    since = own if any(first < own for first in others) else _EVER
    return since, min((first for first in others if first > own), default=_FOR_EVER)
