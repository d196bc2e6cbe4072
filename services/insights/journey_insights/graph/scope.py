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
from journey_insights.graph.memory import View, school_graph
from journey_insights.graph.recorded import Recorded, RecordedView
from journey_insights.graph.records import COURSES, UNITS, Kind, Unit
from journey_insights.graph.school_year import FRAME, Offered, SchoolYear, read_school_year
from journey_runtime import Problem, found
from journey_runtime.http import RequestContext
from journey_school.courses import require_course


class Narrowing(Model):
    """With neither a course nor a unit, it is all the caller's courses."""

    course: UUID | None = None
    unit: UUID | None = None
    """A school, program, track, year of study, phase or block."""
    school_year: Name | None = None
    """By default, the present one."""
    term: UUID | None = None
    """One term, in place of a school year."""


async def _narrowing(
    course: UUID | None = None,
    unit: Annotated[UUID | None, Query(description="Such as a program or a year of study.")] = None,
    school_year: Annotated[Name | None, Query(description="By default, the present one.")] = None,
    term: Annotated[UUID | None, Query(description="One term, in place of a school year.")] = None,
) -> Narrowing:
    return Narrowing(course=course, unit=unit, school_year=school_year, term=term)


Narrowed = Annotated[Narrowing, Depends(_narrowing)]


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
class Scope:
    shown: ScopeShown
    offerings: Mapping[str, Offered]
    """By course, in the order of their codes."""
    year: SchoolYear

    @property
    def courses(self) -> frozenset[str]:
        return frozenset(self.offerings)

    @property
    def offering_ids(self) -> frozenset[str]:
        return frozenset(offered.offering for offered in self.offerings.values())

    @property
    def records(self) -> list[Recorded]:
        return [offered.record for offered in self.offerings.values() if offered.record]

    @property
    def ended_at(self) -> datetime | None:
        """When the last of its courses ended, if they all have."""
        records = self.records
        if len(records) < len(self.offerings):
            return None
        return max((record.recorded_at for record in records), default=None)


async def read_scope(
    ctx: RequestContext, asked: Narrowing, *kinds: Kind[Any], as_now: bool = False
) -> tuple[View, Scope]:
    caller = ctx.caller
    if asked.course is not None and not caller.may_see(asked.course):
        await require_course(ctx, asked.course)
    view = await school_graph(ctx.runtime, caller.institution).read(*FRAME, *kinds)
    if asked.course is not None and str(asked.course) not in view[COURSES]:
        await require_course(ctx, asked.course)
        detail = "The course has only just been added. Try again shortly."
        raise Problem(503, "unavailable", detail, {"Retry-After": "1"})
    when = asked.school_year, asked.term
    year = await read_school_year(
        ctx.runtime, caller.institution, caller.zone, view, *when, as_now=as_now
    )
    return scope_of(year, asked, caller.visible_courses)


def scope_of(
    year: SchoolYear, asked: Narrowing, visible: Collection[UUID] | None = None
) -> tuple[View, Scope]:
    """In the view, a course whose term has ended is as its record has it."""
    name, chosen = _chosen(year, asked, visible)
    chosen.sort(key=lambda offered: natural_order(offered.course.code))
    shown = ScopeShown(
        name=name,
        school_year=year.name,
        school_years=year.names,
        term=year.term.name if year.term else None,
        courses=[contracts.Course.model_validate(held.course._asdict()) for held in chosen],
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
    scope = Scope(shown, {offered.course.id: offered for offered in chosen}, year)
    if not scope.records:
        return year.view, scope
    return RecordedView(year.view, scope.records, alone=scope.ended_at is not None), scope


def _chosen(
    year: SchoolYear, asked: Narrowing, visible: Collection[UUID] | None
) -> tuple[str, list[Offered]]:
    name = "All courses" if visible is None else "Your courses"
    chosen = [
        held for key, held in year.offerings.items() if visible is None or UUID(key) in visible
    ]
    if asked.unit is not None:
        unit = unit_in(year, asked.unit)
        name = (unit.name or "All courses") + ("" if visible is None else ", your courses")
        chosen = [offered for offered in chosen if _is_within(offered, unit)]
    if asked.course is not None:
        key = str(asked.course)
        course = found(year.view[COURSES].get(key), "course")
        course = year.offerings[key].course if key in year.offerings else course
        name = f"{course.code} {course.title}"
        chosen = [offered for offered in chosen if offered.course.id == key]
    return name, chosen


def unit_in(year: SchoolYear, key: UUID) -> Unit:
    """As it was then, for it may since have been renamed or removed."""
    ended = (offered for offered in year.offerings.values() if offered.record)
    then = next((unit for offered in ended for unit in offered.above if unit.id == str(key)), None)
    return found(then or year.view[UNITS].get(str(key)), "unit")


def _is_within(offered: Offered, unit: Unit) -> bool:
    """A track's students also take those of its program's courses that are for no one track."""
    ancestors = {ancestor.id for ancestor in offered.above}
    track = offered.course.track
    if unit.label == "ProgramTrack":
        return track == unit.id or (track is None and unit.parent in ancestors)
    return unit.id in ancestors or (unit.label == "Institution" and bool(ancestors))
