"""The school's people, each course's students, and the log of what they have done."""

from uuid import UUID

from fastapi import Response

from journey_runtime import found
from journey_runtime.http import ADMIN, ANY_ADMIN, STAFF
from journey_web.page_request import PageContext
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/people", ADMIN)
async def list_people(ctx: PageContext) -> Response:
    filters = ctx.filters("role", "course", "access")
    return await ctx.page(
        "school/people.html",
        people=Paginator(ctx).searched_by_api("/v1/people", **filters),
        courses=ctx.api.course_codes(),
        invitations=ctx.api.get("/v1/invitations"),
    )


@pages.get("/guests", ADMIN)
async def list_guests(ctx: PageContext) -> Response:
    guests = (person for person in await ctx.api.get("/v1/instructors") if person["is_guest"])
    return await ctx.page("school/guests.html", guests=Paginator(ctx).of(guests))


@pages.get("/people/{who:uuid}", ADMIN)
async def show_person(who: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    person = await api.get(f"/v1/people/{who}")
    advisors: dict[str, str] = {}
    if person["role"] == "student":
        advisors = await api.names("/v1/people", role="advisor")
    if others := [key for key in person["advisors"] if key not in advisors]:
        advisors |= await api.names("/v1/people", id=others)
    return await ctx.page(
        "school/person.html",
        who=person,
        courses=api.course_codes(),
        advisors=advisors,
        terms=api.unless_down(api.get("/v1/terms"), None),
    )


@pages.get("/courses/{course:uuid}/students", STAFF)
async def list_students(course: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/courses/{course}"
    terms = await api.get(f"{path}/terms")
    offerings = terms["offerings"]
    chosen = ctx.param("offering") or terms["offering"]
    shown = found({offering["id"]: offering for offering in offerings}.get(chosen), "term")
    return await ctx.page(
        "courses/students.html",
        course=api.course(course),
        roster_of=shown,
        is_current=chosen == terms["offering"],
        rosters=offerings,
        students=Paginator(ctx).searched_by_api("/v1/people", course=course, offering=chosen),
        spreads=api.find(f"{path}/cohort", offering=chosen),
        alerts=api.optional(api.all("/v1/alerts", course=course, open=True)),
    )


@pages.get("/audit", ANY_ADMIN)
async def list_audit_entries(ctx: PageContext) -> Response:
    filters = ctx.filters("course", "target", "actor", "first_day", "last_day")
    return await ctx.page(
        "school/audit.html",
        entries=Paginator(ctx).searched_by_api("/v1/audit", **filters),
        filters=filters | ctx.filters("q"),
    )
