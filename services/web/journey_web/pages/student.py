"""A student's pages."""

import asyncio
import time
from collections.abc import Awaitable
from datetime import UTC, datetime
from typing import TypeVar
from uuid import UUID

from fastapi import Response

from journey_contracts.roles import Role
from journey_contracts.sittings import EXAM_UNDER_WAY
from journey_runtime import Problem, Unavailable
from journey_runtime.http import MEMBER, STUDENT
from journey_runtime.http.exam_lock import exam_under_way
from journey_runtime.http.proxying import auto_refresh_headers
from journey_web.api import Json
from journey_web.first_steps import steps_for
from journey_web.page_request import PageContext, redirect
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()

T = TypeVar("T")

_WEAKEST = 5
# A service that hangs must not keep a student from their exams.
_PATIENCE_SECONDS = 8
_SOONEST_FIRST = "sitting", "open", "upcoming", "finished", "missed"


def has_closed(exam: Json) -> bool:
    window = exam["publication"]
    return bool(window) and datetime.fromisoformat(window["closes_at"]) <= datetime.now(UTC)


def mastery_parts(
    ctx: PageContext, student: object, course: str | None
) -> dict[str, Awaitable[object]]:
    """Each is null for a student whom mastery has not yet heard of."""
    api = ctx.api
    path = f"/v1/students/{student}"
    return {
        "systems": api.find(f"{path}/rollups", by="system", course=course),
        "levels": api.find(f"{path}/rollups", by="bloom", course=course),
        "weakest": api.optional(api.first(f"{path}/mastery", _WEAKEST, course=course)),
        "weeks": api.find(f"{path}/progress", course=course),
        "courses": _course_codes(ctx),
    }


async def _in_time(ctx: PageContext, asking: Awaitable[T]) -> T | None:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await ctx.api.optional(asking)
    except TimeoutError:
        ctx.api.outages.append("a service is slow to answer")
        return None


async def _course_codes(ctx: PageContext) -> dict[str, str]:
    return await _in_time(ctx, ctx.api.course_codes()) or {}


async def _past_course_codes(ctx: PageContext) -> dict[str, str]:
    asking = (ctx.api.get(f"/v1/courses/{course}") for course in ctx.caller.past_courses)
    courses = await asyncio.gather(*(_in_time(ctx, request) for request in asking))
    return {course["id"]: course["code"] for course in courses if course}


async def _require_no_exam(ctx: PageContext) -> None:
    """For a page that leads only to what is closed."""
    if exam := await ctx.exam_under_way():
        raise exam_under_way(exam["title"])


async def show_home(ctx: PageContext) -> Response:
    exams = await _in_time(ctx, _own_exams(ctx))
    if exams and exams[0]["status"] == "sitting":
        return await ctx.page("home/sitting.html", exams=exams)
    parts = mastery_parts(ctx, ctx.caller.sub, ctx.param("course"))
    courses = parts.pop("courses")
    return await ctx.page(
        "home/student.html",
        exams=exams,
        courses=courses,
        steps=_in_time(ctx, steps_for(ctx)),
        **{name: _in_time(ctx, part) for name, part in parts.items()},
    )


async def _own_exams(ctx: PageContext) -> list[Json]:
    exams = await ctx.api.get("/v1/me/exams")
    return sorted(exams, key=lambda exam: (_SOONEST_FIRST.index(exam["status"]), exam["opens_at"]))


@pages.get("/my/mastery", STUDENT)
async def list_own_mastery(ctx: PageContext) -> Response:
    path = f"/v1/students/{ctx.caller.sub}"
    course = ctx.filters("course")
    return await ctx.page(
        "student/mastery.html",
        concepts=ctx.api.optional(Paginator(ctx).paged(f"{path}/mastery", **course)),
        causes=ctx.api.find(f"{path}/root-causes", **course),
        courses=_course_codes(ctx),
    )


@pages.get("/my/exams", STUDENT)
async def list_own_exams(ctx: PageContext) -> Response:
    exams = Paginator(ctx).fetched(_own_exams(ctx))
    return await ctx.page("student/exams.html", exams=exams, courses=_course_codes(ctx))


