"""For routes about a concept in a service other than extract, which knows who may see it."""

from uuid import UUID

from journey_contracts.terms import ConceptEvidence, ConceptsAsked
from journey_runtime.http.calls import RouteCall
from journey_runtime.http.problems import found
from journey_runtime.runtime import Runtime


async def evidence_of(
    runtime: Runtime, institution: UUID, concepts: tuple[UUID, ...]
) -> list[ConceptEvidence]:
    """Of those that some course still has."""
    path, asked = "/internal/concepts/evidence", ConceptsAsked(concepts=concepts)
    return await runtime.peers.ask(institution, "extract", path, list[ConceptEvidence], body=asked)


async def require_concept(call: RouteCall, concept: UUID) -> ConceptEvidence:
    known = await evidence_of(call.runtime, call.caller.institution, (concept,))
    seen = (each for each in known if any(map(call.caller.may_see, each.courses)))
    return found(next(seen, None), "concept")
