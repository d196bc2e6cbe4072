import asyncio
from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Model, Note
from journey_contracts.calls.embed import RANK_PASSAGES, RankingRequest
from journey_embed.costs import report_cost
from journey_embed.deps import Deps
from journey_embed.embedders.embedder import Embedded, Embedder
from journey_embed.search.fusion import DEPTH, Ranking, Way, fuse
from journey_embed.search.hybrid import Hit, Search, best_passages
from journey_embed.search.store import by_vectors_among
from journey_runtime import Hopeless, Unavailable
from journey_runtime.http import STAFF, Context, Routes
from journey_school.courses import visible_courses

routes = Routes("search")

_EMBEDDING_SECONDS = 10


class SearchResults(Model):
    model: str
    """The ranking by vectors covers the passages that this model has embedded so far."""
    items: list[Hit]
    warnings: list[str]
    """Why the search had to do without the ranking by vectors, if it did."""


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
    embedder = ctx.deps.embedder
    ways = set(by or Way)
    vector = None
    tokens = 0
    warnings = []
    if Way.VECTORS in ways:
        try:
            embedded = await _embedded_in_time(embedder, q)
            (vector,) = embedded.per_text
            tokens = embedded.tokens
        except (Unavailable, Hopeless) as failure:
            if ways == {Way.VECTORS}:
                raise
            warnings.append(f"This search had to do without vectors. {failure}")
    if tokens:
        async with ctx.work() as work:
            report_cost(work, tokens)
    hits = await best_passages(ctx, Search(q, vector, courses, ways), limit)
    return SearchResults(model=embedder.model, items=hits, warnings=warnings)


@routes.serve(RANK_PASSAGES)
async def rank_passages(body: RankingRequest, ctx: Context[Deps]) -> list[UUID]:
    embedded = await _embedded_in_time(ctx.deps.embedder, body.query)
    by_graph = Ranking({chunk: -place for place, chunk in enumerate(body.chunks)})
    async with ctx.work() as work:
        report_cost(work, embedded.tokens)
        by_meaning = await by_vectors_among(work, embedded.per_text[0], body.chunks)
    return [result.passage for result in fuse({Way.CONCEPTS: by_graph, Way.VECTORS: by_meaning})]


async def _embedded_in_time(embedder: Embedder, query: str) -> Embedded:
    try:
        return await asyncio.wait_for(embedder.embed_query(query), _EMBEDDING_SECONDS)
    except TimeoutError:
        raise Unavailable(f"{embedder.model} took over {_EMBEDDING_SECONDS} seconds.") from None
