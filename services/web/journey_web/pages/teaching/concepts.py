import asyncio
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.concept_map import laid_out, neighbours_of
from journey_web.page_request import PageContext
from journey_web.pages.teaching.courses import choose_course
from journey_web.pagination import Paginator
from journey_web.passages import with_passages
from journey_web.routes.pages import Pages

pages = Pages()

_PASSAGES_SHOWN = 6


@pages.get("/concepts", STAFF)
async def choose_concepts(ctx: PageContext) -> Response:
    return await choose_course(ctx, "Concept map", "concepts")


@pages.get("/courses/{course:uuid}/concepts", STAFF)
async def list_concepts(course: UUID, ctx: PageContext) -> Response:
    path = f"/v1/courses/{course}/concepts"
    return await ctx.page(
        "concepts/list.html",
        course=ctx.api.course(course),
        concepts=Paginator(ctx).paged(path, **ctx.filters("verified")),
    )


@pages.get("/concepts/{concept:uuid}", STAFF)
async def show_concept(concept: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/concepts/{concept}"
    details, structure, metapaths = await asyncio.gather(
        api.get(path), api.get(f"{path}/structure"), api.find(f"{path}/metapaths")
    )
    neighbours = neighbours_of(details, structure, metapaths)
    course = next((passage["course"] for passage in details["passages"]), None)
    return await ctx.page(
        "concepts/concept.html",
        concept=details,
        course=course,
        structure=structure,
        metapaths=metapaths,
        map=laid_out(neighbours),
        neighbours=Paginator(ctx, size=10).of(neighbour._asdict() for neighbour in neighbours),
        passages=with_passages(api, details["passages"][:_PASSAGES_SHOWN]),
        staff=api.staff_names(),
        term=api.find(f"{path}/term"),
        timeline=api.find(f"{path}/timeline"),
    )
