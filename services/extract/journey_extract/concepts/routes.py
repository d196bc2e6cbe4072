from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_extract.concepts import listing_store
from journey_extract.concepts.schemas import ConceptDetails, CourseConcept
from journey_runtime.http import STAFF, Context, Page, Paging, Routes
from journey_school.courses import require_course

routes = Routes("concepts")


@routes.get("/v1/courses/{course}/concepts", STAFF)
async def list_concepts(
    course: UUID,
    ctx: Context,
    window: Paging,
    verified: bool | None = None,
    least_confidence: Annotated[float, Query(ge=0, le=1)] = 0,
) -> Page[CourseConcept]:
    """What the course teaches, by name. `least_confidence=0.7` leaves out what is only named."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        found = await listing_store.concepts_of_course(
            work, course, verified, least_confidence, window
        )
    return window.page(found)


@routes.get("/v1/concepts/{concept}", STAFF)
async def get_concept(concept: UUID, ctx: Context) -> ConceptDetails:
    async with ctx.work() as work:
        await listing_store.visible_concept(work, ctx, concept)
        return await listing_store.details(work, concept, ctx.caller.visible_courses)
