"""Where concepts are taught, in the order in which a student meets them."""

import datetime
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.formatting import natural_order
from journey_insights.graph.cache import GraphView
from journey_insights.graph.scope import CourseScope
from journey_insights.graph.store import CONCEPTS, SESSIONS, SessionNode

_LONG_AGO = datetime.date.min


class Lesson(Model):
    """Confirmed passages in one class session, or in a course and in none of its sessions."""

    course: UUID
    course_code: str
    year_of_study: str | None
    year_position: int | None = None
    """That year's place in its program, from 1."""
    session: UUID | None
    session_title: str | None
    week: int | None
    date: datetime.date | None
    """The session's own, or else the first day of its week of the term."""
    passages: int
    has_objective: bool
    """Whether an objective of this course is addressed by the concept."""
    is_unplanned_repeat: bool = False
    """An earlier course teaches it, and no objective of this one calls for it again."""


class ConceptPassages(NamedTuple):
    """Of one concept."""

    placed: Sequence[tuple[str, Sequence[str]]]
    """Each one's course, and its sessions in any term."""
    offerings: Collection[str]
    """Those with an objective that the concept addresses."""


def comes_before(first: Lesson, second: Lesson) -> bool:
    """Only where the calendar shows it. Years of study run side by side, so they count first."""
    if first.year_position and second.year_position and first.year_position != second.year_position:
        return first.year_position < second.year_position
    if first.date and second.date:
        return first.date < second.date
    if first.course == second.course and first.week is not None and second.week is not None:
        return first.week < second.week
    return False


def is_late(prerequisite: Sequence[Lesson], concept: Sequence[Lesson]) -> bool:
    """Whether some teaching of the concept comes before every one of its prerequisite."""
    return bool(prerequisite) and any(
        all(comes_before(taught, needed) for needed in prerequisite) for taught in concept
    )


class TeachingCalendar:
    def __init__(self, view: GraphView, scope: CourseScope) -> None:
        self._offerings = scope.offerings
        self._concepts = view[CONCEPTS]
        self._sessions = view[SESSIONS]
        # Many concepts share a lesson.
        self._placed = cache(self._place)

    def timelines(
        self, concepts: Iterable[str], passages: Mapping[str, ConceptPassages]
    ) -> dict[str, list[Lesson]]:
        none = ConceptPassages((), ())
        return {key: self.timeline(key, passages.get(key, none)) for key in concepts}

    def timeline(self, concept: str, passages: ConceptPassages) -> list[Lesson]:
        """The passages are the graph's, which count for the courses that have not ended."""
        counts = Counter(
            (course, self._session(course, sessions))
            for course, sessions in passages.placed
            if course in self._offerings and not self._offerings[course].record
        )
        addressing = set(passages.offerings)
        for course in self._concepts[concept].courses if concept in self._concepts else ():
            if (offered := self._offerings.get(course)) and offered.record:
                sessions = offered.record.passages[concept]
                counts.update((course, self._session(course, [str(key)])) for key in sessions)
                addressing.discard(offered.offering)
                if concept in offered.record.addressed:
                    addressing.add(offered.offering)
        placed = (
            self._placed(course, session, count, self._offerings[course].offering in addressing)
            for (course, session), count in counts.items()
        )
        taught = [lesson for _, lesson in sorted(placed, key=itemgetter(0))]
        return [
            lesson.model_copy(update={"is_unplanned_repeat": True})
            if _repeats(lesson, taught)
            else lesson
            for lesson in taught
        ]

    def _session(self, course: str, sessions: Iterable[str]) -> SessionNode | None:
        known = filter(None, map(self._sessions.get, sessions))
        offering = self._offerings[course].offering
        return next((session for session in known if session.offering == offering), None)

    def _place(
        self, course: str, session: SessionNode | None, count: int, has_objective: bool
    ) -> tuple[tuple[object, ...], Lesson]:
        offered = self._offerings[course]
        year = next((unit for unit in offered.above if unit.label == "AcademicYear"), None)
        lesson = Lesson(
            course=UUID(course),
            course_code=offered.course.code,
            year_of_study=year.name if year else None,
            year_position=year.position if year else None,
            session=UUID(session.id) if session else None,
            session_title=session.title if session else None,
            week=session.week if session else None,
            date=self._date(session) if session else None,
            passages=count,
            has_objective=has_objective,
        )
        return _order(lesson), lesson

    def _date(self, session: SessionNode) -> datetime.date | None:
        if session.date:
            return datetime.date.fromisoformat(session.date)
        starts = self._offerings[session.course].starts
        if session.week is None or starts is None:
            return None
        day = datetime.date.fromisoformat(starts).toordinal() + 7 * (session.week - 1)
        return datetime.date.fromordinal(min(max(day, 1), datetime.date.max.toordinal()))


def _repeats(teaching: Lesson, taught: Iterable[Lesson]) -> bool:
    elsewhere = (lesson for lesson in taught if lesson.course != teaching.course)
    earlier = (lesson for lesson in elsewhere if comes_before(lesson, teaching))
    return not teaching.has_objective and any(earlier)


def _order(lesson: Lesson) -> tuple[object, ...]:
    year = lesson.year_position is None, lesson.year_position or 0
    day = lesson.date is None, lesson.date or _LONG_AGO
    week = lesson.week is None, lesson.week or 0
    return *year, *day, natural_order(lesson.course_code), *week, lesson.session_title or ""
