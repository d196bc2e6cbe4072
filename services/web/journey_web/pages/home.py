"""Each role's first page."""

import asyncio

from fastapi import Response

from journey_contracts import reviews
from journey_contracts.roles import Role
from journey_runtime.http import ANY_PERSON
from journey_web.api import Json
from journey_web.first_run import steps_for
from journey_web.pages import advising, studying
from journey_web.visits import Pages, PageVisit, Visit

pages = Pages()

_SHOWN = 5
# The kinds of task that come first, in this order. Doubtful concepts come after all others.
_FIRST = (
    *(reviews.ITEM_STATISTICS, reviews.FLAGGED_ITEM, reviews.ITEM_LINK, reviews.ITEM),
    *(reviews.MAPPING_VERIFICATION, reviews.OBJECTIVE_MAPPING, reviews.FRAMEWORK_MAPPING),
    *(reviews.CLASS_SESSION, reviews.OBJECTIVE, reviews.CONCEPT_LINK),
)


@pages.get("/", ANY_PERSON)
async def show_home(visit: Visit) -> Response:
    if visit.caller.role is Role.STUDENT:
        return await studying.show_home(visit)
    of_role = {
        Role.FACULTY: _of_teacher,
        Role.ADMIN: _of_admin,
        Role.ADVISOR: advising.home_parts,
        Role.SUPER_ADMIN: _of_super_admin,
    }
    role = visit.caller.role
    return await visit.page(f"home/{role}.html", steps=steps_for(visit), **of_role[role](visit))


@pages.get("/start", ANY_PERSON)
async def show_first_steps(visit: Visit) -> Response:
    return await visit.page("home/start.html", steps=steps_for(visit))


def _of_staff(visit: PageVisit) -> dict[str, object]:
    api = visit.api
    return {
        "courses": api.course_codes(),
        "counts": api.if_there(_waiting(visit)),
        "flags": api.if_there(_flags(visit)),
        "alerts": api.if_there(api.first("/v1/alerts", 100, open=True)),
        "gaps": api.if_there(api.get("/v1/coverage/gaps", as_now=True)),
    }


async def _waiting(visit: PageVisit) -> list[Json]:
    def rank(count: Json) -> tuple[int, int]:
        kind = count["kind"]
        later = len(_FIRST) + (kind == reviews.DOUBTFUL_CONCEPT_LINK)
        return _FIRST.index(kind) if kind in _FIRST else later, -count["tasks"]

    return sorted(await visit.api.get("/v1/review/counts"), key=rank)


async def _flags(visit: PageVisit) -> Json:
    """The visitor's own come first."""
    own, everyones, counts = await asyncio.gather(
        visit.api.first("/v1/review/tasks", _SHOWN, flagged=True, assignee=visit.caller.sub),
        visit.api.first("/v1/review/tasks", _SHOWN, flagged=True),
        visit.api.get("/v1/review/counts", flagged=True),
    )
    tasks = {task["id"]: task for task in (*own, *everyones)}
    return {"first": list(tasks.values())[:_SHOWN], "total": sum(it["tasks"] for it in counts)}


def _of_teacher(visit: PageVisit) -> dict[str, object]:
    api = visit.api
    return _of_staff(visit) | {
        "paused": api.if_there(api.first("/v1/runs", _SHOWN, status="paused", mine=True)),
        "failed": api.if_there(_failed_documents(visit)),
        "unreleased": api.if_there(_unreleased_exams(visit)),
    }


async def _failed_documents(visit: PageVisit) -> list[Json]:
    paths = [f"/v1/courses/{each}/documents" for each in visit.caller.courses]
    listed = await asyncio.gather(*map(visit.api.all, paths))
    return [it for documents in listed for it in documents if it["status"] == "failed"][:_SHOWN]


async def _unreleased_exams(visit: PageVisit) -> list[Json]:
    exams = await visit.api.first("/v1/exams", 100)
    return [it for it in exams if studying.has_closed(it) and not it["release"]["scores"]][:_SHOWN]


def _of_admin(visit: PageVisit) -> dict[str, object]:
    api = visit.api
    return _of_staff(visit) | {
        "lcme": api.if_there(api.get("/v1/compliance/lcme")),
        "scans": api.if_there(api.first("/v1/scans", 1)),
        "budget": api.if_there(api.get("/v1/budget")),
    }


def _of_super_admin(visit: PageVisit) -> dict[str, object]:
    api = visit.api
    return {
        "waiting": api.all("/v1/waitlist", status="waiting"),
        "institutions": api.all("/v1/institutions"),
        "health": api.get("/v1/health"),
    }
