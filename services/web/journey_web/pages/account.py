from fastapi import Response

from journey_contracts.roles import Role
from journey_runtime.http import ANY_PERSON, MEMBER, STAFF
from journey_runtime.http.proxying import target_of
from journey_web.links import page_for
from journey_web.listing import Lists
from journey_web.visits import Pages, Visit, go_to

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
async def show_profile(visit: Visit) -> Response:
    api = visit.api
    return await visit.page(
        "account/profile.html", profile=api.get("/v1/me"), courses=api.all("/v1/courses")
    )


@pages.get("/settings", MEMBER)
async def show_settings(visit: Visit) -> Response:
    return await visit.page(
        "account/settings.html",
        preferences=visit.api.get("/v1/me/notification-preferences"),
        kinds=_KINDS[visit.caller.role].split(),
    )


@pages.get("/settings/keys", MEMBER)
async def show_keys(visit: Visit) -> Response:
    keys = Lists(visit).fetched(visit.api.get("/v1/me/mcp-keys"))
    return await visit.page("account/keys.html", keys=keys, url=visit.session.public_url)


@pages.get("/notifications", MEMBER)
async def list_notifications(visit: Visit) -> Response:
    listed = Lists(visit).searched_by_api("/v1/notifications", **visit.filters("unread"))
    return await visit.page("account/notifications.html", notifications=listed)


@pages.get("/announcements", STAFF)
async def list_announcements(visit: Visit) -> Response:
    return await visit.page(
        "account/announcements.html",
        announcements=Lists(visit).paged("/v1/announcements"),
        courses=visit.api.course_codes(),
    )


@pages.get("/open/{path:path}", ANY_PERSON)
async def open_link(path: str, visit: Visit) -> Response:
    """Mail links to a path of the API."""
    return go_to(page_for(target_of(visit.request).removeprefix("/open")))
