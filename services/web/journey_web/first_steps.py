"""Each role's first steps, and which of them are done."""

import asyncio
from typing import NamedTuple

from journey_contracts import reviews
from journey_contracts.roles import Role
from journey_web.api import PublicApi
from journey_web.links import page_for
from journey_web.page_request import PageRequest


class FirstStep(NamedTuple):
    title: str
    advice: str
    path: str
    is_done: bool


async def steps_for(ctx: PageRequest) -> list[FirstStep]:
    of_role = {
        Role.FACULTY: _teacher_steps,
        Role.ADMIN: _admin_steps,
        Role.STUDENT: _student_steps,
        Role.ADVISOR: _advisor_steps,
        Role.SUPER_ADMIN: _super_admin_steps,
    }
    return await ctx.api.optional(of_role[ctx.caller.role](ctx)) or []


async def _any(api: PublicApi, path: str, /, **query: object) -> bool:
    return bool(await api.first(path, 1, **query))


async def _teacher_steps(ctx: PageRequest) -> list[FirstStep]:
    api = ctx.api
    courses = ctx.caller.courses
    if not courses:
        advice = "Your admin adds you to the courses that you teach. They then show here."
        return [FirstStep("Get a course", advice, "/courses", False)]
    confirmed, drafted, approved, *uploaded = await asyncio.gather(
        _any(api, "/v1/review/tasks", kind=reviews.CONCEPT_LINK, status="approved"),
        _any(api, "/v1/items"),
        _any(api, "/v1/items", status="approved"),
        *(_any(api, f"/v1/courses/{course_id}/documents") for course_id in courses),
    )
    course = courses[uploaded.index(True) if any(uploaded) else 0]
    path = f"/courses/{course}"
    return [
        FirstStep(
            "Upload a lecture",
            "Slides, a PDF or a Word file, just as you teach from it.",
            f"{path}/materials",
            any(uploaded),
        ),
        FirstStep(
            "Confirm what it teaches",
            "Questions are written only from passages that you have confirmed.",
            f"/review?course={course}",
            confirmed,
        ),
        FirstStep(
            "Draft a question", "Name a concept in the workbench.", f"{path}/workbench", drafted
        ),
        FirstStep(
            "Approve it",
            "Read it beside its source. No student sees it before that.",
            f"{path}/workbench?mode=review",
            approved,
        ),
    ]


async def _admin_steps(ctx: PageRequest) -> list[FirstStep]:
    is_zone_chosen = (await ctx.api.get("/v1/school"))["time_zone"] is not None
    zone_advice = "Exams, notices and imported times use it. Until you choose, it is UTC."
    steps = [FirstStep("Choose the school's time zone", zone_advice, "/school", is_zone_chosen)]
    for step in (await ctx.api.get("/v1/setup"))["steps"]:
        fix = step["next"] or {"advice": "Import the courses first.", "path": "/v1/imports/courses"}
        lacking = step["lacking"]
        where = f" Still to do in {', '.join(lacking[:4])}{'…' if lacking[4:] else '.'}"
        advice = fix["advice"] + (where if lacking else "")
        steps.append(FirstStep(step["title"], advice, page_for(fix["path"]), step["is_done"]))
    return steps


async def _student_steps(ctx: PageRequest) -> list[FirstStep]:
    practised, measured = await asyncio.gather(
        _any(ctx.api, "/v1/sittings"),
        ctx.api.optional(_any(ctx.api, f"/v1/students/{ctx.caller.sub}/mastery")),
    )
    enrolled = bool(ctx.caller.courses)
    return [
        FirstStep(
            "Find your courses", "If one is missing, ask your school's admin.", "/courses", enrolled
        ),
        FirstStep(
            "Answer a few questions",
            "Practice picks questions at your level, and explains each answer.",
            "/practice",
            practised or bool(measured),
        ),
        FirstStep(
            "See what you know",
            "Your mastery shows after your first answers.",
            "/my/mastery",
            bool(measured),
        ),
    ]


async def _advisor_steps(ctx: PageRequest) -> list[FirstStep]:
    has_students, has_closed = await asyncio.gather(
        _any(ctx.api, "/v1/people", role="student"), _any(ctx.api, "/v1/alerts", open=False)
    )
    return [
        FirstStep("Meet your students", "Your admin assigns them to you.", "/cohort", has_students),
        FirstStep(
            "Follow up an alert",
            "Read its reasons, log what you did for the student, and close it.",
            "/alerts",
            has_closed,
        ),
    ]


async def _super_admin_steps(ctx: PageRequest) -> list[FirstStep]:
    api = ctx.api
    health, founded = await asyncio.gather(api.get("/v1/health"), _any(api, "/v1/institutions"))
    is_well = not any(service["problem"] for service in health)
    return [
        FirstStep("Check the services", "Each of them should be ready.", "/health", is_well),
        FirstStep(
            "Take on a school",
            "Approve one from the waitlist, or found one. Its admin is then invited.",
            "/institutions",
            founded,
        ),
    ]
