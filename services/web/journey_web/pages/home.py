"""Each role's first page."""

import asyncio

from fastapi import Response
from more_itertools import flatten

from journey_contracts import reviews
from journey_contracts.roles import Role
from journey_runtime.http import ANY_PERSON
from journey_web.api import Json
from journey_web.first_steps import steps_for
from journey_web.page_request import PageContext
from journey_web.pages import advising, student
from journey_web.routes.pages import Pages

pages = Pages()

_SHOWN = 5
# The kinds of task that come first, in this order. Doubtful concepts come after all others.
_FIRST = (
    *(reviews.ITEM_STATISTICS, reviews.FLAGGED_ITEM, reviews.ITEM_LINK, reviews.ITEM),
    *(reviews.MAPPING_VERIFICATION, reviews.OBJECTIVE_MAPPING, reviews.FRAMEWORK_MAPPING),
    *(reviews.CLASS_SESSION, reviews.OBJECTIVE, reviews.CONCEPT_LINK),
)


@pages.get("/", ANY_PERSON)
async def show_home(ctx: PageContext) -> Response:
    if ctx.caller.role is Role.STUDENT:
        return await student.show_home(ctx)
    of_role = {
        Role.FACULTY: _teacher_parts,
        Role.ADMIN: _admin_parts,
        Role.ADVISOR: advising.home_parts,
        Role.SUPER_ADMIN: _super_admin_parts,
    }
    role = ctx.caller.role
    return await ctx.page(f"home/{role}.html", steps=steps_for(ctx), **of_role[role](ctx))


@pages.get("/start", ANY_PERSON)
async def show_first_steps(ctx: PageContext) -> Response:
    return await ctx.page("home/start.html", steps=steps_for(ctx))


def _staff_parts(ctx: PageContext) -> dict[str, object]:
    api = ctx.api
    return {
        "courses": api.course_codes(),
        "counts": api.optional(_waiting(ctx)),
        "flags": api.optional(_flags(ctx)),
        "alerts": api.optional(api.first("/v1/alerts", 100, open=True)),
        "gaps": api.find("/v1/coverage/gaps", as_now=True),
    }


async def _waiting(ctx: PageContext) -> list[Json]:
    def rank(count: Json) -> tuple[int, int]:
        kind = count["kind"]
        later = len(_FIRST) + (kind == reviews.DOUBTFUL_CONCEPT_LINK)
        return _FIRST.index(kind) if kind in _FIRST else later, -count["tasks"]

    return sorted(await ctx.api.get("/v1/review/counts"), key=rank)


async def _flags(ctx: PageContext) -> Json:
    """The visitor's own come first."""
    assigned, everyones, counts = await asyncio.gather(
        ctx.api.first("/v1/review/tasks", _SHOWN, flagged=True, assignee=ctx.caller.sub),
        ctx.api.first("/v1/review/tasks", _SHOWN, flagged=True),
        ctx.api.get("/v1/review/counts", flagged=True),
    )
    tasks = {task["id"]: task for task in (*assigned, *everyones)}
    total = sum(count["tasks"] for count in counts)
    return {"first": list(tasks.values())[:_SHOWN], "total": total}


def _teacher_parts(ctx: PageContext) -> dict[str, object]:
    api = ctx.api
    return _staff_parts(ctx) | {
        "paused": api.optional(api.first("/v1/runs", _SHOWN, status="paused", mine=True)),
        "failed": api.optional(_failed_documents(ctx)),
        "unreleased": api.optional(_unreleased_exams(ctx)),
    }


async def _failed_documents(ctx: PageContext) -> list[Json]:
    paths = [f"/v1/courses/{course}/documents" for course in ctx.caller.courses]
    listed = await asyncio.gather(*map(ctx.api.all, paths))
    return [document for document in flatten(listed) if document["status"] == "failed"][:_SHOWN]


async def _unreleased_exams(ctx: PageContext) -> list[Json]:
    exams = await ctx.api.first("/v1/exams", 100)
    closed = filter(student.has_closed, exams)
    return [exam for exam in closed if not exam["release"]["scores"]][:_SHOWN]


def _admin_parts(ctx: PageContext) -> dict[str, object]:
    api = ctx.api
    return _staff_parts(ctx) | {
        "lcme": api.find("/v1/compliance/lcme"),
        "scans": api.optional(api.first("/v1/scans", 1)),
        "budget": api.find("/v1/budget"),
    }


def _super_admin_parts(ctx: PageContext) -> dict[str, object]:
    return {
        "waiting": ctx.api.all("/v1/waitlist", status="waiting"),
        "institutions": ctx.api.all("/v1/institutions"),
        "health": ctx.api.get("/v1/health"),
    }
