"""Looking after students: the cohort, alerts, one student, and interventions."""

import asyncio
from uuid import UUID

from fastapi import Response

from journey_contracts.roles import Role
from journey_runtime.http import MEMBER, MENTOR
from journey_web.page_request import PageContext, redirect
from journey_web.pages.student import mastery_parts
from journey_web.pagination import ListPage, Paginator
from journey_web.routes.pages import Pages

pages = Pages()


def home_parts(ctx: PageContext) -> dict[str, object]:
    api = ctx.api
    return {
        "alerts": api.optional(api.all("/v1/alerts", open=True)),
        "students": api.names("/v1/people", role="student"),
        "courses": api.course_codes(),
    }


@pages.get("/cohort", MENTOR)
async def show_cohort(ctx: PageContext) -> Response:
    api = ctx.api
    headcounts, codes = await asyncio.gather(
        api.get("/v1/headcounts"), api.names("/v1/courses", "code")
    )
    taken = {headcount["course"] for headcount in headcounts if headcount["role"] == "student"}
    courses = {key: code for key, code in codes.items() if key in taken}
    chosen = ctx.param("course")
    course = chosen if chosen in courses else next(iter(courses), None)
    # An advisor may not list a course, and has few students in all.
    within = None if ctx.caller.role is Role.ADVISOR else course
    students = await api.all("/v1/people", role="student", course=within)
    members = [student for student in students if course is None or course in student["courses"]]
    listed = Paginator(ctx).of(sorted(members, key=lambda person: person["name"].casefold()))
    path = f"/v1/courses/{course}/cohort"
    return await ctx.page(
        "advising/cohort.html",
        course=course,
        courses=courses,
        students=listed,
        standings=api.find(f"{path}/students") if course else None,
        spreads=api.find(path) if course else None,
        alerts=api.all("/v1/alerts", open=True, course=within),
    )


async def _of_students(
    ctx: PageContext, path: str, /, **query: object
) -> tuple[ListPage, dict[str, str]]:
    """A page of rows, and their students' names. Only a search needs everyone's."""
    lists = Paginator(ctx)
    names = await ctx.api.names("/v1/people", role="student") if lists.search else {}
    listed = await lists.paged(path, lambda row: names.get(row["student"]), **query)
    if listed.rows and not names:
        ids = [row["student"] for row in listed.rows]
        names = await ctx.api.or_unavailable(ctx.api.names("/v1/people", id=ids))
    return listed, names


@pages.get("/alerts", MENTOR)
async def list_alerts(ctx: PageContext) -> Response:
    filters = {"open": ctx.param("open") or True} | ctx.filters("course", "student")
    alerts, students = await _of_students(ctx, "/v1/alerts", **filters)
    return await ctx.page(
        "advising/alerts.html", alerts=alerts, students=students, courses=ctx.api.course_codes()
    )


@pages.get("/students/{student:uuid}", MEMBER)
async def show_student(student: UUID, ctx: PageContext) -> Response:
    if ctx.caller.role is Role.STUDENT:
        return redirect("/my/mastery", course=ctx.param("course"))
    api = ctx.api
    path = f"/v1/students/{student}"
    course = ctx.param("course")
    who = await api.get(f"/v1/people/{student}")
    is_advisor = ctx.caller.role is Role.ADVISOR
    visible = [key for key in who["courses"] if is_advisor or ctx.caller.may_see(UUID(key))]
    shown = course if course in visible else visible[0] if len(visible) == 1 else None
    cohort = f"/v1/courses/{shown}/cohort"
    running = (
        enrolment
        for enrolment in who["enrolments"]
        if enrolment["course"] == shown and not enrolment["ended"]
    )
    offering = next((enrolment["offering"] for enrolment in running), None)
    of_class = {"student": student, "offering": offering}
    return await ctx.page(
        "advising/student.html",
        who=who,
        own=visible,
        alerts=api.optional(api.all("/v1/alerts", student=student, open=True)),
        causes=api.find(f"{path}/root-causes", course=course),
        interventions=api.optional(Paginator(ctx).whole(f"{path}/interventions")),
        spreads=api.find(cohort, **of_class) if shown else None,
        **mastery_parts(ctx, student, course),
    )


@pages.get("/interventions", MENTOR)
async def list_interventions(ctx: PageContext) -> Response:
    listed, students = await _of_students(ctx, "/v1/interventions")
    return await ctx.page(
        "advising/interventions.html",
        interventions=listed,
        students=students,
        courses=ctx.api.course_codes(),
    )
