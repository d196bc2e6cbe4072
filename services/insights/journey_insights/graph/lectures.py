"""Objectives by the session that they belong to, and the order in which sessions are listed."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from uuid import UUID

from journey_contracts.formatting import natural_order
from journey_insights.graph.cache import GraphView
from journey_insights.graph.objective_store import OBJECTIVE_PLACES
from journey_insights.graph.scope import CourseScope
from journey_insights.graph.store import ITEMS, SESSIONS, SLOS, SessionNode
from journey_runtime import ServiceContext
from journey_school.outlines import wordings

KINDS = (SESSIONS, SLOS, OBJECTIVE_PLACES, ITEMS)


class PlacedObjective(NamedTuple):
    id: str
    text: str
    concepts: list[str]
    items: set[str]
    """The approved ones that assess it."""


class Lecture(NamedTuple):
    """A class session, or with none, the rest of a course."""

    course: str
    session: str | None


def lecture_in(
    view: GraphView, scope: CourseScope, course: str, sessions: Iterable[str | None]
) -> Lecture:
    """Of sessions in any term, the one that is in the term in view."""
    known = (view[SESSIONS][key] for key in sessions if key and key in view[SESSIONS])
    offering = scope.offerings[course].offering
    return Lecture(course, next((node.id for node in known if node.offering == offering), None))


def session_of(view: GraphView, lecture: Lecture) -> SessionNode | None:
    return view[SESSIONS][lecture.session] if lecture.session else None


def day_of(session: SessionNode | None) -> datetime.date | None:
    return datetime.date.fromisoformat(session.date) if session and session.date else None


def in_teaching_order(
    view: GraphView, scope: CourseScope, lectures: Iterable[Lecture]
) -> list[Lecture]:
    """By course. What is in no session comes last."""

    def order(lecture: Lecture) -> tuple[object, ...]:
        course = natural_order(scope.offerings[lecture.course].course.code), lecture.course
        if (session := session_of(view, lecture)) is None:
            return *course, True
        when = session.week is None, session.week or 0, session.date is None, session.date or ""
        return *course, False, *when, natural_order(session.title), session.id

    return sorted(lectures, key=order)


async def objectives_by_lecture(
    ctx: ServiceContext, view: GraphView, scope: CourseScope
) -> dict[Lecture, list[PlacedObjective]]:
    """The approved ones, in the order of teaching."""
    present = await wordings(ctx, [UUID(course) for course in scope.courses])
    texts = {str(key): text for key, text in present.items()}
    for record in scope.records:
        texts |= record.texts
    positions = {key: position for position, key in enumerate(texts)}
    assessing = view.derive(_assessing, (ITEMS,))
    offerings = scope.offering_ids
    in_view = [slo for slo in view[SLOS].values() if slo.offering in offerings]
    lectures = defaultdict(list)
    for slo in sorted(in_view, key=lambda slo: (positions.get(slo.id, len(texts)), slo.id)):
        place = view[OBJECTIVE_PLACES].get(slo.id)
        objective = PlacedObjective(
            id=slo.id,
            text=texts.get(slo.id, slo.name),
            concepts=place.concepts if place else [],
            items=assessing.get(slo.id, set()),
        )
        sessions = [place.session] if place else []
        lectures[lecture_in(view, scope, slo.course, sessions)].append(objective)
    return dict(lectures)


def _assessing(view: GraphView) -> Mapping[str, set[str]]:
    items = defaultdict(set)
    for item in view[ITEMS].values():
        for objective, *_ in item.assesses if item.is_approved else ():
            items[objective].add(item.item)
    return dict(items)
