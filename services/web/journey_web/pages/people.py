"""The school's people, each course's students, and the log of what they have done."""

import asyncio
from uuid import UUID

from fastapi import Response

from journey_runtime import found
from journey_runtime.http import ADMIN, ANY_ADMIN, STAFF
from journey_web.listing import Lists
from journey_web.visits import Pages, Visit

pages = Pages()


@pages.get("/people", ADMIN)
async def list_people(visit: Visit) -> Response:
    filters = visit.filters("role", "course", "access")
    return await visit.page(
        "school/people.html",
        people=Lists(visit).searched_by_api("/v1/people", **filters),
        courses=visit.api.course_codes(),
        invitations=visit.api.get("/v1/invitations"),
    )


@pages.get("/people/{who:uuid}", ADMIN)
async def show_person(who: UUID, visit: Visit) -> Response:
    api = visit.api
    person = await api.get(f"/v1/people/{who}")
    advisors: dict[str, str] = {}
    if person["role"] == "student":
        advisors = await api.names("/v1/people", role="advisor")
    if others := [key for key in person["advisors"] if key not in advisors]:
        advisors |= await api.names("/v1/people", id=others)
    return await visit.page(
        "school/person.html",
        who=person,
        courses=api.course_codes(),
        advisors=advisors,
        terms=api.get("/v1/terms"),
    )


@pages.get("/courses/{course:uuid}/students", STAFF)
async def list_students(course: UUID, visit: Visit) -> Response:
    api = visit.api
    path = f"/v1/courses/{course}"
    details, offerings = await asyncio.gather(api.get(path), api.get(f"{path}/offerings"))
    asked = visit.asked("offering") or details["offering"]
    shown = found({offering["id"]: offering for offering in offerings}.get(asked), "term")
    return await visit.page(
        "courses/students.html",
        course=details,
        roster_of=shown,
        rosters=offerings,
        terms=api.get("/v1/terms"),
        students=Lists(visit).searched_by_api("/v1/people", course=course, offering=asked),
        spreads=api.if_there(api.get(f"{path}/cohort", offering=asked)),
        alerts=api.if_there(api.all("/v1/alerts", course=course, open=True)),
    )


@pages.get("/audit", ANY_ADMIN)
async def list_audit_entries(visit: Visit) -> Response:
    filters = visit.filters("course", "target", "actor", "first_day", "last_day")
    return await visit.page(
        "school/audit.html",
        entries=Lists(visit).searched_by_api("/v1/audit", **filters),
        filters=filters | visit.filters("q"),
    )
