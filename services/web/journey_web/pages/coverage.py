from collections import Counter
from collections.abc import Awaitable
from uuid import UUID

from fastapi import Response

from journey_runtime import Problem
from journey_runtime.http import STAFF
from journey_web.api import Json
from journey_web.listing import Lists
from journey_web.visits import Pages, PageVisit, Visit, go_to

pages = Pages()

# What any teacher may ask for at once, and what a course director is offered.
_SMALL_BATCH, _LARGE_BATCH = 5, 20


def scope_of(visit: PageVisit) -> Json:
    return visit.filters("course", "unit", "school_year", "term")


def scope_parts(visit: PageVisit) -> dict[str, Json | Awaitable[object]]:
    """What the form that chooses a scope needs."""
    api = visit.api
    return {
        "scope": scope_of(visit),
        "courses": api.course_codes(),
        "units": api.get("/v1/units"),
        "terms": api.get("/v1/terms"),
        "school_years": _school_years(visit),
        "shown": api.if_there(api.get("/v1/coverage/scope", **scope_of(visit))),
    }


async def _school_years(visit: PageVisit) -> dict[str, str]:
    """Those in which some course is taught, oldest first."""
    whole = await visit.api.if_there(visit.api.get("/v1/coverage/scope"))
    return {year: year for year in whole["school_years"]} if whole else {}


@pages.get("/coverage", STAFF)
async def show_heatmap(visit: Visit) -> Response:
    api, scope = visit.api, scope_of(visit)
    heatmap = await api.get("/v1/coverage/heatmap", **scope)
    return await visit.page(
        "coverage/heatmap.html",
        heatmap=heatmap,
        cells={(each["system"], each["discipline"]): each for each in heatmap["cells"]},
        trend=api.if_there(_trend(visit, heatmap)),
        **scope_parts(visit),
    )


async def _trend(visit: PageVisit, heatmap: Json) -> list[Json]:
    """None is kept for a block, or for a teacher's several courses together."""
    scope, courses = scope_of(visit), heatmap["scope"]["courses"]
    if len(courses) == 1:
        scope = visit.filters("school_year", "term") | {"course": courses[0]["id"]}
    try:
        return list(await visit.api.get("/v1/coverage/trend", **scope))
    except Problem as problem:
        if problem.status != 422:
            raise
        return []


@pages.get("/coverage/fill", STAFF)
async def fill_gap(visit: Visit) -> Response:
    """Opens the workbench on a cell's untested concepts, in the course that teaches the most."""
    asked = scope_of(visit) | visit.filters("system", "discipline")
    concepts = await visit.api.first(
        "/v1/coverage/concepts", 200, **asked, tested=False, as_now=True
    )
    courses = Counter(it for each in concepts for it in each["courses"])
    own = [it for it, _ in courses.most_common() if visit.caller.may_see(UUID(it))]
    if not own:
        return go_to("/coverage/concepts", **asked)
    most = _LARGE_BATCH if visit.caller.manages(UUID(own[0])) else _SMALL_BATCH
    names = [each["name"] for each in concepts if own[0] in each["courses"]][:most]
    cell = visit.filters("system", "discipline")
    mode = "bulk" if len(names) > 1 else "generate"
    return go_to(f"/courses/{own[0]}/workbench", mode=mode, concept=names, **cell)


@pages.get("/coverage/gaps", STAFF)
async def list_gaps(visit: Visit) -> Response:
    heatmap = await visit.api.get("/v1/coverage/heatmap", **scope_of(visit))
    systems, disciplines = heatmap["systems"], heatmap["disciplines"]
    gaps = [
        each | {"name": f"{systems[each['system']]} · {disciplines[each['discipline']]}"}
        for each in await visit.api.get("/v1/coverage/gaps", **scope_of(visit))
    ]
    return await visit.page("coverage/gaps.html", gaps=Lists(visit).of(gaps), **scope_parts(visit))


@pages.get("/coverage/concepts", STAFF)
async def list_covered_concepts(visit: Visit) -> Response:
    asked = scope_of(visit) | visit.filters("system", "discipline", "topic", "tested")
    concepts = Lists(visit).paged("/v1/coverage/concepts", **asked)
    return await visit.page("coverage/concepts.html", concepts=concepts, **scope_parts(visit))


@pages.get("/coverage/topics", STAFF)
async def list_topics(visit: Visit) -> Response:
    asked = scope_of(visit) | visit.filters("system", "untaught")
    topics = Lists(visit).fetched(visit.api.get("/v1/coverage/topics", **asked))
    return await visit.page("coverage/topics.html", topics=topics, **scope_parts(visit))


@pages.get("/coverage/sequence", STAFF)
async def list_sequence_faults(visit: Visit) -> Response:
    """A whole school can take a second, so it opens on one course, with "All" to be chosen."""
    if "course" not in visit.request.query_params and not visit.asked("unit"):
        for course in await visit.api.first("/v1/courses", 1):
            return go_to("/coverage/sequence", **scope_of(visit), course=course["id"])
    faults = Lists(visit).paged("/v1/coverage/sequence", **scope_of(visit))
    return await visit.page("coverage/sequence.html", faults=faults, **scope_parts(visit))
