"""Each role's first steps, and which of them are done."""

import asyncio
from typing import NamedTuple

from journey_contracts import reviews
from journey_contracts.roles import Role
from journey_web.api import Api
from journey_web.links import page_for
from journey_web.visits import PageVisit


class Step(NamedTuple):
    title: str
    advice: str
    path: str
    is_done: bool


async def steps_for(visit: PageVisit) -> list[Step]:
    of_role = {
        Role.FACULTY: _of_teacher,
        Role.ADMIN: _of_admin,
        Role.STUDENT: _of_student,
        Role.ADVISOR: _of_advisor,
        Role.SUPER_ADMIN: _of_super_admin,
    }
    return await visit.api.if_there(of_role[visit.caller.role](visit)) or []


async def _any(api: Api, path: str, /, **query: object) -> bool:
    return bool(await api.first(path, 1, **query))


async def _of_teacher(visit: PageVisit) -> list[Step]:
    api, courses = visit.api, visit.caller.courses
    if not courses:
        advice = "Your admin adds you to the courses that you teach. They then show here."
        return [Step("Get a course", advice, "/courses", False)]
    confirmed, drafted, approved, *uploaded = await asyncio.gather(
        _any(api, "/v1/review/tasks", kind=reviews.CONCEPT_LINK, status="approved"),
        _any(api, "/v1/items"),
        _any(api, "/v1/items", status="approved"),
        *(_any(api, f"/v1/courses/{each}/documents") for each in courses),
    )
    course = courses[uploaded.index(True) if any(uploaded) else 0]
    path = f"/courses/{course}"
    return [
        Step(
            "Upload a lecture",
            "Slides, a PDF or a Word file, just as you teach from it.",
            f"{path}/materials",
            any(uploaded),
        ),
        Step(
            "Confirm what it teaches",
            "Questions are written only from passages that you have confirmed.",
            f"/review?course={course}&kind={reviews.CONCEPT_LINK}",
            confirmed,
        ),
        Step("Draft a question", "Name a concept in the workbench.", f"{path}/workbench", drafted),
        Step(
            "Approve it",
            "Read it beside its source. No student sees it before that.",
            f"{path}/workbench?mode=review",
            approved,
        ),
    ]


async def _of_admin(visit: PageVisit) -> list[Step]:
    is_zone_chosen = (await visit.api.get("/v1/school"))["time_zone"] is not None
    zone_advice = "Exams, notices and imported times use it. Until you choose, it is UTC."
    steps = [Step("Choose the school's time zone", zone_advice, "/school", is_zone_chosen)]
    for each in (await visit.api.get("/v1/setup"))["steps"]:
        fix, lacking = (
            each["next"] or {"advice": "Import the courses first.", "path": "/v1/imports/courses"},
            each["lacking"],
        )
        where = f" Still to do in {', '.join(lacking[:4])}{'…' if lacking[4:] else '.'}"
        advice = fix["advice"] + (where if lacking else "")
        steps.append(Step(each["title"], advice, page_for(fix["path"]), each["is_done"]))
    return steps


async def _of_student(visit: PageVisit) -> list[Step]:
    practised, measured = await asyncio.gather(
        _any(visit.api, "/v1/sittings"),
        visit.api.if_there(_any(visit.api, f"/v1/students/{visit.caller.sub}/mastery")),
    )
    enrolled = bool(visit.caller.courses)
    return [
        Step(
            "Find your courses", "If one is missing, ask your school's admin.", "/courses", enrolled
        ),
        Step(
            "Answer a few questions",
            "Practice picks questions at your level, and explains each answer.",
            "/practice",
            practised or bool(measured),
        ),
        Step(
            "See what you know",
            "Your mastery shows after your first answers.",
            "/my/mastery",
            bool(measured),
        ),
    ]


async def _of_advisor(visit: PageVisit) -> list[Step]:
    api = visit.api
    has_students, has_closed = await asyncio.gather(
        _any(api, "/v1/people", role="student"), _any(api, "/v1/alerts", open=False)
    )
    return [
        Step("Meet your students", "Your admin assigns them to you.", "/cohort", has_students),
        Step(
            "Follow up an alert",
            "Read its reasons, log what you did for the student, and close it.",
            "/alerts",
            has_closed,
        ),
    ]


async def _of_super_admin(visit: PageVisit) -> list[Step]:
    api = visit.api
    health, founded = await asyncio.gather(api.get("/v1/health"), _any(api, "/v1/institutions"))
    is_well = not any(each["problem"] for each in health)
    return [
        Step("Check the services", "Each of them should be ready.", "/health", is_well),
        Step(
            "Take on a school",
            "Approve one from the waitlist, or found one. Its admin is then invited.",
            "/institutions",
            founded,
        ),
    ]
