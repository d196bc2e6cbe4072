"""Frameworks, how far the school covers them, and reports."""

from fastapi import Response

from journey_contracts.courses import MappedFramework
from journey_runtime import not_found
from journey_runtime.http import ADMIN, STAFF
from journey_web.page_request import PageContext
from journey_web.pages.teaching.coverage import scope_of, scope_parts
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()

_MAPPED = [str(framework) for framework in MappedFramework]


def _framework(ctx: PageContext) -> str:
    framework = ctx.param("framework") or MappedFramework.LCME
    if framework not in _MAPPED:
        raise not_found("framework")
    return str(framework)


@pages.get("/compliance", STAFF)
async def show_compliance(ctx: PageContext) -> Response:
    framework = _framework(ctx)
    colour = ctx.param("colour")
    filters = scope_of(ctx) | ctx.filters("edition")
    view = await ctx.api.find(f"/v1/compliance/{framework}", **filters)
    entries = [
        entry
        for entry in (view["entries"] if view else ())
        if (entry["colour"] == colour if colour else entry["colour"] != "apart")
    ]
    return await ctx.page(
        "compliance/view.html",
        framework=framework,
        frameworks=_MAPPED,
        view=view,
        entries=Paginator(ctx).of(entries),
        **scope_parts(ctx),
    )


@pages.get("/compliance/evidence", STAFF)
async def show_evidence(ctx: PageContext) -> Response:
    framework = _framework(ctx)
    filters = scope_of(ctx) | ctx.filters("code", "edition")
    evidence = await ctx.api.get(f"/v1/compliance/{framework}/evidence", **filters)
    return await ctx.page(
        "compliance/evidence.html",
        framework=framework,
        scope=scope_of(ctx),
        evidence=evidence,
        ilos=Paginator(ctx, size=5).of(evidence["ilos"]),
    )


@pages.get("/compliance/hours", STAFF)
async def show_hours(ctx: PageContext) -> Response:
    view = ctx.api.find("/v1/hours", **scope_of(ctx))
    return await ctx.page("compliance/hours.html", view=view, **scope_parts(ctx))


@pages.get("/reports", STAFF)
async def list_reports(ctx: PageContext) -> Response:
    return await ctx.page(
        "compliance/reports.html",
        reports=Paginator(ctx).paged("/v1/reports"),
        frameworks=_MAPPED,
        **scope_parts(ctx),
    )


@pages.get("/frameworks", ADMIN)
async def list_frameworks(ctx: PageContext) -> Response:
    frameworks = Paginator(ctx).whole("/v1/frameworks")
    return await ctx.page("compliance/frameworks.html", frameworks=frameworks)


@pages.get("/frameworks/{framework}", ADMIN)
async def show_framework(framework: str, ctx: PageContext) -> Response:
    if not framework.isalpha():
        raise not_found("framework")
    path = f"/v1/frameworks/{framework}"
    edition = await ctx.api.get(path)
    return await ctx.page(
        "compliance/framework.html",
        edition=edition,
        entries=Paginator(ctx).of(edition["entries"]),
        titles={entry["code"]: entry["title"] for entry in edition["entries"]},
        is_mapped=framework in _MAPPED,
        stranded=ctx.api.get(f"{path}/stranded") if framework in _MAPPED else [],
    )
