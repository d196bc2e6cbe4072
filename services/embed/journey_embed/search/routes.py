from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Model, Note
from journey_contracts.calls.embed import RANK_PASSAGES, RankingRequest
from journey_embed.costs import report_cost
from journey_embed.deps import Deps
from journey_embed.search.fusion import DEPTH, Ranking, Way, fuse
from journey_embed.search.hybrid import Hit, embedded_in_time, hybrid_search
from journey_embed.search.store import by_vectors_among
from journey_embed.topics.judging import DECIDING, verdict_on
from journey_runtime.http import STAFF, Context, Routes
from journey_school.courses import visible_courses

routes = Routes("search")


class SearchResults(Model):
    model: str
    """The ranking by vectors covers the passages that this model has embedded so far."""
    taught: bool
    """Whether a passage teaches it, confirmed or not. If not, the items are only the nearest."""
    items: list[Hit]
    warnings: list[str]
    """Why passages may have been missed. With any, a `taught` of false is not final."""


@routes.get("/v1/search", STAFF)
async def search_passages(
    q: Note,
    ctx: Context[Deps],
    course: UUID | None = None,
    limit: Annotated[int, Query(ge=1, le=DEPTH)] = 10,
    by: Annotated[list[Way] | None, Query(description="Only these rankings.")] = None,
) -> SearchResults:
    """Passages by meaning, words and the concepts they teach, in a course or all the caller's."""
    courses = await visible_courses(ctx, course)
    hits, warnings = await hybrid_search(ctx, q, courses, set(by or Way), max(limit, DECIDING))
    verdict = await verdict_on(ctx, q, courses, hits)
    return SearchResults(
        model=ctx.deps.embedder.model,
        taught=verdict.is_taught,
        items=hits[:limit],
        warnings=[*warnings, *verdict.warnings],
    )


@routes.serve(RANK_PASSAGES)
async def rank_passages(body: RankingRequest, ctx: Context[Deps]) -> list[UUID]:
    embedded = await embedded_in_time(ctx.deps.embedder, body.query)
    by_graph = Ranking({chunk: -place for place, chunk in enumerate(body.chunks)})
    async with ctx.work() as work:
        report_cost(work, embedded.tokens)
        by_meaning = await by_vectors_among(work, embedded.per_text[0], body.chunks)
    return [result.passage for result in fuse({Way.CONCEPTS: by_graph, Way.VECTORS: by_meaning})]
