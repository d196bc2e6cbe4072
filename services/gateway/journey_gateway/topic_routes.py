"""Answers "Where do we teach it?" from embed's passages and insights' map of the curriculum."""

from collections.abc import Sequence
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query, Response

from journey_contracts.base import Name
from journey_contracts.calls import topic_teaching as calls
from journey_contracts.formatting import listed
from journey_contracts.topics import TOPIC_COLUMNS, TopicTeaching
from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_runtime import Unavailable
from journey_runtime.http import STAFF, Context, RequestContext, Routes

routes = Routes("coverage")

Topic = Annotated[Name, Query(description="The topic, in your own words.")]

_MOST_NAMED = 3


async def _scope(
    course: UUID | None = None,
    unit: Annotated[UUID | None, Query(description="Such as a program or a year of study.")] = None,
    school_year: Annotated[Name | None, Query(description="By default, the present one.")] = None,
    term: Annotated[UUID | None, Query(description="One term, in place of a school year.")] = None,
) -> calls.TopicScope:
    return calls.TopicScope(course=course, unit=unit, school_year=school_year, term=term)


Scope = Annotated[calls.TopicScope, Depends(_scope)]


@routes.get("/v1/coverage/teaching", STAFF)
async def find_teaching(q: Topic, scope: Scope, ctx: Context) -> TopicTeaching:
    """The sessions that teach a topic, with their hours, objectives, slides and questions."""
    courses = await ctx.call_as_user(calls.courses_in_scope(), scope)
    request = calls.TopicRequest(topic=q, courses=tuple(courses))
    # Before the search, or a file that is finished in between would be in neither answer.
    waiting, failed = await _unread_warnings(ctx, request)
    found = await ctx.call_as_user(calls.topic_passages(), request)
    found = found.model_copy(update={"warnings": (*waiting, *found.warnings)})
    placing = calls.PlacingRequest(scope=scope, found=found)
    teaching = await ctx.call_as_user(calls.topic_lessons(), placing)
    return teaching.model_copy(update={"warnings": [*teaching.warnings, *failed]})


@routes.get("/v1/coverage/teaching/export", STAFF, json=False, openapi=CSV_REPLY)
async def export_teaching(q: Topic, scope: Scope, ctx: Context) -> Response:
    """A row for each session. The first row's note sums up the answer, even if it is nowhere."""
    return csv_reply("where-taught", TOPIC_COLUMNS, (await find_teaching(q, scope, ctx)).rows())


async def _unread_warnings(
    ctx: RequestContext, request: calls.TopicRequest
) -> tuple[list[str], list[str]]:
    """Those that waiting will end, which leave the answer open, and those that it will not."""
    try:
        unread = await ctx.call_as_user(calls.unread_documents(), request)
    except Unavailable:
        return ["New files can't be checked for at the moment, so some may have been missed."], []
    waiting = _about("Still being read, and so not searched", unread.waiting)
    return waiting, _about("Could not be read, and so not searched", unread.failed)


def _about(state: str, titles: Sequence[str]) -> list[str]:
    named = [f"“{title}”" for title in titles[:_MOST_NAMED]]
    more = [f"{len(titles) - len(named):,} more"] if len(titles) > len(named) else []
    return [f"{state}: {listed([*named, *more])}."] if titles else []
