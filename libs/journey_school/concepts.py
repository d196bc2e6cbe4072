"""Who may see a concept, for a service that has ConceptTeachingChanged among its read models."""

from uuid import UUID

from journey_contracts.concepts import ConceptTeachingChanged
from journey_runtime import not_found
from journey_runtime.http import RequestContext
from journey_runtime.read_models import latest


async def require_concept(ctx: RequestContext, concept: UUID) -> ConceptTeachingChanged:
    """One of the caller's courses must have it. That may wait for Kafka, so hold no work."""
    # A refusal needs the latest state. A concept that is known still shows while Kafka is down.
    for required in (False, True):
        await ctx.catch_up(ConceptTeachingChanged, required=required)
        async with ctx.work() as work:
            teaching = await latest(work, ConceptTeachingChanged, concept)
        if teaching and any(map(ctx.caller.may_see, teaching.courses)):
            return teaching
    raise not_found("concept")
