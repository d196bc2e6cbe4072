import asyncio
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.concept_map import laid_out, neighbours_of
from journey_web.listing import Lists
from journey_web.sources import with_passages
from journey_web.visits import Pages, Visit, go_to

pages = Pages()

_PASSAGES_SHOWN = 6


@pages.get("/concepts", STAFF)
async def choose_concepts(visit: Visit) -> Response:
    courses = await visit.api.all("/v1/courses")
    if len(courses) == 1:
        return go_to(f"/courses/{courses[0]['id']}/concepts")
    listed = Lists(visit).of(courses)
    return await visit.page(
        "courses/choose.html", courses=listed, goal="Concept map", to="concepts"
    )


@pages.get("/courses/{course:uuid}/concepts", STAFF)
async def list_concepts(course: UUID, visit: Visit) -> Response:
    path = f"/v1/courses/{course}"
    return await visit.page(
        "concepts/list.html",
        course=visit.api.get(path),
        concepts=Lists(visit).paged(f"{path}/concepts", **visit.filters("verified")),
    )


@pages.get("/concepts/{concept:uuid}", STAFF)
async def show_concept(concept: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/concepts/{concept}"
    held, structure, metapaths = await asyncio.gather(
        api.get(path), api.get(f"{path}/structure"), api.if_there(api.get(f"{path}/metapaths"))
    )
    neighbours = neighbours_of(held, structure, metapaths)
    course = next((each["course"] for each in held["passages"]), None)
    return await visit.page(
        "concepts/concept.html",
        concept=held,
        course=course,
        structure=structure,
        metapaths=metapaths,
        map=laid_out(neighbours),
        neighbours=Lists(visit, size=10).of(each._asdict() for each in neighbours),
        passages=with_passages(api, held["passages"][:_PASSAGES_SHOWN]),
        staff=api.staff_names(),
        term=api.if_there(api.get(f"{path}/term")),
        timeline=api.if_there(api.get(f"{path}/timeline")),
    )
