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
from journey_web.first_run import steps_for
from journey_web.listing import Lists
from journey_web.visits import Pages, PageVisit, Visit, go_to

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
    visit: PageVisit, student: object, course: str | None
) -> dict[str, Awaitable[object]]:
    """Each is null for a student whom mastery has not yet heard of."""
    api, path = visit.api, f"/v1/students/{student}"
    return {
        "systems": api.if_there(api.get(f"{path}/rollups", by="system", course=course)),
        "levels": api.if_there(api.get(f"{path}/rollups", by="bloom", course=course)),
        "weakest": api.if_there(api.first(f"{path}/mastery", _WEAKEST, course=course)),
        "weeks": api.if_there(api.get(f"{path}/progress", course=course)),
        "courses": _course_codes(visit),
    }


async def _in_time(visit: PageVisit, asking: Awaitable[T]) -> T | None:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await visit.api.if_there(asking)
    except TimeoutError:
        visit.api.outages.append("a service is slow to answer")
        return None


async def _course_codes(visit: PageVisit) -> dict[str, str]:
    return await _in_time(visit, visit.api.course_codes()) or {}


async def _past_course_codes(visit: PageVisit) -> dict[str, str]:
    asking = (visit.api.get(f"/v1/courses/{course}") for course in visit.caller.past_courses)
    courses = await asyncio.gather(*(_in_time(visit, asked) for asked in asking))
    return {course["id"]: course["code"] for course in courses if course}


async def _require_no_exam(visit: PageVisit) -> None:
    """For a page that leads only to what is closed."""
    if exam := await visit.exam_under_way():
        raise exam_under_way(exam["title"])


async def show_home(visit: PageVisit) -> Response:
    exams = await _in_time(visit, _own_exams(visit))
    if exams and exams[0]["status"] == "sitting":
        return await visit.page("home/sitting.html", exams=exams)
    parts = mastery_parts(visit, visit.caller.sub, visit.asked("course"))
    courses = parts.pop("courses")
    return await visit.page(
        "home/student.html",
        exams=exams,
        courses=courses,
        steps=_in_time(visit, steps_for(visit)),
        **{name: _in_time(visit, part) for name, part in parts.items()},
    )


async def _own_exams(visit: PageVisit) -> list[Json]:
    exams = await visit.api.get("/v1/me/exams")
    return sorted(exams, key=lambda it: (_SOONEST_FIRST.index(it["status"]), it["opens_at"]))


@pages.get("/my/mastery", STUDENT)
async def list_own_mastery(visit: Visit) -> Response:
    api, path, course = visit.api, f"/v1/students/{visit.caller.sub}", visit.filters("course")
    return await visit.page(
        "studying/mastery.html",
        concepts=api.if_there(Lists(visit).paged(f"{path}/mastery", **course)),
        causes=api.if_there(api.get(f"{path}/root-causes", **course)),
        courses=_course_codes(visit),
    )


@pages.get("/my/exams", STUDENT)
async def list_own_exams(visit: Visit) -> Response:
    exams = Lists(visit).fetched(_own_exams(visit))
    return await visit.page("studying/exams.html", exams=exams, courses=_course_codes(visit))


@pages.get("/practice", STUDENT)
async def show_practice(visit: Visit) -> Response:
    await _require_no_exam(visit)
    api, concept, chosen = visit.api, visit.asked("concept"), visit.asked("course")
    path, courses = f"/v1/students/{visit.caller.sub}/mastery", await api.all("/v1/courses")
    weakest: dict[str, list[Json]] = {}
    if concept or visit.asked("weak"):
        # A concept can be practiced only in a course that tests it.
        ids = [chosen] if chosen else [each["id"] for each in courses]
        listed = await asyncio.gather(
            *(api.first(path, _WEAKEST, concept=concept, course=each) for each in ids)
        )
        weakest = {course: own for course, own in zip(ids, listed, strict=True) if own}
        chosen = min(weakest, key=lambda it: weakest[it][0]["probability"], default=chosen)
    return await visit.page(
        "studying/practice.html",
        courses=courses,
        course=chosen,
        recent=api.first("/v1/sittings", 10),
        concepts=weakest.get(chosen or "", []),
    )


@pages.get("/history", STUDENT)
async def list_own_sittings(visit: Visit) -> Response:
    await _require_no_exam(visit)
    api = visit.api
    exams = {each["id"]: each for each in await api.get("/v1/me/exams")}
    courses = await _course_codes(visit) | await _past_course_codes(visit)

    def named(sitting: Json) -> list[object]:
        return [
            exams.get(sitting["exam"], {}).get("title", "practice"),
            courses.get(sitting["course"]),
        ]

    sittings = Lists(visit).paged("/v1/sittings", named, **visit.filters("mode", "course"))
    return await visit.page(
        "studying/history.html", sittings=sittings, exams=exams, courses=courses
    )


@pages.get("/sittings/{sitting:uuid}", STUDENT)
async def show_sitting(sitting: UUID, visit: Visit) -> Response:
    try:
        return await _show_sitting(sitting, visit)
    except Unavailable:
        waiting = await visit.page("studying/waiting.html", 503)
        waiting.headers.update(auto_refresh_headers(visit.request))
        return waiting


async def _show_sitting(sitting: UUID, visit: PageVisit) -> Response:
    held = await visit.api.get(f"/v1/sittings/{sitting}")
    if held["mode"] == "adaptive" and (held["is_open"] or visit.asked("answered")):
        return await _show_practice_question(visit, held)
    if not held["is_open"]:
        return go_to(f"/sittings/{sitting}/result")
    # Answers are numbered by our clock, as a student may go on with a device whose own is wrong.
    now = round(1000 * time.time())
    return await visit.page(
        "studying/sitting.html", sitting=held, title=_title(visit, held), now=now
    )


async def _show_practice_question(visit: PageVisit, sitting: Json) -> Response:
    asked = [each for each in sitting["questions"] if each["chosen"] is None]
    result = None if asked else await visit.api.get(f"/v1/sittings/{sitting['id']}/result")
    reviewed = result["questions"] if result else ()
    return await visit.page(
        "studying/question.html",
        sitting=sitting,
        question=asked[0] if asked else None,
        answered=next((it for it in reviewed if it["number"] == sitting["answered"]), None),
    )


async def _title(visit: PageVisit, sitting: Json) -> str:
    if sitting["exam"] is None:
        return "Timed practice" if sitting["mode"] == "timed" else "Practice"
    if visit.caller.role is not Role.STUDENT:
        return str((await visit.api.get(f"/v1/exams/{sitting['exam']}"))["title"])
    exams = await visit.api.get("/v1/me/exams")
    return next((it["title"] for it in exams if it["id"] == sitting["exam"]), "Exam")


@pages.get("/sittings/{sitting:uuid}/result", MEMBER)
async def show_result(sitting: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/sittings/{sitting}"
    held, result = await api.get(path), None
    is_student = visit.caller.role is Role.STUDENT
    if is_student and held["is_open"] and held["mode"] != "adaptive":
        return go_to(f"/sittings/{sitting}")
    try:
        result = await api.if_there(api.get(f"{path}/result"))
    except Problem as problem:
        if problem.status != 409 or problem.code == EXAM_UNDER_WAY:
            raise
    return await visit.page(
        "studying/result.html",
        sitting=held,
        title=_title(visit, held),
        result=result,
        reviewed=Lists(visit, size=10).of(result["questions"] if result else ()),
        student=None if is_student else api.if_there(api.get(f"/v1/people/{held['student']}")),
    )
