import asyncio
from uuid import UUID

from journey_contracts.base import Name
from journey_contracts.concepts import LinkCheck, VerifiedTeaching
from journey_extract.concepts.keys import term_of
from journey_extract.concepts.store import links_in_course, links_of_chunks
from journey_extract.settings import ExtractSettings
from journey_extract.teaching import store
from journey_extract.teaching.evidence import still_verified, taught_by, what_to_confirm
from journey_extract.teaching.freshness import Freshness
from journey_runtime.http.calls import Call, RouteCall
from journey_runtime.http.problems import Problem
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import services
from journey_terminology.shared import open_vocabulary

routes = Routes("teaching")

_MOST_RELATED = 400


@routes.get("/internal/teaching", services("generation"))
async def get_verified_teaching(course: UUID, concept: Name, call: Call) -> VerifiedTeaching:
    """The concept is given by its id or by any of its names."""
    freshness = await Freshness.catch_up(call, course)
    wanted = await _concept_id(call, course, concept)
    async with call.work() as work:
        links = [] if wanted is None else await links_in_course(work, course, wanted)
        if not links:
            raise Problem(
                404,
                "concept-not-taught",
                f'No document of this course teaches "{concept}". Upload one and confirm its '
                f"link, or choose from GET /v1/courses/{course}/concepts.",
            )
        verified = [link for link in links if link.verified]
        if not verified:
            threshold = call.runtime.settings_as(ExtractSettings).teaches_threshold
            raise Problem(409, "concept-not-verified", what_to_confirm(links, threshold))
        related = await store.verified_neighbours(work, verified[0], _MOST_RELATED)
    freshness.require([*verified, *related])
    return VerifiedTeaching(
        concept=taught_by(verified), related=tuple(taught_by([link]) for link in related)
    )


@routes.post("/internal/teaching/checks", services("generation", "item-bank"))
async def find_unverified_links(body: LinkCheck, call: Call) -> LinkCheck:
    freshness = await Freshness.catch_up(call, body.course)
    async with call.work() as work:
        links = await links_of_chunks(work, {each.chunk for each in body.links})
    links = [link for link in links if link.course == body.course]
    freshness.require(link for link in links if link.verified)
    standing = still_verified(links)
    unverified = [each for each in body.links if (each.concept, each.chunk) not in standing]
    return LinkCheck(course=body.course, links=tuple(unverified))


async def _concept_id(call: RouteCall, course: UUID, id_or_name: str) -> UUID | None:
    try:
        return UUID(id_or_name)
    except ValueError:
        term = await asyncio.to_thread(term_of, id_or_name, call.runtime.use(open_vocabulary))
    async with call.work() as work:
        return await store.concept_named(work, course, id_or_name, term)