@pages.get("/practice", STUDENT)
async def show_practice(ctx: PageContext) -> Response:
    await _require_no_exam(ctx)
    concept = ctx.param("concept")
    chosen = ctx.param("course")
    path = f"/v1/students/{ctx.caller.sub}/mastery"
    courses = await ctx.api.courses(ctx.caller.courses)
    weakest: dict[str, list[Json]] = {}
    if concept or ctx.param("weak"):
        # A concept can be practiced only in a course that tests it.
        ids = [chosen] if chosen else [course["id"] for course in courses]
        listed = await asyncio.gather(
            *(ctx.api.first(path, _WEAKEST, concept=concept, course=key) for key in ids)
        )
        weakest = {
            course: concepts for course, concepts in zip(ids, listed, strict=True) if concepts
        }
        chosen = min(weakest, key=lambda key: weakest[key][0]["probability"], default=chosen)
    return await ctx.page(
        "student/practice.html",
        courses=courses,
        course=chosen,
        recent=ctx.api.first("/v1/sittings", 10),
        concepts=weakest.get(chosen or "", []),
    )


@pages.get("/history", STUDENT)
async def list_own_sittings(ctx: PageContext) -> Response:
    await _require_no_exam(ctx)
    exams = {exam["id"]: exam for exam in await ctx.api.get("/v1/me/exams")}
    courses = await _course_codes(ctx) | await _past_course_codes(ctx)

    def named(sitting: Json) -> list[object]:
        title = exams.get(sitting["exam"], {}).get("title", "practice")
        return [title, courses.get(sitting["course"])]

    sittings = Paginator(ctx).paged("/v1/sittings", named, **ctx.filters("mode", "course"))
    return await ctx.page("student/history.html", sittings=sittings, exams=exams, courses=courses)


@pages.get("/sittings/{sitting:uuid}", STUDENT)
async def show_sitting(sitting: UUID, ctx: PageContext) -> Response:
    try:
        return await _show_sitting(sitting, ctx)
    except Unavailable:
        waiting = await ctx.page("student/waiting.html", 503)
        waiting.headers.update(auto_refresh_headers(ctx.request))
        return waiting


async def _show_sitting(sitting: UUID, ctx: PageContext) -> Response:
    details = await ctx.api.get(f"/v1/sittings/{sitting}")
    if details["mode"] == "adaptive" and (details["is_open"] or ctx.param("answered")):
        return await _show_practice_question(ctx, details)
    if not details["is_open"]:
        return redirect(f"/sittings/{sitting}/result")
    # Answers are numbered by our clock, as a student may go on with a device whose own is wrong.
    now = round(1000 * time.time())
    return await ctx.page(
        "student/sitting.html", sitting=details, title=_title(ctx, details), now=now
    )


async def _show_practice_question(ctx: PageContext, sitting: Json) -> Response:
    unanswered = [question for question in sitting["questions"] if question["chosen"] is None]
    result = None if unanswered else await ctx.api.get(f"/v1/sittings/{sitting['id']}/result")
    reviewed = {question["number"]: question for question in result["questions"]} if result else {}
    return await ctx.page(
        "student/question.html",
        sitting=sitting,
        question=unanswered[0] if unanswered else None,
        answered=reviewed.get(sitting["answered"]),
    )


async def _title(ctx: PageContext, sitting: Json) -> str:
    if sitting["exam"] is None:
        return "Timed practice" if sitting["mode"] == "timed" else "Practice"
    if ctx.caller.role is not Role.STUDENT:
        return str((await ctx.api.get(f"/v1/exams/{sitting['exam']}"))["title"])
    exams = await ctx.api.get("/v1/me/exams")
    return next((exam["title"] for exam in exams if exam["id"] == sitting["exam"]), "Exam")


@pages.get("/sittings/{sitting:uuid}/result", MEMBER)
async def show_result(sitting: UUID, ctx: PageContext) -> Response:
    path = f"/v1/sittings/{sitting}"
    details = await ctx.api.get(path)
    result = None
    is_student = ctx.caller.role is Role.STUDENT
    if is_student and details["is_open"] and details["mode"] != "adaptive":
        return redirect(f"/sittings/{sitting}")
    try:
        result = await ctx.api.find(f"{path}/result")
    except Problem as problem:
        if problem.status != 409 or problem.code == EXAM_UNDER_WAY:
            raise
    return await ctx.page(
        "student/result.html",
        sitting=details,
        title=_title(ctx, details),
        result=result,
        reviewed=Paginator(ctx, size=10).of(result["questions"] if result else ()),
        student=None if is_student else ctx.api.find(f"/v1/people/{details['student']}"),
    )
