"""From weak concepts back to the earliest weak ones that they rest on."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple
from uuid import UUID

from journey_mastery.concept_graph_store import ConceptGraph
from journey_mastery.estimates.estimate import MasteryEstimate

_DEEPEST = 8


class RootCausePaths(NamedTuple):
    paths: dict[UUID, list[list[UUID]]]
    """From each root to each weak concept that it holds back. The worst root is first."""
    names: dict[UUID, str]
    """Of the prerequisites that were visited."""


async def root_causes(
    graph: ConceptGraph, estimates: Mapping[UUID, MasteryEstimate], starts: Collection[UUID]
) -> RootCausePaths:
    """Follows prerequisites that are weak or hardly tested, and stops at what the student knows."""
    prerequisites_of = defaultdict[UUID, list[UUID]](list)
    names = {}
    visited = set(starts)
    frontier = set(starts)
    for _ in range(_DEEPEST):
        edges = await graph.prerequisites(frontier)
        frontier = set()
        for before, after, name in sorted(edges):
            if before not in estimates or not estimates[before].is_known:
                prerequisites_of[after].append(before)
                names[before] = name
                frontier.add(before)
        frontier -= visited
        visited |= frontier
    weak = {concept for concept, estimate in estimates.items() if estimate.is_weak}
    paths = roots_of(starts, prerequisites_of, weak)
    order = sorted(paths, key=lambda root: (-len(paths[root]), estimates[root].probability, root))
    return RootCausePaths({root: paths[root] for root in order}, names)


def roots_of(
    starts: Collection[UUID], prerequisites_of: Mapping[UUID, list[UUID]], weak: Collection[UUID]
) -> dict[UUID, list[list[UUID]]]:
    """A weak concept that has no weak prerequisite, however far back, is its own root cause."""

    def weak_paths_to(concept: UUID) -> dict[UUID, list[UUID]]:
        paths_from = {concept: [concept]}
        queue = [concept]
        for after in queue:
            for before in prerequisites_of.get(after, ()):
                if before not in paths_from:
                    paths_from[before] = [before, *paths_from[after]]
                    queue.append(before)
        return {start: path for start, path in paths_from.items() if start in weak}

    behind = {
        concept: weak_paths_to(concept) for concept in {*starts, *(prerequisites_of.keys() & weak)}
    }
    paths = defaultdict(list)
    for start in sorted(starts):
        for concept, path in behind[start].items():
            if len(behind.get(concept, ())) <= 1:
                paths[concept].append(path)
    return paths
