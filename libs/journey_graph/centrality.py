"""How much of a curriculum rests on each concept."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import rustworkx

K = TypeVar("K", bound=Hashable)


def centrality(concepts: Iterable[K], prerequisites: Iterable[tuple[K, K]]) -> dict[K, float]:
    """PageRank, which adds up to 1. Each pair is a prerequisite and what it leads to.

    Rank flows back from a concept to its prerequisites, so foundations score highest.
    """
    pairs = list(dict.fromkeys(prerequisites))
    keys = list(dict.fromkeys([*concepts, *(concept for pair in pairs for concept in pair)]))
    graph: rustworkx.PyDiGraph[K, None] = rustworkx.PyDiGraph()
    places = dict(zip(keys, graph.add_nodes_from(keys), strict=True))
    graph.add_edges_from_no_data([(places[after], places[before]) for before, after in pairs])
    return {keys[place]: rank for place, rank in rustworkx.pagerank(graph).items()}
