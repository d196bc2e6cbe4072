"""Lays a topic's passages, objectives and questions out by session."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.class_sessions import METHODS, written_hours
from journey_contracts.courses import Course
from journey_contracts.formatting import counted, listed, natural_order
from journey_contracts.topics import (
    FoundTopic,
    TopicLesson,
    TopicObjective,
    TopicPassage,
    TopicTeaching,
)
from journey_insights.coverage.heatmap import without_material
from journey_insights.deps import Deps
from journey_insights.graph import lectures
from journey_insights.graph.cache import GraphView
from journey_insights.graph.lectures import Lecture, PlacedObjective
from journey_insights.graph.scope import CourseScope
from journey_insights.graph.store import CONCEPTS, DOCUMENTS, ITEMS, SESSIONS
from journey_insights.hours.tally import once_for_all_sections
from journey_insights.topics import store
from journey_insights.topics.naming import TopicNames
from journey_insights.topics.store import PassageLinks
from journey_runtime import ServiceContext
from journey_terminology.names import has_name

KINDS = (*lectures.KINDS, CONCEPTS, DOCUMENTS)
_UNSETTLED = "Not known yet. No slide or page was found, but not everything could be searched."


async def teaching_of(
    ctx: ServiceContext[Deps], view: GraphView, scope: CourseScope, topics: Sequence[FoundTopic]
) -> list[TopicTeaching]:
    objectives = await lectures.objectives_by_lecture(ctx, view, scope)
    has_material = len(without_material(view, scope)) < len(scope.courses)
    answers = []
    for found in topics:
        chunks = [passage.chunk for passage in found.passages]
        links = await store.links_of(ctx.deps.graph, ctx.institution, chunks)
        lessons = await asyncio.to_thread(_Topic(view, scope, found, links).lessons, objectives)
        taught = any(lesson.passages for lesson in lessons)
        is_settled = taught or (has_material and not found.warnings)
        answers.append(
            TopicTeaching(
                topic=found.topic,
                taught=taught,
                is_settled=is_settled,
                summary=_summary(view, lessons) if lessons or is_settled else _UNSETTLED,
                lessons=lessons,
                warnings=[*found.warnings, *_cautions(view, scope, found)],
            )
        )
    return answers


def _summary(view: GraphView, lessons: Sequence[TopicLesson]) -> str:
    if not lessons:
        return "Nowhere. No slide, page, session title, objective or keyword was found for it."
    taught = [lesson for lesson in lessons if lesson.passages]
    teaching = taught or lessons
    verb = "Taught" if taught else "Planned"
    courses = counted(len({lesson.course.id for lesson in teaching}), "course")
    placed = [view[SESSIONS][str(lesson.session)] for lesson in teaching if lesson.session]
    sessions = once_for_all_sections(placed)
    sentences = [f"{verb} in {courses}."]
    if sessions:
        sentences = [f"{verb} in {counted(len(sessions), 'session')} of {courses}."]
    if stated := [session.hours for session in sessions if session.hours is not None]:
        whose = "Those sessions" if len(stated) == len(sessions) else "The sessions that state them"
        sentences.append(f"{whose} have {written_hours(sum(stated))} h in all, on any subject.")
    if not taught:
        sentences.append("A title, an objective or a keyword names it, but no slide was found.")
    elif len(placed) < len(taught):
        sentences.append("Some of its material is in no session.")
    if taught and (others := len(lessons) - len(taught)):
        also = counted(others, "more row names", "more rows name")
        sentences.append(f"{also} it only in a title, an objective or a keyword.")
    questions = len({question for lesson in lessons for question in lesson.questions})
    tests = counted(questions, "approved question tests", "approved questions test")
    sentences.append(f"{tests if questions else 'No approved question tests'} it.")
    return " ".join(sentences)


def _cautions(view: GraphView, scope: CourseScope, found: FoundTopic) -> Iterator[str]:
    if not scope.courses:
        yield "No course is in view."
    if lacking := without_material(view, scope):
        yield f"No material is loaded for {listed(lacking)}, so it may also be taught there."
    if scope.records:
        ended = listed([record.course.code for record in scope.records])
        yield f"The term has ended for {ended}, but the slides and pages are those loaded now."
    if found.has_more:
        most = len(found.passages)
        yield f"Only {most} of its passages are listed. Choose one course, or a narrower topic."


class _Topic:
    def __init__(
        self,
        view: GraphView,
        scope: CourseScope,
        found: FoundTopic,
        links: Mapping[UUID, PassageLinks],
    ) -> None:
        self._view = view
        self._scope = scope
        self._links = links
        offerings = scope.offering_ids
        self._sessions = [node for node in view[SESSIONS].values() if node.offering in offerings]
        self._is_in = TopicNames(found.topic, found.names).are_in
        in_view = [passage for passage in found.passages if str(passage.course) in scope.offerings]
        self._passages = map_reduce(sorted(in_view, key=self._reading_order), self._lecture_of)

    def lessons(self, objectives: Mapping[Lecture, list[PlacedObjective]]) -> list[TopicLesson]:
        # A slide teaches other things too, so only concepts that bear the topic's name count.
        concepts = {key for key, node in self._view[CONCEPTS].items() if self._is_in(node.name)}
        titled = {
            Lecture(session.course, session.id)
            for session in self._sessions
            if self._is_in(session.title)
        }
        chosen = {
            lecture: [
                slo
                for slo in own
                if lecture in titled or self._is_in(slo.text) or concepts.intersection(slo.concepts)
            ]
            for lecture, own in objectives.items()
        }
        keywords = {
            Lecture(session.course, session.id): list(filter(self._is_in, session.keywords))
            for session in self._sessions
        }
        targeting = defaultdict(set)
        for item in self._view[ITEMS].values():
            # As on the heatmap, a question of any course in view counts.
            if item.is_approved and item.course in self._scope.offerings:
                for concept in concepts.intersection(item.targets):
                    targeting[concept].add(item.item)
        parts = self._passages, chosen, keywords
        involved = titled | {lecture for part in parts for lecture, own in part.items() if own}
        return [
            self._lesson(lecture, chosen.get(lecture, []), keywords.get(lecture, []), targeting)
            for lecture in lectures.in_teaching_order(self._view, self._scope, involved)
        ]

    def _lesson(
        self,
        lecture: Lecture,
        objectives: Sequence[PlacedObjective],
        keywords: list[str],
        targeting: Mapping[str, set[str]],
    ) -> TopicLesson:
        passages = self._passages.get(lecture, [])
        questions = {item for objective in objectives for item in objective.items}
        for passage in passages:
            links = self._links[passage.chunk]
            for concept in links.concepts:
                questions |= targeting.get(concept, set())
            # Such a passage is about the topic as a whole, and no concept bears its name.
            if not passage.names_topic:
                citing = filter(None, map(self._view[ITEMS].get, links.items))
                own = (item for item in citing if item.course == lecture.course)
                questions |= {item.item for item in own if item.is_approved}
        session = lectures.session_of(self._view, lecture)
        return TopicLesson(
            course=Course.model_validate(self._scope.offerings[lecture.course].course._asdict()),
            session=UUID(session.id) if session else None,
            session_title=session.title if session else None,
            week=session.week if session else None,
            date=lectures.day_of(session),
            hours=session.hours if session else None,
            methods=[METHODS[code] for code in session.instructional_methods] if session else [],
            keywords=keywords,
            objectives=[TopicObjective(id=UUID(slo.id), text=slo.text) for slo in objectives],
            passages=passages,
            questions=[UUID(item) for item in sorted(questions)],
        )

    def _lecture_of(self, passage: TopicPassage) -> Lecture:
        links = self._links[passage.chunk]
        course = str(passage.course)
        sessions = self._headed_by(course, passage) if links.is_of_syllabus else links.sessions
        return lectures.lecture_in(self._view, self._scope, course, sessions)

    def _headed_by(self, course: str, passage: TopicPassage) -> list[str]:
        """A syllabus is in no session, but a part of it may stand under one session's title."""
        own = (session for session in self._sessions if session.course == course)
        named = [session for session in own if has_name(passage.heading, session.title)]
        longest = max((len(session.title) for session in named), default=0)
        keys = [session.id for session in named if len(session.title) == longest]
        return keys if len(keys) == 1 else []

    def _reading_order(self, passage: TopicPassage) -> tuple[object, ...]:
        position = self._links[passage.chunk].position
        return natural_order(passage.document_title), passage.document, position
