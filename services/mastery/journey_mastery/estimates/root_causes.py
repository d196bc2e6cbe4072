"""From weak concepts back to the earliest weak ones that they rest on."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple
from uuid import UUID

from journey_mastery.estimates.estimate import Estimate
from journey_mastery.concept_graph_store import Structure

_DEEPEST = 8


class RootCausePaths(NamedTuple):
    paths: dict[UUID, list[list[UUID]]]
    """From each root to each weak concept that it holds back. The worst root is first."""
    names: dict[UUID, str]
    """Of the prerequisites that were met."""


async def root_causes(
    structure: Structure, estimates: Mapping[UUID, Estimate], starts: Collection[UUID]
) -> RootCausePaths:
    """The way leads through what is weak or hardly tested, and ends at what the student knows."""
    needs, names = defaultdict[UUID, list[UUID]](list), {}
    met, frontier = set(starts), set(starts)
    for _ in range(_DEEPEST):
        edges, frontier = await structure.prerequisites(frontier), set()
        for before, after, name in sorted(edges):
            if before not in estimates or not estimates[before].is_sound:
                needs[after].append(before)
                names[before] = name
                frontier.add(before)
        frontier, met = frontier - met, met | frontier
    weak = {concept for concept, each in estimates.items() if each.is_weak}
    paths = roots_of(starts, needs, weak)
    order = sorted(paths, key=lambda it: (-len(paths[it]), estimates[it].probability, it))
    return RootCausePaths({root: paths[root] for root in order}, names)


def roots_of(
    starts: Collection[UUID], needs: Mapping[UUID, list[UUID]], weak: Collection[UUID]
) -> dict[UUID, list[list[UUID]]]:
    """A weak concept with nothing weak behind it is its own root."""

    def ways_to(concept: UUID) -> dict[UUID, list[UUID]]:
        ways, queue = {concept: [concept]}, [concept]
        for after in queue:
            for before in needs.get(after, ()):
                if before not in ways:
                    ways[before] = [before, *ways[after]]
                    queue.append(before)
        return {each: way for each, way in ways.items() if each in weak}

    behind = {
        concept: ways_to(concept) for concept in {*starts, *(it for it in weak if it in needs)}
    }
    paths = defaultdict(list)
    for start in sorted(starts):
        for concept, way in behind[start].items():
            if len(behind.get(concept, ())) <= 1:
                paths[concept].append(way)
    return paths
