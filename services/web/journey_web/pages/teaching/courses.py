"""A course's structure, materials and settings."""

import asyncio
from datetime import UTC, datetime
from urllib.parse import quote
from uuid import UUID

from fastapi import Response

from journey_contracts.roles import Role
from journey_runtime import Unavailable
from journey_runtime.http import MEMBER, STAFF
from journey_web.api import Json
from journey_web.lectures.states import lectures_of, lectures_to_list
from journey_web.page_request import PageContext, redirect
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/courses", MEMBER)
async def list_courses(ctx: PageContext) -> Response:
    api = ctx.api
    return await ctx.page(
        "courses/list.html",
        courses=Paginator(ctx).fetched(api.courses(ctx.caller.courses)),
        terms=api.unless_down(api.get("/v1/terms"), []),
        units=api.unless_down(api.get("/v1/units"), []),
    )


async def choose_course(ctx: PageContext, goal: str, path: str) -> Response:
    """For a page that is of one course. `path` is where it is, below the course's own."""
    courses = await ctx.api.courses(ctx.caller.courses)
    if len(courses) == 1:
        return redirect(f"/courses/{courses[0]['id']}/{path}")
    listed = Paginator(ctx).of(courses)
    return await ctx.page("courses/choose.html", courses=listed, goal=goal, to=path)


@pages.get("/courses/{course:uuid}", MEMBER)
async def show_course(course: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/courses/{course}"
    if ctx.caller.role is Role.STUDENT:
        rollups = api.get(f"/v1/students/{ctx.caller.sub}/rollups", by="objective", course=course)
        outcomes, objectives = await asyncio.gather(api.get(f"{path}/ilos"), api.optional(rollups))
        return await ctx.page(
            "student/course.html",
            course=outcomes["course"],
            ilos=Paginator(ctx, "ilos-").of(outcomes["ilos"]),
            objectives=Paginator(ctx).of(objectives or ()),
        )
    try:
        sessions = await api.all(f"{path}/sessions")
    except Unavailable:
        # This is the way to the course's other tabs, which work without curriculum.
        return redirect(f"/courses/{course}/materials")
    sessions.sort(
        key=lambda session: (session["week"] is None, session["week"] or 0, session["date"] or "")
    )
    return await ctx.page(
        "courses/structure.html",
        lectures=api.optional(lectures_to_list(ctx, [course])),
        staff=ctx.api.staff_names(),
        instructors=api.instructor_names(),
        course=api.get(path),
        sessions=Paginator(ctx).of(
            session for session in sessions if session["status"] != "rejected"
        ),
        sections=api.get(f"{path}/sections"),
        contents=api.get(f"{path}/session-contents"),
    )


@pages.get("/courses/{course:uuid}/materials", STAFF)
async def list_materials(course: UUID, ctx: PageContext) -> Response:
    return await ctx.page(
        "courses/materials.html",
        withdrawn=ctx.api.names(f"/v1/courses/{course}/documents", "title", withdrawn=True),
        course=ctx.api.course(course),
        documents=Paginator(ctx, size=10).fetched(lectures_of(ctx.api, course)),
    )


@pages.get("/courses/{course:uuid}/settings", STAFF)
async def show_course_settings(course: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/courses/{course}"
    return await ctx.page(
        "courses/settings.html",
        course=api.get(path),
        terms=api.get("/v1/terms"),
        units=api.get("/v1/units"),
        offerings=api.get(f"{path}/offerings"),
        next_terms=api.get(f"{path}/next-terms"),
        faculty=api.unless_down(api.all("/v1/people", role="faculty"), None),
        exam_dates=api.get(f"{path}/exam-dates"),
        exams_to_come=_exams_to_come(ctx, course),
        today=datetime.now(ctx.caller.zone).date().isoformat(),
    )


async def _exams_to_come(ctx: PageContext, course: UUID) -> list[Json]:
    """Those that are published and have not closed, the oldest first."""
    now = datetime.now(UTC)
    exams = await ctx.api.optional(ctx.api.all("/v1/exams", course=course))
    return [
        exam
        for exam in reversed(exams or ())
        if exam["publication"] and datetime.fromisoformat(exam["publication"]["closes_at"]) > now
    ]


@pages.get("/search", STAFF)
async def search_passages(ctx: PageContext) -> Response:
    query = ctx.filters("q", "course")
    concept = quote(ctx.param("teaching") or "", safe="")
    return await ctx.page(
        "courses/search.html",
        found=ctx.api.get("/v1/search", **query, limit=20) if "q" in query else None,
        courses=ctx.api.course_codes(),
        concept=ctx.api.get(f"/v1/concepts/{concept}") if concept else None,
    )
