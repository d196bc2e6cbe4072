from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_extract.concepts import listing
from journey_extract.concepts.listing import ConceptDetails, CourseConcept
from journey_runtime.http.calls import Call
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF

routes = Routes("concepts")


@routes.get("/v1/courses/{course}/concepts", STAFF)
async def list_concepts(
    course: UUID,
    call: Call,
    window: Paging,
    verified: bool | None = None,
    least_confidence: Annotated[float, Query(ge=0, le=1)] = 0,
) -> Page[CourseConcept]:
    """What the course teaches, by name. `least_confidence=0.7` leaves out what is only named."""
    await call.require_course(course)
    async with call.work() as work:
        found = await listing.concepts_of_course(work, course, verified, least_confidence, window)
    return window.page(found)


@routes.get("/v1/concepts/{concept}", STAFF)
async def get_concept(concept: UUID, call: Call) -> ConceptDetails:
    async with call.work() as work:
        await listing.visible_concept(work, call, concept)
        return await listing.details(work, concept, call.caller.visible_courses)
