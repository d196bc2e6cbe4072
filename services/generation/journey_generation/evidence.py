"""Asking extract what is verified. The graph lags, so it is never asked."""

from uuid import UUID

from journey_contracts.concepts import LinkCheck, VerifiedTeaching
from journey_runtime.runtime import Runtime


async def verified_teaching(
    runtime: Runtime, institution: UUID, course: UUID, concept: UUID | str
) -> VerifiedTeaching:
    """Raises extract's own Problem, which says what to confirm."""
    query = {"course": str(course), "concept": str(concept)}
    return await runtime.peers.ask(
        institution, "extract", "/internal/teaching", VerifiedTeaching, query=query
    )


async def still_holds(
    runtime: Runtime, institution: UUID, course: UUID, gathered: VerifiedTeaching
) -> bool:
    links = [link for each in (gathered.concept, *gathered.related) for link in each.links]
    check = LinkCheck(course=course, links=tuple(links))
    path = "/internal/teaching/checks"
    return not (await runtime.peers.ask(institution, "extract", path, LinkCheck, body=check)).links
