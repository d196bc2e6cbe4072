"""Asking extract what is verified. The graph lags, so it is never asked."""

from uuid import UUID

from journey_contracts.concepts import VerifiedTeaching
from journey_runtime.runtime import Runtime


async def verified_teaching(
    runtime: Runtime, institution: UUID, course: UUID, concept: UUID | str
) -> VerifiedTeaching:
    """Raises extract's own Problem, which says what to confirm."""
    query = {"course": str(course), "concept": str(concept)}
    return await runtime.peers.ask(
        institution, "extract", "/internal/teaching", VerifiedTeaching, query=query
    )


def still_holds(gathered: VerifiedTeaching, now: VerifiedTeaching) -> bool:
    return _links(gathered) <= _links(now)


def _links(teaching: VerifiedTeaching) -> set[tuple[UUID, UUID]]:
    return {
        (concept.id, passage.chunk)
        for concept in (teaching.concept, *teaching.related)
        for passage in concept.passages
    }
