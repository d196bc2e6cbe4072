from fastapi import Response

from journey_contracts.roles import Role
from journey_runtime.http import ANY_PERSON, MEMBER, STAFF
from journey_runtime.http.proxying import target_of
from journey_web.links import page_for
from journey_web.page_request import PageContext, redirect
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()

_STAFF_KINDS = """
    action_needed review_needed question_rejected generation_complete batch_complete coverage_gap
    key_changed announcement
"""
# The API keeps a choice for every kind. An admin can get all but a student's.
_KINDS = {
    Role.FACULTY: _STAFF_KINDS,
    Role.ADMIN: f"{_STAFF_KINDS} at_risk data_lint quality_regression failed_sync budget",
    Role.ADVISOR: "at_risk announcement",
    Role.STUDENT: "exam_available results_released study_support announcement",
}


@pages.get("/profile", MEMBER)
async def show_profile(ctx: PageContext) -> Response:
    api = ctx.api
    return await ctx.page(
        "account/profile.html", profile=api.get("/v1/me"), courses=api.courses(ctx.caller.courses)
    )


@pages.get("/settings", MEMBER)
async def show_settings(ctx: PageContext) -> Response:
    return await ctx.page(
        "account/settings.html",
        preferences=ctx.api.get("/v1/me/notification-preferences"),
        kinds=_KINDS[ctx.caller.role].split(),
    )


@pages.get("/settings/keys", MEMBER)
async def show_keys(ctx: PageContext) -> Response:
    keys = Paginator(ctx).whole("/v1/me/mcp-keys")
    return await ctx.page("account/keys.html", keys=keys, url=ctx.session.public_url)


@pages.get("/notifications", MEMBER)
async def list_notifications(ctx: PageContext) -> Response:
    listed = Paginator(ctx).searched_by_api("/v1/notifications", **ctx.filters("unread"))
    return await ctx.page("account/notifications.html", notifications=listed)


@pages.get("/announcements", STAFF)
async def list_announcements(ctx: PageContext) -> Response:
    return await ctx.page(
        "account/announcements.html",
        announcements=Paginator(ctx).paged("/v1/announcements"),
        # Without the menu, one that is meant for a course could go to the whole school.
        courses=ctx.api.names("/v1/courses", "code"),
    )


@pages.get("/open/{path:path}", ANY_PERSON)
async def open_link(path: str, ctx: PageContext) -> Response:
    """Mail links to a path of the API."""
    return redirect(page_for(target_of(ctx.request).removeprefix("/open")))
