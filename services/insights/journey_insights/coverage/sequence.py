"""Routes on the order of teaching. They name other courses' sessions, and none of their text."""

import asyncio
from collections.abc import AsyncGenerator, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import aclosing
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Model, Name, derived_id
from journey_contracts.courses import NamedConcept
from journey_contracts.graph import Ref
from journey_graph.layout import node_uid
from journey_insights.coverage.tally import taught_in
from journey_insights.coverage.timelines import Calendar, Lesson, Passages, is_late
from journey_insights.graph.records import CONCEPTS, SESSIONS, Concept
from journey_insights.graph.scope import Narrowed, Narrowing, Scope, read_scope, scope_of
from journey_runtime import found
from journey_runtime.http import STAFF, Context, Page, Paging, RequestContext, Routes

routes = Routes("coverage")

# As one row, since the driver takes longer over a row than Neo4j does.
_PASSAGES = """
    UNWIND $uids AS uid MATCH (concept:Node {uid: uid})
    RETURN collect([right(uid, 36),
        [(chunk)-[link:TEACHES_VERIFIED]->(concept)
         | [link.course, [(chunk)-[:FROM_SESSION]->(session) | right(session.uid, 36)]]],
        [(slo:SLO)-[:ADDRESSED_BY]->(concept) | slo.offering]])
"""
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


def _named(concept: Concept) -> NamedConcept:
    return NamedConcept(id=UUID(concept.id), name=concept.name)


def _whole_school(scope: Scope) -> tuple[Mapping[str, Concept], Calendar]:
    view, whole = scope_of(scope.year, Narrowing())
    return view[CONCEPTS], Calendar(view, whole)


async def _timelines(
    ctx: RequestContext, calendar: Calendar, concepts: Collection[str]
) -> dict[str, list[Lesson]]:
    uids = [node_uid(ctx.caller.institution, Ref("SubConcept", each)) for each in concepts]
    ((rows,),) = await ctx.deps.graph.rows(_PASSAGES, uids=uids)
    read = {key: Passages(*passages) for key, *passages in rows}
    return await asyncio.to_thread(
        lambda: {key: calendar.timeline(key, read.get(key, Passages((), ()))) for key in concepts}
    )


@routes.get("/v1/concepts/{concept}/timeline", STAFF)
async def get_timeline(
    concept: UUID,
    ctx: Context,
    school_year: Annotated[Name | None, Query(description="By default, the present one.")] = None,
) -> Timeline:
    """Where every course teaches a concept that one of yours does, and its prerequisites."""
    _, scope = await read_scope(ctx, Narrowing(school_year=school_year), CONCEPTS, SESSIONS)
    known, calendar = _whole_school(scope)
    wanted = found(
        known.get(str(concept)) or scope.year.view[CONCEPTS].get(str(concept)), "concept"
    )
    if ctx.caller.visible_courses is not None:
        now = scope.year.view[CONCEPTS].get(wanted.id, wanted)
        teaching = (*wanted.courses, *now.courses)
        found(next((key for key in teaching if ctx.caller.may_see(UUID(key))), None), "concept")
    before = [known[it] for it in wanted.prerequisites if it in known and known[it].courses]
    taught = await _timelines(ctx, calendar, [wanted.id, *(it.id for it in before)])
    return Timeline(
        **dict(_named(wanted)),
        school_year=scope.shown.school_year,
        teachings=taught[wanted.id],
        prerequisites=[
            PrerequisiteTimeline(
                **dict(_named(each)),
                first=next(iter(taught[each.id]), None),
                is_late=is_late(taught[each.id], taught[wanted.id]),
            )
            for each in sorted(before, key=lambda it: it.name.casefold())
        ],
    )


@routes.get("/v1/coverage/sequence", STAFF)
async def list_sequence_faults(
    ctx: Context, asked: Narrowed, window: Paging
) -> Page[SequenceFault]:
    """Prerequisites that are taught too late, and then unplanned repeats."""
    view, scope = await read_scope(ctx, asked, CONCEPTS, SESSIONS)
    own = taught_in(view, scope.courses).concepts.values()
    async with aclosing(_faults(ctx, scope, own)) as faults:
        return await window.page_from(faults)


async def _faults(
    ctx: RequestContext, scope: Scope, concepts: Iterable[Concept]
) -> AsyncGenerator[SequenceFault]:
    """In their order, so that no more is read than a page needs."""
    known, calendar = _whole_school(scope)
    by_name = sorted(
        (known[concept.id] for concept in concepts), key=lambda it: (it.name.casefold(), it.id)
    )
    taught: dict[str, list[Lesson]] = {}

    async def read(keys: Iterable[str]) -> None:
        if unread := {key for key in keys if key in known and key not in taught}:
            taught.update(await _timelines(ctx, calendar, unread))

    for some in _runs([each for each in by_name if each.prerequisites]):
        await read(key for each in some for key in (each.id, *each.prerequisites))
        for fault in (fault for each in some for fault in _late(each, known, taught)):
            yield fault
    for some in _runs([each for each in by_name if len(each.courses) > 1]):
        await read(each.id for each in some)
        for fault in (fault for each in some for fault in _repeats(each, taught[each.id])):
            yield fault


def _runs(concepts: Sequence[Concept]) -> Iterator[Sequence[Concept]]:
    return (concepts[at : at + _READ_AT_ONCE] for at in range(0, len(concepts), _READ_AT_ONCE))


def _late(
    concept: Concept, known: Mapping[str, Concept], taught: Mapping[str, list[Lesson]]
) -> Iterator[SequenceFault]:
    own = taught[concept.id]
    for before in sorted(concept.prerequisites):
        if is_late(taught.get(before, ()), own):
            yield SequenceFault(
                id=derived_id(concept.id, before),
                kind="late_prerequisite",
                concept=_named(concept),
                prerequisite=_named(known[before]),
                first=own[0],
                later=taught[before][0],
            )


def _repeats(concept: Concept, own: Sequence[Lesson]) -> Iterator[SequenceFault]:
    for course, repeat in {it.course: it for it in reversed(own) if it.is_unplanned_repeat}.items():
        yield SequenceFault(
            id=derived_id(concept.id, course),
            kind="unplanned_repeat",
            concept=_named(concept),
            prerequisite=None,
            first=own[0],
            later=repeat,
        )
