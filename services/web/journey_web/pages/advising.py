"""Looking after students: the cohort, alerts, one student, and interventions."""

import asyncio
from uuid import UUID

from fastapi import Response

from journey_contracts.roles import Role
from journey_runtime.http import MEMBER, MENTOR
from journey_web.listing import Listing, Lists
from journey_web.pages.studying import mastery_parts
from journey_web.visits import Pages, PageVisit, Visit, go_to

pages = Pages()


def home_parts(visit: PageVisit) -> dict[str, object]:
    api = visit.api
    return {
        "alerts": api.if_there(api.all("/v1/alerts", open=True)),
        "students": api.names("/v1/people", role="student"),
        "courses": api.course_codes(),
    }


@pages.get("/cohort", MENTOR)
async def show_cohort(visit: Visit) -> Response:
    api = visit.api
    headcounts, codes = await asyncio.gather(api.get("/v1/headcounts"), api.course_codes())
    taken = {each["course"] for each in headcounts if each["role"] == "student"}
    courses = {key: code for key, code in codes.items() if key in taken}
    asked = visit.asked("course")
    course = asked if asked in courses else next(iter(courses), None)
    # An advisor may not list a course, and has few students in all.
    within = None if visit.caller.role is Role.ADVISOR else course
    students = await api.all("/v1/people", role="student", course=within)
    members = [each for each in students if course is None or course in each["courses"]]
    listed = Lists(visit).of(sorted(members, key=lambda it: it["name"].casefold()))
    path = f"/v1/courses/{course}/cohort"
    return await visit.page(
        "advising/cohort.html",
        course=course,
        courses=courses,
        students=listed,
        standings=api.if_there(api.get(f"{path}/students")) if course else None,
        spreads=api.if_there(api.get(path)) if course else None,
        alerts=api.all("/v1/alerts", open=True, course=within),
    )


async def _of_students(
    visit: PageVisit, path: str, /, **query: object
) -> tuple[Listing, dict[str, str]]:
    """A page of rows, and their students' names. Only a search needs everyone's."""
    lists = Lists(visit)
    names = await visit.api.names("/v1/people", role="student") if lists.search else {}
    listed = await lists.paged(path, lambda it: names.get(it["student"]), **query)
    if listed.rows and not names:
        names = await visit.api.names("/v1/people", id=[it["student"] for it in listed.rows])
    return listed, names


@pages.get("/alerts", MENTOR)
async def list_alerts(visit: Visit) -> Response:
    filters = {"open": visit.asked("open") or True} | visit.filters("course", "student")
    alerts, students = await _of_students(visit, "/v1/alerts", **filters)
    return await visit.page(
        "advising/alerts.html", alerts=alerts, students=students, courses=visit.api.course_codes()
    )


@pages.get("/students/{student:uuid}", MEMBER)
async def show_student(student: UUID, visit: Visit) -> Response:
    if visit.caller.role is Role.STUDENT:
        return go_to("/my/mastery", course=visit.asked("course"))
    api, path, course = visit.api, f"/v1/students/{student}", visit.asked("course")
    who = await api.get(f"/v1/people/{student}")
    is_advisor = visit.caller.role is Role.ADVISOR
    own = [it for it in who["courses"] if is_advisor or visit.caller.may_see(UUID(it))]
    shown = course if course in own else own[0] if len(own) == 1 else None
    cohort = f"/v1/courses/{shown}/cohort"
    running = (held for held in who["enrolments"] if held["course"] == shown and not held["ended"])
    offering = next((enrolment["offering"] for enrolment in running), None)
    of_class = {"student": student, "offering": offering}
    return await visit.page(
        "advising/student.html",
        who=who,
        own=own,
        alerts=api.if_there(api.all("/v1/alerts", student=student, open=True)),
        causes=api.if_there(api.get(f"{path}/root-causes", course=course)),
        interventions=api.if_there(Lists(visit).fetched(api.get(f"{path}/interventions"))),
        spreads=api.if_there(api.get(cohort, **of_class)) if shown else None,
        **mastery_parts(visit, student, course),
    )


@pages.get("/interventions", MENTOR)
async def list_interventions(visit: Visit) -> Response:
    listed, students = await _of_students(visit, "/v1/interventions")
    return await visit.page(
        "advising/interventions.html",
        interventions=listed,
        students=students,
        courses=visit.api.course_codes(),
    )
