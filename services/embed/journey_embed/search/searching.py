import asyncio
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from journey_contracts.documents import Place
from journey_embed.search import rankings
from journey_embed.search.fusion import Ranking, Way, fuse
from journey_runtime.http import RequestContext


class Hit(Place):
    chunk: UUID
    document: UUID
    document_title: str
    course: UUID
    text: str
    score: float
    """From its ranks. It is 1 for a passage that is first in every ranking."""
    ranks: dict[Way, int]
    """The rankings that found it, each with its place there, counted from 1."""


class Search(NamedTuple):
    query: str
    vector: list[float] | None
    """The query's. Without it, the other rankings answer."""
    courses: rankings.Courses
    ways: Collection[Way]


async def best_passages(ctx: RequestContext, search: Search, most: int) -> list[Hit]:
    # They take about as long as each other, so each has a connection of its own.
    found, by_meaning = await asyncio.gather(_by_wording(ctx, search), _by_meaning(ctx, search))
    async with ctx.work() as work:
        if by_meaning is not None:
            others = {passage for ranking in found.values() for passage in ranking.scores}
            unseen = await rankings.without_vectors(work, others - by_meaning.scores.keys())
            found[Way.VECTORS] = by_meaning._replace(blind_to=unseen)
        best = fuse(found)[:most]
        query = "SELECT *, id AS chunk FROM passages WHERE id = ANY($1)"
        rows = await work.db.fetch(query, [each.passage for each in best])
    passages = {row["id"]: dict(row) for row in rows}
    return [
        Hit(**passages[each.passage], score=each.score, ranks=each.ranks)
        for each in best
        # It may have been withdrawn since it was ranked.
        if each.passage in passages
    ]


async def _by_wording(ctx: RequestContext, search: Search) -> dict[Way, Ranking]:
    query, _, courses, ways = search
    found = {}
    async with ctx.work() as work:
        if Way.TEXT in ways:
            found[Way.TEXT] = await rankings.by_text(work, query, courses)
        if Way.CONCEPTS in ways:
            found[Way.CONCEPTS] = await rankings.by_concepts(work, query, courses)
    return found


async def _by_meaning(ctx: RequestContext, search: Search) -> Ranking | None:
    if search.vector is None:
        return None
    async with ctx.work() as work:
        return await rankings.by_vectors(work, search.vector, search.courses)
