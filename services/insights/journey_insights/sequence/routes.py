"""Routes on the order of teaching. They name other courses' sessions, and none of their text."""

import asyncio
from collections.abc import AsyncGenerator, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import aclosing
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Query
from more_itertools import chunked

from journey_contracts.base import Model, Name, derived_id
from journey_contracts.courses import NamedConcept
from journey_insights.coverage.tally import taught_in
from journey_insights.deps import Deps
from journey_insights.graph.scope import CourseScope, ScopeFilter, ScopeQuery, read_scope, scope_of
from journey_insights.graph.store import CONCEPTS, SESSIONS, SubConceptNode
from journey_insights.sequence.store import passages_of
from journey_insights.sequence.timelines import ConceptPassages, Lesson, TeachingCalendar, is_late
from journey_runtime import found
from journey_runtime.http import STAFF, Context, Page, Paging, RequestContext, Routes

routes = Routes("coverage")

_READ_AT_ONCE = 1000


class PrerequisiteTimeline(NamedConcept):
    first: Lesson | None
    """Null if no course teaches it in this school year."""
    is_late: bool


class Timeline(NamedConcept):
    school_year: str | None
    teachings: list[Lesson]
    prerequisites: list[PrerequisiteTimeline]


class SequenceFault(Model):
    id: UUID
    kind: Literal["late_prerequisite", "unplanned_repeat"]
    concept: NamedConcept
    prerequisite: NamedConcept | None
    first: Lesson
    """Where the concept is first taught."""
    later: Lesson
    """The repeat, or where the prerequisite is first taught."""


def _named(concept: SubConceptNode) -> NamedConcept:
    return NamedConcept(id=UUID(concept.id), name=concept.name)


def _whole_school(scope: CourseScope) -> tuple[Mapping[str, SubConceptNode], TeachingCalendar]:
    view, school = scope_of(scope.year, ScopeFilter())
    return view[CONCEPTS], TeachingCalendar(view, school)


async def _timelines(
    ctx: RequestContext[Deps], calendar: TeachingCalendar, concepts: Collection[str]
) -> dict[str, list[Lesson]]:
    read = await passages_of(ctx.deps.graph, ctx.institution, concepts)
    return await asyncio.to_thread(
        lambda: {
            key: calendar.timeline(key, read.get(key, ConceptPassages((), ()))) for key in concepts
        }
    )


@routes.get("/v1/concepts/{concept}/timeline", STAFF)
async def get_timeline(
    concept: UUID,
    ctx: Context[Deps],
    school_year: Annotated[Name | None, Query(description="By default, the present one.")] = None,
) -> Timeline:
    """Where every course teaches a concept that one of yours does, and its prerequisites."""
    _, scope = await read_scope(ctx, ScopeFilter(school_year=school_year), CONCEPTS, SESSIONS)
    known, calendar = _whole_school(scope)
    wanted = found(
        known.get(str(concept)) or scope.year.view[CONCEPTS].get(str(concept)), "concept"
    )
    if ctx.caller.visible_courses is not None:
        now = scope.year.view[CONCEPTS].get(wanted.id, wanted)
        teaching = (*wanted.courses, *now.courses)
        found(next((key for key in teaching if ctx.caller.may_see(UUID(key))), None), "concept")
    before = [known[key] for key in wanted.prerequisites if key in known and known[key].courses]
    taught = await _timelines(ctx, calendar, [wanted.id, *(node.id for node in before)])
    return Timeline(
        **dict(_named(wanted)),
        school_year=scope.shown.school_year,
        teachings=taught[wanted.id],
        prerequisites=[
            PrerequisiteTimeline(
                **dict(_named(node)),
                first=next(iter(taught[node.id]), None),
                is_late=is_late(taught[node.id], taught[wanted.id]),
            )
            for node in sorted(before, key=lambda node: node.name.casefold())
        ],
    )


@routes.get("/v1/coverage/sequence", STAFF)
async def list_sequence_faults(
    ctx: Context[Deps], filters: ScopeQuery, window: Paging
) -> Page[SequenceFault]:
    """Prerequisites that are taught too late, and then unplanned repeats."""
    view, scope = await read_scope(ctx, filters, CONCEPTS, SESSIONS)
    concepts = taught_in(view, scope.courses).concepts.values()
    async with aclosing(_faults(ctx, scope, concepts)) as faults:
        return await window.page_from(faults)


async def _faults(
    ctx: RequestContext[Deps], scope: CourseScope, concepts: Iterable[SubConceptNode]
) -> AsyncGenerator[SequenceFault]:
    """In their order, so that no more is read than a page needs."""
    known, calendar = _whole_school(scope)
    by_name = sorted(
        (known[concept.id] for concept in concepts),
        key=lambda concept: (concept.name.casefold(), concept.id),
    )
    taught: dict[str, list[Lesson]] = {}

    async def read(keys: Iterable[str]) -> None:
        if unread := {key for key in keys if key in known and key not in taught}:
            taught.update(await _timelines(ctx, calendar, unread))

    for batch in chunked((concept for concept in by_name if concept.prerequisites), _READ_AT_ONCE):
        await read(key for concept in batch for key in (concept.id, *concept.prerequisites))
        for concept in batch:
            for fault in _late(concept, known, taught):
                yield fault
    for batch in chunked(
        (concept for concept in by_name if len(concept.courses) > 1), _READ_AT_ONCE
    ):
        await read(concept.id for concept in batch)
        for concept in batch:
            for fault in _repeats(concept, taught[concept.id]):
                yield fault


def _late(
    concept: SubConceptNode, known: Mapping[str, SubConceptNode], taught: Mapping[str, list[Lesson]]
) -> Iterator[SequenceFault]:
    lessons = taught[concept.id]
    for before in sorted(concept.prerequisites):
        if is_late(taught.get(before, ()), lessons):
            yield SequenceFault(
                id=derived_id(concept.id, before),
                kind="late_prerequisite",
                concept=_named(concept),
                prerequisite=_named(known[before]),
                first=lessons[0],
                later=taught[before][0],
            )


def _repeats(concept: SubConceptNode, lessons: Sequence[Lesson]) -> Iterator[SequenceFault]:
    for course, repeat in {
        lesson.course: lesson for lesson in reversed(lessons) if lesson.is_unplanned_repeat
    }.items():
        yield SequenceFault(
            id=derived_id(concept.id, course),
            kind="unplanned_repeat",
            concept=_named(concept),
            prerequisite=None,
            first=lessons[0],
            later=repeat,
        )
