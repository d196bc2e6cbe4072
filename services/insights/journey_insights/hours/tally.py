"""Adds up the hours of approved sessions. Each counts once, under its main method."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from more_itertools import map_reduce

from journey_contracts.class_sessions import METHODS, hours_of, method_label, written_hours
from journey_contracts.formatting import counted, listed
from journey_insights.graph.cache import GraphView
from journey_insights.graph.scope import CourseScope
from journey_insights.graph.store import SESSIONS, SessionNode
from journey_insights.hours.schemas import CourseHours, HoursTally, MethodHours, TeachingHours

_NO_METHOD = "No method given"
CSV_HEADER = (
    *("School year", "Counted by", "Course", "Course title", "Method code", "Method"),
    *("Hours", "Sessions", "Sessions with no hours", "Other sessions that use the method"),
)


def teaching_hours(view: GraphView, scope: CourseScope) -> TeachingHours:
    offerings = scope.offering_ids
    held = [session for session in view[SESSIONS].values() if session.offering in offerings]
    sessions = once_for_all_sections(held)
    sections = Counter(course for course, _ in {(one.course, one.section) for one in held})
    of_course = map_reduce(sessions, lambda session: session.course)
    by_course = []
    for course in scope.shown.courses:
        own = of_course.get(str(course.id), [])
        by_course.append(
            CourseHours(
                **dict(_tally(own)),
                course=course,
                sections=sections[str(course.id)],
                by_method=_by_method(own),
            )
        )
    total = _tally(sessions)
    return TeachingHours(
        scope=scope.shown,
        total=total,
        by_method=_by_method(sessions),
        by_course=by_course,
        cautions=list(_cautions(total, by_course)),
    )


def once_for_all_sections(sessions: Iterable[SessionNode]) -> list[SessionNode]:
    """A student is in one section. So a title that several have counts for only one of them."""
    counting = []
    by_title = map_reduce(sessions, lambda session: (session.offering, session.title.casefold()))
    for namesakes in by_title.values():
        by_section = map_reduce(namesakes, lambda session: session.section)
        counting += max(
            by_section.values(), key=lambda own: (_tally(own).hours or 0, len(own), own[0].section)
        )
    return counting


def _tally(sessions: Sequence[SessionNode]) -> HoursTally:
    minutes = [round(60 * session.hours) for session in sessions if session.hours is not None]
    return HoursTally(
        hours=hours_of(sum(minutes)) if minutes else None,
        sessions=len(sessions),
        sessions_without_hours=len(sessions) - len(minutes),
    )


def _methods(session: SessionNode) -> list[str]:
    """An exam has no instructional method, so its hours go to the way that it assesses."""
    return [*session.instructional_methods, *session.assessment_methods]


def _by_method(sessions: Sequence[SessionNode]) -> list[MethodHours]:
    mainly = map_reduce(sessions, lambda session: next(iter(_methods(session)), None))
    besides = Counter(code for session in sessions for code in _methods(session)[1:])
    rows = [
        MethodHours(
            **dict(_tally(mainly.get(code, []))),
            code=code,
            name=METHODS[code] if code else _NO_METHOD,
            also_used_in=besides[code] if code else 0,
        )
        for code in {*mainly, *besides}
    ]
    return sorted(rows, key=lambda row: (not row.code, -(row.hours or 0), -row.sessions, row.name))


def _cautions(total: HoursTally, courses: Sequence[CourseHours]) -> Iterator[str]:
    if lacking := total.sessions_without_hours:
        yield (
            f"No hours are given for {lacking:,} of {counted(total.sessions, 'session')}, so the "
            "real hours are higher than those shown."
        )
    if empty := [row.course.code for row in courses if not row.sessions]:
        yield f"There is no approved session in {listed(empty)}."
    if divided := [row.course.code for row in courses if row.sections > 1]:
        yield (
            f"In {listed(divided)}, a session that several sections have under one title counts "
            "once. All other sessions are added together, so one student may have fewer hours."
        )


def label_of(method: MethodHours) -> str:
    return method_label(method.code) if method.code else method.name


def csv_rows(hours: TeachingHours) -> Iterator[Sequence[object]]:
    """The rows of each kind add up to the total. Hours that are not given leave an empty cell."""

    def row(kind: str, tally: HoursTally, course: CourseHours | None = None) -> Sequence[object]:
        method = tally if isinstance(tally, MethodHours) else None
        return (
            *(hours.scope.school_year, kind),
            *((course.course.code, course.course.title) if course else (None, None)),
            *((method.code, method.name) if method else (None, None)),
            None if tally.hours is None else written_hours(tally.hours),
            *(tally.sessions, tally.sessions_without_hours, method and method.also_used_in),
        )

    yield row("Total", hours.total)
    yield from (row("Method", method) for method in hours.by_method)
    yield from (row("Course", course, course) for course in hours.by_course)
    for course in hours.by_course:
        yield from (row("Course and method", method, course) for method in course.by_method)
