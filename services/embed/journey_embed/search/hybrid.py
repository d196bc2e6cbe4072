"""Hybrid search: runs the rankings side by side, and fuses them."""

import asyncio
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from journey_contracts.documents import Place
from journey_embed.costs import report_cost
from journey_embed.deps import Deps
from journey_embed.embedders.embedder import Embedded, Embedder
from journey_embed.search import store
from journey_embed.search.fusion import Ranking, Way, fuse
from journey_runtime import Hopeless, ServiceContext, Unavailable

_EMBEDDING_SECONDS = 10


class StoredPassage(Place):
    chunk: UUID
    document: UUID
    document_title: str
    course: UUID
    text: str


class Hit(StoredPassage):
    score: float
    """From its ranks. It is 1 for a passage that is first in every ranking."""
    ranks: dict[Way, int]
    """The rankings that found it, each with its place there, counted from 1."""


class Search(NamedTuple):
    query: str
    vector: list[float] | None
    """The query's. Without it, the other rankings answer."""
    courses: store.Courses
    ways: Collection[Way]


async def hybrid_search(
    ctx: ServiceContext[Deps], query: str, courses: store.Courses, ways: set[Way], most: int
) -> tuple[list[Hit], list[str]]:
    """The best passages, and a warning if they had to be ranked without vectors."""
    vector = None
    tokens = 0
    warnings = []
    if Way.VECTORS in ways:
        try:
            embedded = await embedded_in_time(ctx.deps.embedder, query)
            (vector,) = embedded.per_text
            tokens = embedded.tokens
        except (Unavailable, Hopeless) as failure:
            if ways == {Way.VECTORS}:
                raise
            warnings.append(f"This search had to do without vectors. {failure}")
    if tokens:
        async with ctx.work() as work:
            report_cost(work, tokens)
    return await _best_passages(ctx, Search(query, vector, courses, ways), most), warnings


async def embedded_in_time(embedder: Embedder, query: str) -> Embedded:
    try:
        return await asyncio.wait_for(embedder.embed_query(query), _EMBEDDING_SECONDS)
    except TimeoutError:
        raise Unavailable(f"{embedder.model} took over {_EMBEDDING_SECONDS} seconds.") from None


async def _best_passages(ctx: ServiceContext[Deps], search: Search, most: int) -> list[Hit]:
    # They take about as long as each other, so each has a connection of its own.
    rankings, by_meaning = await asyncio.gather(_by_wording(ctx, search), _by_meaning(ctx, search))
    async with ctx.work() as work:
        if by_meaning is not None:
            others = {passage for ranking in rankings.values() for passage in ranking.scores}
            unseen = await store.without_vectors(work, others - by_meaning.scores.keys())
            rankings[Way.VECTORS] = by_meaning._replace(blind_to=unseen)
        best = fuse(rankings)[:most]
        passages = await store.passages_by_id(work, [result.passage for result in best])
    return [
        Hit(**passages[result.passage], score=result.score, ranks=result.ranks)
        for result in best
        # It may have been withdrawn since it was ranked.
        if result.passage in passages
    ]


async def _by_wording(ctx: ServiceContext[Deps], search: Search) -> dict[Way, Ranking]:
    rankings = {}
    async with ctx.work() as work:
        if Way.TEXT in search.ways:
            rankings[Way.TEXT] = await store.by_text(work, search.query, search.courses)
        if Way.CONCEPTS in search.ways:
            rankings[Way.CONCEPTS] = await store.by_concepts(work, search.query, search.courses)
    return rankings


async def _by_meaning(ctx: ServiceContext[Deps], search: Search) -> Ranking | None:
    if search.vector is None:
        return None
    async with ctx.work() as work:
        return await store.by_vectors(work, search.vector, search.courses)
