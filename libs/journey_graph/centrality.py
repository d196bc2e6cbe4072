"""How much of a curriculum rests on each concept."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import rustworkx

K = TypeVar("K", bound=Hashable)


def centrality(concepts: Iterable[K], prerequisites: Iterable[tuple[K, K]]) -> dict[K, float]:
    """PageRank, which adds up to 1. Each pair is a prerequisite and what it leads to.

    Rank flows back from a concept to its prerequisites, so foundations score highest.
    """
    graph = _backwards(concepts, prerequisites)
    return {graph[place]: rank for place, rank in rustworkx.pagerank(graph).items()}


def betweenness(prerequisites: Iterable[tuple[K, K]]) -> dict[K, float]:
    """How many shortest chains of prerequisites pass through each, with ties shared.

    On a large graph this holds Python's lock for seconds.
    """
    graph = _backwards((), prerequisites)
    scores = rustworkx.digraph_betweenness_centrality(graph, normalized=False)
    return {graph[place]: score for place, score in scores.items() if score}


def cycles(prerequisites: Iterable[tuple[K, K]]) -> list[list[K]]:
    """Each set of concepts that all lead to each other."""
    graph = _backwards((), prerequisites)
    return [
        [graph[place] for place in places]
        for places in rustworkx.strongly_connected_components(graph)
        if len(places) > 1 or graph.has_edge(places[0], places[0])
    ]


def _backwards(
    concepts: Iterable[K], prerequisites: Iterable[tuple[K, K]]
) -> "rustworkx.PyDiGraph[K, None]":
    pairs = list(dict.fromkeys(prerequisites))
    keys = list(dict.fromkeys([*concepts, *(concept for pair in pairs for concept in pair)]))
    graph: rustworkx.PyDiGraph[K, None] = rustworkx.PyDiGraph()
    places = dict(zip(keys, graph.add_nodes_from(keys), strict=True))
    graph.add_edges_from_no_data([(places[after], places[before]) for before, after in pairs])
    return graph
