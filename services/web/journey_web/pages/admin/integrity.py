"""Whether the school's data is whole, and the models that work on it."""

from fastapi import Response

from journey_runtime.http import ADMIN, ANY_ADMIN
from journey_web.page_request import PageContext
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/integrity", ADMIN)
async def list_findings(ctx: PageContext) -> Response:
    return await ctx.page(
        "integrity/findings.html",
        findings=Paginator(ctx).searched_by_api("/v1/findings", **ctx.filters("rule", "course")),
        scans=ctx.api.first("/v1/scans", 5),
        courses=ctx.api.course_codes(),
    )


@pages.get("/integrity/sync", ADMIN)
async def show_sync(ctx: PageContext) -> Response:
    owners = Paginator(ctx).whole("/v1/graph/sync")
    return await ctx.page("integrity/sync.html", owners=owners)


@pages.get("/integrity/dead-letters", ANY_ADMIN)
async def list_dead_letters(ctx: PageContext) -> Response:
    letters = Paginator(ctx).whole("/v1/dead-letters")
    return await ctx.page("integrity/dead-letters.html", letters=letters)


@pages.get("/integrity/models", ADMIN)
async def show_models(ctx: PageContext) -> Response:
    api = ctx.api
    paths = {
        "fit": "mastery-model",
        "warning": "early-warning",
        "hetionet": "hetionet",
        "golden": "golden-set",
        "groundings": "groundings",
    }
    return await ctx.page(
        "integrity/models.html",
        generated=api.optional(api.first("/v1/items", 100, status="approved", imported=False)),
        **{name: api.find(f"/v1/{path}") for name, path in paths.items()},
    )
