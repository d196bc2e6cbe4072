"""A super admin's pages."""

from fastapi import Response

from journey_runtime.http import SUPER_ADMIN
from journey_web.listing import Lists
from journey_web.visits import Pages, Visit

pages = Pages()


@pages.get("/waitlist", SUPER_ADMIN)
async def list_applications(visit: Visit) -> Response:
    applications = Lists(visit).paged("/v1/waitlist", **visit.filters("status"))
    return await visit.page("platform/waitlist.html", applications=applications)


@pages.get("/institutions", SUPER_ADMIN)
async def list_institutions(visit: Visit) -> Response:
    return await visit.page(
        "platform/institutions.html",
        institutions=Lists(visit).paged("/v1/institutions"),
        admins=Lists(visit, "admins-").fetched(visit.api.get("/v1/super-admins")),
    )


@pages.get("/health", SUPER_ADMIN)
async def show_health(visit: Visit) -> Response:
    api = visit.api
    return await visit.page(
        "platform/health.html",
        services=Lists(visit).fetched(api.get("/v1/health")),
        hetionet=api.if_there(api.get("/v1/hetionet")),
    )
