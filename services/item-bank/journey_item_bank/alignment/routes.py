from uuid import UUID

from journey_contracts.courses import NamedConcept
from journey_item_bank.alignment.choices import offered_concepts
from journey_runtime.http import STAFF, Context, Page, Paging, Routes
from journey_school.courses import require_course
from journey_school.outlines import outline_of

routes = Routes("items")


@routes.get("/v1/courses/{course}/item-concepts", STAFF)
async def list_item_concepts(course: UUID, ctx: Context, window: Paging) -> Page[NamedConcept]:
    """What a question may be given, by name: the confirmed concepts, and those already tested."""
    await require_course(ctx, course)
    offered = await offered_concepts(ctx, await outline_of(ctx, course))
    concepts = [NamedConcept(id=concept, name=target.name) for concept, target in offered.items()]
    concepts.sort(key=lambda concept: (concept.name.casefold(), concept.id))
    return window.page_of(concepts)
