"""Which courses a view is of, and which offering of each."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Query

from journey_contracts import courses as contracts
from journey_contracts.base import Model, Name
from journey_contracts.formatting import natural_order
from journey_contracts.term_records import RecordCause
from journey_insights.deps import Deps
from journey_insights.graph.cache import GraphView
from journey_insights.graph.ended_terms import EndedOffering, EndedTermsView
from journey_insights.graph.school_year import STRUCTURE, CourseInTerm, SchoolYear, read_school_year
from journey_insights.graph.store import COURSES, UNITS, NodeKind, UnitNode
from journey_runtime import Problem, found
from journey_runtime.http import RequestContext
from journey_school.courses import require_course


class ScopeFilter(Model):
    """With neither a course nor a unit, it is all the caller's courses."""

    course: UUID | None = None
    unit: UUID | None = None
    """A school, program, track, year of study, phase or block."""
    school_year: Name | None = None
    """By default, the present one."""
    term: UUID | None = None
    """One term, in place of a school year."""


async def _scope_filter(
    course: UUID | None = None,
    unit: Annotated[UUID | None, Query(description="Such as a program or a year of study.")] = None,
    school_year: Annotated[Name | None, Query(description="By default, the present one.")] = None,
    term: Annotated[UUID | None, Query(description="One term, in place of a school year.")] = None,
) -> ScopeFilter:
    return ScopeFilter(course=course, unit=unit, school_year=school_year, term=term)


ScopeQuery = Annotated[ScopeFilter, Depends(_scope_filter)]


class EndedCourse(Model):
    """A course whose term has ended, and that is shown as it was then."""

    course: UUID
    code: str
    offering: UUID
    recorded_at: datetime
    cause: RecordCause


class ScopeShown(Model):
    name: str
    school_year: str | None
    """Null while no course has a term."""
    school_years: list[str]
    """All that can be asked for, oldest first."""
    courses: list[contracts.Course]
    term: str | None
    """Its name, if one was asked for."""
    ended: list[EndedCourse]
    """The other courses are shown as they are now."""


@dataclass(frozen=True)
class CourseScope:
    shown: ScopeShown
    offerings: Mapping[str, CourseInTerm]
    """By course, in the order of their codes."""
    year: SchoolYear

    @property
    def courses(self) -> frozenset[str]:
        return frozenset(self.offerings)

    @property
    def offering_ids(self) -> frozenset[str]:
        return frozenset(offered.offering for offered in self.offerings.values())

    @property
    def records(self) -> list[EndedOffering]:
        return [offered.record for offered in self.offerings.values() if offered.record]

    @property
    def ended_at(self) -> datetime | None:
        """When the last of its courses ended, if they all have."""
        records = self.records
        if len(records) < len(self.offerings):
            return None
        return max((record.recorded_at for record in records), default=None)


async def read_scope(
    ctx: RequestContext[Deps], filters: ScopeFilter, *kinds: NodeKind[Any], as_now: bool = False
) -> tuple[GraphView, CourseScope]:
    caller = ctx.caller
    if filters.course is not None and not caller.may_see(filters.course):
        await require_course(ctx, filters.course)
    view = await ctx.deps.schools.read(ctx.institution, *STRUCTURE, *kinds)
    if filters.course is not None and str(filters.course) not in view[COURSES]:
        await require_course(ctx, filters.course)
        detail = "The course has only just been added. Try again shortly."
        raise Problem(503, "unavailable", detail, {"Retry-After": "1"})
    year = await read_school_year(
        ctx, caller.zone, view, filters.school_year, filters.term, as_now=as_now
    )
    return scope_of(year, filters, caller.visible_courses)


def scope_of(
    year: SchoolYear, filters: ScopeFilter, visible: Collection[UUID] | None = None
) -> tuple[GraphView, CourseScope]:
    """In the view, a course whose term has ended is as its record has it."""
    name, chosen = _chosen(year, filters, visible)
    chosen.sort(key=lambda offered: natural_order(offered.course.code))
    shown = ScopeShown(
        name=name,
        school_year=year.name,
        school_years=year.names,
        term=year.term.name if year.term else None,
        courses=[contracts.Course.model_validate(offered.course._asdict()) for offered in chosen],
        ended=[
            EndedCourse(
                course=UUID(offered.course.id),
                code=offered.course.code,
                offering=UUID(offered.offering),
                recorded_at=offered.record.recorded_at,
                cause=offered.record.cause,
            )
            for offered in chosen
            if offered.record
        ],
    )
    scope = CourseScope(shown, {offered.course.id: offered for offered in chosen}, year)
    if not scope.records:
        return year.view, scope
    return EndedTermsView(year.view, scope.records, alone=scope.ended_at is not None), scope


def _chosen(
    year: SchoolYear, filters: ScopeFilter, visible: Collection[UUID] | None
) -> tuple[str, list[CourseInTerm]]:
    name = "All courses" if visible is None else "Your courses"
    offerings = year.offerings.items()
    chosen = [offered for key, offered in offerings if visible is None or UUID(key) in visible]
    if filters.unit is not None:
        unit = unit_in(year, filters.unit)
        name = (unit.name or "All courses") + ("" if visible is None else ", your courses")
        chosen = [offered for offered in chosen if _is_within(offered, unit)]
    if filters.course is not None:
        key = str(filters.course)
        course = found(year.view[COURSES].get(key), "course")
        course = year.offerings[key].course if key in year.offerings else course
        name = f"{course.code} {course.title}"
        chosen = [offered for offered in chosen if offered.course.id == key]
    return name, chosen


def unit_in(year: SchoolYear, key: UUID) -> UnitNode:
    """As it was then, for it may since have been renamed or removed."""
    ended = (offered for offered in year.offerings.values() if offered.record)
    units = (unit for offered in ended for unit in offered.above)
    recorded = next((unit for unit in units if unit.id == str(key)), None)
    return found(recorded or year.view[UNITS].get(str(key)), "unit")


def _is_within(offered: CourseInTerm, unit: UnitNode) -> bool:
    """A track's students also take those of its program's courses that are for no one track."""
    ancestors = {ancestor.id for ancestor in offered.above}
    track = offered.course.track
    if unit.label == "ProgramTrack":
        return track == unit.id or (track is None and unit.parent in ancestors)
    return unit.id in ancestors or (unit.label == "Institution" and bool(ancestors))
