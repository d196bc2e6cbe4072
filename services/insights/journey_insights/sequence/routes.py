"""Routes on the order of teaching. They name other courses' sessions, and none of their text."""

import asyncio
from collections.abc import AsyncGenerator, Collection, Iterable, Mapping
from contextlib import aclosing
from typing import Annotated
from uuid import UUID

from fastapi import Query
from more_itertools import chunked

from journey_contracts.base import Name
from journey_insights.coverage.tally import taught_in
from journey_insights.deps import Deps
from journey_insights.graph.scope import CourseScope, ScopeFilter, ScopeQuery, read_scope, scope_of
from journey_insights.graph.store import CONCEPTS, SESSIONS, SubConceptNode
from journey_insights.sequence.faults import late_prerequisites, named, unplanned_repeats
from journey_insights.sequence.schemas import PrerequisiteTimeline, SequenceFault, Timeline
from journey_insights.sequence.store import passages_of
from journey_insights.sequence.timelines import Lesson, TeachingCalendar, is_late
from journey_runtime import found
from journey_runtime.http import STAFF, Context, Page, Paging, RequestContext, Routes

routes = Routes("coverage")

_READ_AT_ONCE = 1000


def _whole_school(scope: CourseScope) -> tuple[Mapping[str, SubConceptNode], TeachingCalendar]:
    view, school = scope_of(scope.year, ScopeFilter())
    return view[CONCEPTS], TeachingCalendar(view, school)


async def _timelines(
    ctx: RequestContext[Deps], calendar: TeachingCalendar, concepts: Collection[str]
) -> dict[str, list[Lesson]]:
    read = await passages_of(ctx.deps.graph, ctx.institution, concepts)
    return await asyncio.to_thread(calendar.timelines, concepts, read)


@routes.get("/v1/concepts/{concept}/timeline", STAFF)
async def get_timeline(
    concept: UUID,
    ctx: Context[Deps],
    school_year: Annotated[Name | None, Query(description="By default, the present one.")] = None,
) -> Timeline:
    """Where every course teaches a concept that one of yours does, and its prerequisites."""
    _, scope = await read_scope(ctx, ScopeFilter(school_year=school_year), CONCEPTS, SESSIONS)
    known, calendar = _whole_school(scope)
    now = scope.year.view[CONCEPTS].get(str(concept))
    wanted = found(known.get(str(concept), now), "concept")
    if ctx.caller.visible_courses is not None:
        teaching = (*wanted.courses, *(now or wanted).courses)
        found(next((key for key in teaching if ctx.caller.may_see(UUID(key))), None), "concept")
    before = [known[key] for key in wanted.prerequisites if key in known and known[key].courses]
    taught = await _timelines(ctx, calendar, [wanted.id, *(node.id for node in before)])
    return Timeline(
        **dict(named(wanted)),
        school_year=scope.shown.school_year,
        teachings=taught[wanted.id],
        prerequisites=[
            PrerequisiteTimeline(
                **dict(named(node)),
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
    by_name = [known[concept.id] for concept in concepts]
    by_name.sort(key=lambda concept: (concept.name.casefold(), concept.id))
    taught: dict[str, list[Lesson]] = {}

    async def read(keys: Iterable[str]) -> None:
        if unread := {key for key in keys if key in known and key not in taught}:
            taught.update(await _timelines(ctx, calendar, unread))

    for batch in chunked((concept for concept in by_name if concept.prerequisites), _READ_AT_ONCE):
        await read(key for concept in batch for key in (concept.id, *concept.prerequisites))
        for concept in batch:
            for fault in late_prerequisites(concept, known, taught):
                yield fault
    in_several_courses = (concept for concept in by_name if len(concept.courses) > 1)
    for batch in chunked(in_several_courses, _READ_AT_ONCE):
        await read(concept.id for concept in batch)
        for concept in batch:
            for fault in unplanned_repeats(concept, taught[concept.id]):
                yield fault
