"""ILOs, objectives, and the mappings between them."""

import asyncio
from collections import Counter
from uuid import UUID

from fastapi import Response

from journey_contracts.courses import MappedFramework
from journey_runtime.http import ADMIN, STAFF
from journey_web.api import Api, Json
from journey_web.listing import Lists
from journey_web.pages.past_terms import page_if_ended
from journey_web.sources import with_passages
from journey_web.visits import Pages, PageVisit, Visit, go_to

pages = Pages()


@pages.get("/ilos", ADMIN)
async def list_school_ilos(visit: Visit) -> Response:
    courses = await visit.api.all("/v1/courses")
    if not courses:
        return await visit.page("outcomes/ilos.html", course=None)
    return go_to(f"/courses/{courses[0]['id']}/ilos")


@pages.get("/courses/{course:uuid}/ilos", STAFF)
async def list_ilos(course: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/courses/{course}"
    return await visit.page(
        "outcomes/ilos.html",
        course=api.get(path),
        courses=api.course_codes(),
        ilos=Lists(visit, size=10).fetched(api.get(f"{path}/ilo-mappings")),
        editions=_editions(api, MappedFramework.LCME),
        staff=api.staff_names(),
    )


@pages.get("/courses/{course:uuid}/ilos/{ilo:uuid}", STAFF)
async def show_ilo(course: UUID, ilo: UUID, visit: Visit) -> Response:
    if ended := await page_if_ended(visit, course, "ilos", ilo):
        return ended
    api, path = visit.api, f"/v1/courses/{course}"
    return await visit.page(
        "outcomes/ilo.html",
        course=api.get(path),
        ilo=api.get(f"{path}/ilos/{ilo}"),
        editions=_editions(api, *MappedFramework),
        staff=api.staff_names(),
    )


async def _editions(api: Api, *frameworks: str) -> dict[str, Json]:
    """By framework, the edition in force, with its entries' titles by code."""
    editions = await asyncio.gather(
        *(api.if_there(api.get(f"/v1/frameworks/{it}")) for it in frameworks)
    )
    return {
        edition["framework"]: edition
        | {"titles": {it["code"]: it["title"] for it in edition["entries"]}}
        for edition in editions
        if edition
    }


async def _by_week(
    visit: PageVisit, course: UUID, **query: object
) -> tuple[list[Json], list[Json]]:
    """The course's objectives, each with its session's week and title, and its sessions."""
    api, path = visit.api, f"/v1/courses/{course}"
    objectives, sessions = await asyncio.gather(
        api.all(f"{path}/objectives", **query), api.all(f"{path}/sessions")
    )
    held = {each["id"]: each for each in sessions}
    for each in objectives:
        session = held.get(each["session"], {})
        each |= {"week": session.get("week"), "session_title": session.get("title")}
        each["links"] = [it for it in each["fulfills"] if it["state"] != "rejected"]
    objectives.sort(key=lambda it: (it["week"] is None, it["week"] or 0, it["session_title"] or ""))
    return objectives, [each for each in sessions if each["status"] == "approved"]


@pages.get("/courses/{course:uuid}/objectives", STAFF)
async def list_objectives(course: UUID, visit: Visit) -> Response:
    objectives, sessions = await _by_week(visit, course, **visit.filters("status", "session"))
    return await visit.page(
        "outcomes/objectives.html",
        outcomes=visit.api.get(f"/v1/courses/{course}/ilos"),
        objectives=Lists(visit).of(objectives),
        sessions=sessions,
    )


@pages.get("/courses/{course:uuid}/objectives/{objective:uuid}", STAFF)
async def show_objective(course: UUID, objective: UUID, visit: Visit) -> Response:
    if ended := await page_if_ended(visit, course, "objectives", objective):
        return ended
    api, path = visit.api, f"/v1/courses/{course}"
    held = await api.get(f"{path}/objectives/{objective}")
    origin = held["origin"]
    tagged = [each["target"] for each in held["concepts"] if not each["removed"]]
    quotes = [origin["excerpt"] | origin] if origin else []
    return await visit.page(
        "outcomes/objective.html",
        objective=held,
        outcomes=api.get(f"{path}/ilos"),
        passages=with_passages(api, quotes),
        sessions=api.names(f"{path}/sessions", "title"),
        concepts=asyncio.gather(*(api.if_there(api.get(f"/v1/concepts/{it}")) for it in tagged)),
        staff=api.staff_names(),
        assessments=api.get(f"{path}/assessments", objective=objective),
    )


@pages.get("/courses/{course:uuid}/mapper", STAFF)
async def show_mapper(course: UUID, visit: Visit) -> Response:
    objectives, _ = await _by_week(visit, course, status="approved")
    unmapped = [each for each in objectives if not each["links"]]
    return await visit.page(
        "outcomes/mapper.html",
        outcomes=visit.api.get(f"/v1/courses/{course}/ilos"),
        objectives=Lists(visit, size=40).of(unmapped if visit.asked("only") else objectives),
        unmapped=len(unmapped),
        counts=Counter((it["ilo"], it["state"]) for each in objectives for it in each["links"]),
        ilos=visit.api.get(f"/v1/courses/{course}/ilo-mappings"),
        staff=visit.api.staff_names(),
        policy=visit.api.get("/v1/mapping-policy"),
    )
