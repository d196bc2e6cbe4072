"""Answers "Where do we teach it?" from embed's passages and insights' map of the curriculum."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query, Response

from journey_contracts.base import Name
from journey_contracts.calls import topic_teaching as calls
from journey_contracts.class_sessions import written_hours
from journey_contracts.topics import TopicLesson, TopicTeaching
from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("coverage")

Topic = Annotated[Name, Query(description="The topic, in your own words.")]

_HEADER = (
    *("Topic", "Course", "Course title", "Session", "Week", "Date", "Hours", "Method"),
    *("Keywords", "Objectives", "Slides and pages", "Questions", "Question ids", "Note"),
)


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
    found = await ctx.call_as_user(calls.topic_passages(), request)
    placing = calls.PlacingRequest(scope=scope, found=found)
    return await ctx.call_as_user(calls.topic_lessons(), placing)


@routes.get("/v1/coverage/teaching/export", STAFF, json=False, openapi=CSV_REPLY)
async def export_teaching(q: Topic, scope: Scope, ctx: Context) -> Response:
    """A row for each session. The first row's note sums up the answer, even if it is nowhere."""
    teaching = await find_teaching(q, scope, ctx)
    rows = [_cells(lesson) for lesson in teaching.lessons] or [[""] * (len(_HEADER) - 2)]
    notes = [" ".join([teaching.summary, *teaching.warnings]), *[""] * (len(rows) - 1)]
    noted = ([q, *cells, note] for cells, note in zip(rows, notes, strict=True))
    return csv_reply("where-taught", _HEADER, noted)


def _cells(lesson: TopicLesson) -> list[object]:
    return [
        lesson.course.code,
        lesson.course.title,
        lesson.session_title,
        lesson.week,
        lesson.date,
        None if lesson.hours is None else written_hours(lesson.hours),
        "; ".join(lesson.methods),
        "; ".join(lesson.keywords),
        "\n".join(objective.text for objective in lesson.objectives),
        "\n".join(lesson.sources),
        len(lesson.questions),
        " ".join(map(str, lesson.questions)),
    ]
