"""For routes about a concept in a service other than extract, which knows who may see it."""

from uuid import UUID

from journey_contracts.standard_terms import ConceptEvidence, ConceptsRequest
from journey_runtime import Runtime, found
from journey_runtime.http import RequestContext


async def evidence_of(
    runtime: Runtime, institution: UUID, concepts: tuple[UUID, ...]
) -> list[ConceptEvidence]:
    """Of those that some course still has."""
    path, asked = "/internal/concepts/evidence", ConceptsRequest(concepts=concepts)
    return await runtime.client.ask(institution, "extract", path, list[ConceptEvidence], body=asked)


async def require_concept(ctx: RequestContext, concept: UUID) -> ConceptEvidence:
    known = await evidence_of(ctx.runtime, ctx.caller.institution, (concept,))
    seen = (each for each in known if any(map(ctx.caller.may_see, each.courses)))
    return found(next(seen, None), "concept")
