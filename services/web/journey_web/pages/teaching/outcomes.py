"""ILOs, objectives, and the mappings between them."""

import asyncio
from collections import Counter
from uuid import UUID

from fastapi import Response

from journey_contracts.courses import MappedFramework
from journey_runtime.http import ADMIN, STAFF
from journey_web.api import Json, PublicApi
from journey_web.page_request import PageContext, redirect
from journey_web.pages.teaching.past_terms import page_if_ended
from journey_web.pagination import Paginator
from journey_web.passages import with_passages
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/ilos", ADMIN)
async def list_school_ilos(ctx: PageContext) -> Response:
    courses = await ctx.api.all("/v1/courses")
    if not courses:
        return await ctx.page("outcomes/ilos.html", course=None)
    return redirect(f"/courses/{courses[0]['id']}/ilos")


@pages.get("/courses/{course:uuid}/ilos", STAFF)
async def list_ilos(course: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/courses/{course}"
    return await ctx.page(
        "outcomes/ilos.html",
        course=api.get(path),
        courses=api.course_codes(),
        ilos=Paginator(ctx, size=10).whole(f"{path}/ilo-mappings"),
        editions=_editions(api, MappedFramework.LCME),
        staff=api.staff_names(),
    )


@pages.get("/courses/{course:uuid}/ilos/{ilo:uuid}", STAFF)
async def show_ilo(course: UUID, ilo: UUID, ctx: PageContext) -> Response:
    if ended := await page_if_ended(ctx, course, "ilos", ilo):
        return ended
    api = ctx.api
    path = f"/v1/courses/{course}"
    return await ctx.page(
        "outcomes/ilo.html",
        course=api.get(path),
        ilo=api.get(f"{path}/ilos/{ilo}"),
        editions=_editions(api, *MappedFramework),
        staff=api.staff_names(),
    )


async def _editions(api: PublicApi, *frameworks: str) -> dict[str, Json]:
    """By framework, the edition in force, with its entries' titles by code."""
    editions = await asyncio.gather(
        *(api.find(f"/v1/frameworks/{framework}") for framework in frameworks)
    )
    return {
        edition["framework"]: edition
        | {"titles": {entry["code"]: entry["title"] for entry in edition["entries"]}}
        for edition in editions
        if edition
    }


async def _by_week(
    ctx: PageContext, course: UUID, **query: object
) -> tuple[list[Json], list[Json]]:
    """The course's objectives, each with its session's week and title, and its sessions."""
    path = f"/v1/courses/{course}"
    objectives, sessions = await asyncio.gather(
        ctx.api.all(f"{path}/objectives", **query), ctx.api.all(f"{path}/sessions")
    )
    by_id = {session["id"]: session for session in sessions}
    for objective in objectives:
        session = by_id.get(objective["session"], {})
        links = [link for link in objective["fulfills"] if link["state"] != "rejected"]
        objective |= {
            "week": session.get("week"),
            "session_title": session.get("title"),
            "links": links,
        }
    objectives.sort(
        key=lambda slo: (slo["week"] is None, slo["week"] or 0, slo["session_title"] or "")
    )
    return objectives, [session for session in sessions if session["status"] == "approved"]


@pages.get("/courses/{course:uuid}/objectives", STAFF)
async def list_objectives(course: UUID, ctx: PageContext) -> Response:
    objectives, sessions = await _by_week(ctx, course, **ctx.filters("status", "session"))
    return await ctx.page(
        "outcomes/objectives.html",
        outcomes=ctx.api.get(f"/v1/courses/{course}/ilos"),
        objectives=Paginator(ctx).of(objectives),
        sessions=sessions,
    )


@pages.get("/courses/{course:uuid}/objectives/{objective:uuid}", STAFF)
async def show_objective(course: UUID, objective: UUID, ctx: PageContext) -> Response:
    if ended := await page_if_ended(ctx, course, "objectives", objective):
        return ended
    api = ctx.api
    path = f"/v1/courses/{course}"
    details = await api.get(f"{path}/objectives/{objective}")
    origin = details["origin"]
    tagged = [tag["target"] for tag in details["concepts"] if not tag["removed"]]
    quotes = [origin["excerpt"] | origin] if origin else []
    return await ctx.page(
        "outcomes/objective.html",
        objective=details,
        outcomes=api.get(f"{path}/ilos"),
        passages=with_passages(api, quotes),
        sessions=api.names(f"{path}/sessions", "title"),
        concepts=asyncio.gather(*(api.find(f"/v1/concepts/{concept}") for concept in tagged)),
        staff=api.staff_names(),
        assessments=api.get(f"{path}/assessments", objective=objective),
    )


@pages.get("/courses/{course:uuid}/mapper", STAFF)
async def show_mapper(course: UUID, ctx: PageContext) -> Response:
    objectives, _ = await _by_week(ctx, course, status="approved")
    unmapped = [objective for objective in objectives if not objective["links"]]
    return await ctx.page(
        "outcomes/mapper.html",
        outcomes=ctx.api.get(f"/v1/courses/{course}/ilos"),
        objectives=Paginator(ctx, size=40).of(unmapped if ctx.param("only") else objectives),
        unmapped=len(unmapped),
        counts=Counter(
            (link["ilo"], link["state"]) for objective in objectives for link in objective["links"]
        ),
        ilos=ctx.api.get(f"/v1/courses/{course}/ilo-mappings"),
        staff=ctx.api.staff_names(),
        policy=ctx.api.get("/v1/mapping-policy"),
    )
