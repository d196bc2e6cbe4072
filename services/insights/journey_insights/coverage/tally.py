"""Counts some courses' verified concepts and approved items into the heatmap's cells."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from journey_graph.centrality import centrality
from journey_insights.graph.memory import View
from journey_insights.graph.records import CONCEPTS, ITEMS, Concept

# A system's code and a discipline's.
Place = tuple[str, str]


class Count(NamedTuple):
    concepts: int = 0
    tested: int = 0
    items: int = 0

    @property
    def coverage(self) -> float | None:
        return self.tested / self.concepts if self.concepts else None


@dataclass(frozen=True)
class Taught:
    concepts: dict[str, Concept]
    cells: dict[Place, set[str]]
    topics: dict[str, set[str]]
    systems: set[str]


@dataclass(frozen=True)
class Tested:
    items: dict[str, set[str]]
    """By concept, the approved items that target it."""
    drafted_at: dict[str, str]
    """By concept, when an item was last generated on it."""

    def count(self, concepts: Collection[str]) -> Count:
        held = [self.items[each] for each in self.items.keys() & concepts]
        return Count(len(concepts), len(held), len(set(chain.from_iterable(held))))


def taught_in(view: View, courses: frozenset[str]) -> Taught:
    return view.derive(_taught, (CONCEPTS,), courses)


def tested_in(view: View, courses: frozenset[str]) -> Tested:
    return view.derive(_tested, (ITEMS,), courses)


def prerequisite_pairs(view: View) -> list[tuple[str, str]]:
    concepts = view[CONCEPTS]
    return [
        (before, concept.id)
        for concept in concepts.values()
        for before in concept.prerequisites
        if before in concepts
    ]


def verified_pairs(view: View) -> list[tuple[str, str]]:
    """Only between verified concepts, so that what is merely proposed moves no rank."""
    concepts = view[CONCEPTS]
    pairs = prerequisite_pairs(view)
    return [pair for pair in pairs if concepts[pair[0]].courses and concepts[pair[1]].courses]


def page_ranks(view: View) -> Mapping[str, float]:
    """Over the whole school's verified concepts, scaled so that their mean is 1."""
    return view.derive(_page_ranks, (CONCEPTS,))


def _page_ranks(view: View) -> dict[str, float]:
    verified = {key: held.page_rank for key, held in view[CONCEPTS].items() if held.courses}
    recorded = {key: rank for key, rank in verified.items() if rank is not None}
    if len(recorded) == len(verified):
        return recorded
    ranks = centrality(verified, verified_pairs(view))
    return {concept: rank * len(ranks) for concept, rank in ranks.items()}


def _taught(view: View, courses: frozenset[str]) -> Taught:
    concepts = {key: it for key, it in view[CONCEPTS].items() if not courses.isdisjoint(it.courses)}
    cells, topics, systems = defaultdict(set), defaultdict(set), set()
    for key, concept in concepts.items():
        for system in concept.systems:
            systems.add(system)
            for discipline in concept.disciplines:
                cells[system, discipline].add(key)
        for topic in concept.topics:
            topics[topic].add(key)
    return Taught(concepts, dict(cells), dict(topics), systems)


def _tested(view: View, courses: frozenset[str]) -> Tested:
    items, drafted_at = defaultdict(set), dict[str, str]()
    for each in view[ITEMS].values():
        for concept in each.targets if each.course in courses else ():
            if each.is_approved:
                items[concept].add(each.item)
            if each.drafted_at and each.drafted_at > drafted_at.get(concept, ""):
                drafted_at[concept] = each.drafted_at
    return Tested(dict(items), drafted_at)
