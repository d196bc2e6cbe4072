"""Reciprocal rank fusion, which needs no common scale for cosines, BM25 and confidences."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

# Few passages have a link to any one concept. With the customary 60, merely having one would
# outweigh being first by both words and meaning.
_K = 20
# How far down each ranking is read. It is the same for any limit, so the order is too.
DEPTH = 100


class Way(StrEnum):
    VECTORS = "vectors"
    TEXT = "text"
    CONCEPTS = "concepts"


class Ranking(NamedTuple):
    scores: Mapping[UUID, float]
    weight: float = 1
    blind_to: Set[UUID] = frozenset()
    """Passages that it could not have found, which must not lose by that."""


class Fused(NamedTuple):
    passage: UUID
    score: float
    ranks: dict[Way, int]


def fuse(rankings: Mapping[Way, Ranking]) -> list[Fused]:
    """Best first. A passage that is first in every ranking scores 1."""
    ranks: defaultdict[UUID, dict[Way, int]] = defaultdict(dict)
    for way, ranking in rankings.items():
        for passage, rank in _ranks(ranking.scores):
            ranks[passage][way] = rank

    def score(passage: UUID) -> float:
        total = sum(rankings[way].weight / (_K + rank) for way, rank in ranks[passage].items())
        weights = (
            ranking.weight for ranking in rankings.values() if passage not in ranking.blind_to
        )
        return total * (_K + 1) / sum(weights)

    fused = [Fused(passage, score(passage), found) for passage, found in ranks.items()]
    # The sort is stable, so of two that tie, the one that the first ranking prefers wins.
    return sorted(fused, key=lambda result: -result.score)


def _ranks(scores: Mapping[UUID, float]) -> Iterable[tuple[UUID, int]]:
    """Counted from 1. Equal scores share a rank."""
    first_with: dict[float, int] = {}
    ordered = sorted(scores, key=lambda passage: (-scores[passage], passage))
    for place, passage in enumerate(ordered, 1):
        yield passage, first_with.setdefault(scores[passage], place)
