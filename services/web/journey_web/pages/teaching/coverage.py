from collections import Counter
from collections.abc import Awaitable
from functools import partial
from uuid import UUID

from fastapi import Response

from journey_runtime import Problem
from journey_runtime.http import STAFF
from journey_web.api import Json
from journey_web.page_request import PageContext, redirect
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()

# What any teacher may ask for at once, and what a course director is offered.
_SMALL_BATCH = 5
_LARGE_BATCH = 20


def scope_of(ctx: PageContext) -> Json:
    return ctx.filters("course", "unit", "school_year", "term")


def scope_parts(ctx: PageContext) -> dict[str, Json | Awaitable[object]]:
    """What the form that chooses a scope needs."""
    api = ctx.api
    return {
        "scope": scope_of(ctx),
        "courses": api.course_codes(),
        "units": api.unless_down(api.get("/v1/units"), []),
        "terms": api.unless_down(api.get("/v1/terms"), []),
        "school_years": _school_years(ctx),
        "shown": api.find("/v1/coverage/scope", **scope_of(ctx)),
    }


async def _school_years(ctx: PageContext) -> dict[str, str]:
    """Those in which some course is taught, oldest first."""
    school = await ctx.api.find("/v1/coverage/scope")
    return {year: year for year in school["school_years"]} if school else {}


@pages.get("/coverage", STAFF)
async def show_heatmap(ctx: PageContext) -> Response:
    scope = scope_of(ctx)
    heatmap = await ctx.api.get("/v1/coverage/heatmap", **scope)
    return await ctx.page(
        "coverage/heatmap.html",
        heatmap=heatmap,
        cells={(cell["system"], cell["discipline"]): cell for cell in heatmap["cells"]},
        trend=ctx.api.optional(_trend(ctx, heatmap)),
        **scope_parts(ctx),
    )


async def _trend(ctx: PageContext, heatmap: Json) -> list[Json]:
    """None is kept for a block, or for a teacher's several courses together."""
    scope = scope_of(ctx)
    courses = heatmap["scope"]["courses"]
    if len(courses) == 1:
        scope = ctx.filters("school_year", "term") | {"course": courses[0]["id"]}
    try:
        return list(await ctx.api.get("/v1/coverage/trend", **scope))
    except Problem as problem:
        if problem.status != 422:
            raise
        return []


@pages.get("/coverage/fill", STAFF)
async def fill_gap(ctx: PageContext) -> Response:
    """Opens the workbench on a cell's untested concepts, in the course that teaches the most."""
    filters = scope_of(ctx) | ctx.filters("system", "discipline")
    concepts = await ctx.api.first(
        "/v1/coverage/concepts", 200, **filters, tested=False, as_now=True
    )
    courses = Counter(course for concept in concepts for course in concept["courses"])
    visible = [course for course, _ in courses.most_common() if ctx.caller.may_see(UUID(course))]
    if not visible:
        return redirect("/coverage/concepts", **filters)
    most = _most_at_once(ctx, visible[0])
    names = [concept["name"] for concept in concepts if visible[0] in concept["courses"]][:most]
    cell = ctx.filters("system", "discipline")
    mode = "bulk" if len(names) > 1 else "generate"
    return redirect(f"/courses/{visible[0]}/workbench", mode=mode, concept=names, **cell)


def _most_at_once(ctx: PageContext, course: str) -> int:
    return _LARGE_BATCH if ctx.caller.manages(UUID(course)) else _SMALL_BATCH


@pages.get("/coverage/teaching", STAFF)
async def find_teaching(ctx: PageContext) -> Response:
    topic = (ctx.param("q") or "").strip()
    teaching = ctx.api.get("/v1/coverage/teaching", q=topic, **scope_of(ctx)) if topic else None
    return await ctx.page(
        "coverage/teaching.html", topic=topic, teaching=teaching, **scope_parts(ctx)
    )


@pages.get("/coverage/untested", STAFF)
async def list_untested(ctx: PageContext) -> Response:
    return await ctx.page(
        "coverage/untested.html",
        lectures=Paginator(ctx, size=10).paged("/v1/coverage/untested", **scope_of(ctx)),
        most_at_once=partial(_most_at_once, ctx),
        **scope_parts(ctx),
    )


@pages.get("/coverage/gaps", STAFF)
async def list_gaps(ctx: PageContext) -> Response:
    heatmap = await ctx.api.get("/v1/coverage/heatmap", **scope_of(ctx))
    systems = heatmap["systems"]
    disciplines = heatmap["disciplines"]
    gaps = [
        gap
        | {
            "name": f"{systems[gap['system']]} · {disciplines[gap['discipline']]}",
            "mark": heatmap["legend"][gap["shade"]]["mark"],
        }
        for gap in await ctx.api.get("/v1/coverage/gaps", **scope_of(ctx))
    ]
    return await ctx.page("coverage/gaps.html", gaps=Paginator(ctx).of(gaps), **scope_parts(ctx))


@pages.get("/coverage/concepts", STAFF)
async def list_covered_concepts(ctx: PageContext) -> Response:
    filters = scope_of(ctx) | ctx.filters("system", "discipline", "topic", "tested")
    concepts = Paginator(ctx).paged("/v1/coverage/concepts", **filters)
    return await ctx.page("coverage/concepts.html", concepts=concepts, **scope_parts(ctx))


@pages.get("/coverage/topics", STAFF)
async def list_topics(ctx: PageContext) -> Response:
    filters = scope_of(ctx) | ctx.filters("system", "untaught")
    topics = Paginator(ctx).whole("/v1/coverage/topics", **filters)
    return await ctx.page("coverage/topics.html", topics=topics, **scope_parts(ctx))


@pages.get("/coverage/sequence", STAFF)
async def list_sequence_faults(ctx: PageContext) -> Response:
    """A whole school can take a second, so it opens on one course, with "All" to be chosen."""
    if "course" not in ctx.request.query_params and not ctx.param("unit"):
        for course in await ctx.api.unless_down(ctx.api.first("/v1/courses", 1), []):
            return redirect("/coverage/sequence", **scope_of(ctx), course=course["id"])
    faults = Paginator(ctx).paged("/v1/coverage/sequence", **scope_of(ctx))
    return await ctx.page("coverage/sequence.html", faults=faults, **scope_parts(ctx))
