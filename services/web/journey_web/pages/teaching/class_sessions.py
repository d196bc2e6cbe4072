"""A class session's hours, methods, instructors and keywords."""

import asyncio
from uuid import UUID

from fastapi import Response

from journey_contracts.class_sessions import ASSESSMENT_METHODS, INSTRUCTIONAL_METHODS, method_label
from journey_runtime.http import STAFF
from journey_web.page_request import PageContext
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/courses/{course:uuid}/sessions/{session:uuid}/details", STAFF)
async def show_session_details(course: UUID, session: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/courses/{course}"
    details, everyone = await asyncio.gather(
        api.get(f"{path}/sessions/{session}"), api.get("/v1/instructors")
    )
    # Its own come first, and in their order.
    choices = dict.fromkeys(details["instructors"], "A guest who was removed") | {
        person["id"]: person["name"] + (" (guest)" if person["is_guest"] else "")
        for person in everyone
        if person["active"] or person["id"] in details["instructors"]
    }
    return await ctx.page(
        "courses/session.html",
        course=api.get(path),
        sections=api.get(f"{path}/sections"),
        session=details,
        instructors=choices,
        instructional={code: method_label(code) for code in INSTRUCTIONAL_METHODS},
        assessment={code: method_label(code) for code in ASSESSMENT_METHODS},
    )
