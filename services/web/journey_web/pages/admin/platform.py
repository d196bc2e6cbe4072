"""A super admin's pages."""

from fastapi import Response

from journey_runtime.http import SUPER_ADMIN
from journey_web.page_request import PageContext
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/waitlist", SUPER_ADMIN)
async def list_applications(ctx: PageContext) -> Response:
    applications = Paginator(ctx).paged("/v1/waitlist", **ctx.filters("status"))
    return await ctx.page("platform/waitlist.html", applications=applications)


@pages.get("/institutions", SUPER_ADMIN)
async def list_institutions(ctx: PageContext) -> Response:
    return await ctx.page(
        "platform/institutions.html",
        institutions=Paginator(ctx).paged("/v1/institutions"),
        admins=Paginator(ctx, "admins-").whole("/v1/super-admins"),
    )


@pages.get("/health", SUPER_ADMIN)
async def show_health(ctx: PageContext) -> Response:
    return await ctx.page(
        "platform/health.html",
        services=Paginator(ctx).whole("/v1/health"),
        hetionet=ctx.api.find("/v1/hetionet"),
    )
