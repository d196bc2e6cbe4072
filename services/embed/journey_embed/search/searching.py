from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from journey_contracts.documents import Place
from journey_embed.search import rankings
from journey_embed.search.fusion import Way, fuse
from journey_runtime.work import Work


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


async def best_passages(work: Work, search: Search, most: int) -> list[Hit]:
    query, vector, courses, ways = search
    found, haystack = {}, await rankings.haystack_of(work, courses)
    if Way.TEXT in ways:
        found[Way.TEXT] = await rankings.by_text(work, query, courses, haystack)
    if Way.CONCEPTS in ways:
        found[Way.CONCEPTS] = await rankings.by_concepts(work, query, courses)
    if vector is not None:
        others = {passage for ranking in found.values() for passage in ranking.scores}
        found[Way.VECTORS] = await rankings.by_vectors(work, vector, courses, haystack, others)
    best = fuse(found)[:most]
    rows = await work.db.fetch(
        "SELECT *, id AS chunk FROM passages WHERE id = ANY($1)", [each.passage for each in best]
    )
    passages = {row["id"]: dict(row) for row in rows}
    return [
        Hit(**passages[each.passage], score=each.score, ranks=each.ranks)
        for each in best
        # It may have been withdrawn since it was ranked.
        if each.passage in passages
    ]
