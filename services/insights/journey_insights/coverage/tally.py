"""Counts some courses' verified concepts and approved items into the heatmap's cells."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from journey_contracts.usmle import OUTLINE, Axis
from journey_graph.centrality import centrality
from journey_insights.graph.cache import GraphView
from journey_insights.graph.store import CONCEPTS, ITEMS, SubConceptNode

# A system's code and a discipline's.
CellKey = tuple[str, str]


class CoverageCount(NamedTuple):
    concepts: int = 0
    tested: int = 0
    items: int = 0

    @property
    def coverage(self) -> float | None:
        return self.tested / self.concepts if self.concepts else None


@dataclass(frozen=True)
class TaughtConcepts:
    concepts: dict[str, SubConceptNode]
    cells: dict[CellKey, set[str]]
    topics: dict[str, set[str]]
    systems: set[str]
    untagged: list[SubConceptNode]
    """Those in no cell, by name."""
    open_cells: set[CellKey]
    """The cells that one of those may belong in."""
    courses: set[str]
    """Those that teach any of the concepts."""


@dataclass(frozen=True)
class TestedConcepts:
    items: dict[str, set[str]]
    """By concept, the approved items that target it."""
    drafted_at: dict[str, str]
    """By concept, when the newest of those was generated. A mere draft fills no gap."""

    def count(self, concepts: Collection[str]) -> CoverageCount:
        item_sets = [self.items[concept] for concept in self.items.keys() & concepts]
        return CoverageCount(len(concepts), len(item_sets), len(set[str]().union(*item_sets)))


def taught_in(view: GraphView, courses: frozenset[str]) -> TaughtConcepts:
    return view.derive(_taught, (CONCEPTS,), courses)


def tested_in(view: GraphView, courses: frozenset[str]) -> TestedConcepts:
    return view.derive(_tested, (ITEMS,), courses)


def prerequisite_pairs(view: GraphView) -> list[tuple[str, str]]:
    concepts = view[CONCEPTS]
    return [
        (before, concept.id)
        for concept in concepts.values()
        for before in concept.prerequisites
        if before in concepts
    ]


def verified_pairs(view: GraphView) -> list[tuple[str, str]]:
    """Only between verified concepts, so that what is merely proposed moves no rank."""
    concepts = view[CONCEPTS]
    pairs = prerequisite_pairs(view)
    return [pair for pair in pairs if all(concepts[key].courses for key in pair)]


def page_ranks(view: GraphView) -> Mapping[str, float]:
    """Over the whole school's verified concepts, scaled so that their mean is 1."""
    return view.derive(_page_ranks, (CONCEPTS,))


def _page_ranks(view: GraphView) -> dict[str, float]:
    verified = {
        key: concept.page_rank for key, concept in view[CONCEPTS].items() if concept.courses
    }
    recorded = {key: rank for key, rank in verified.items() if rank is not None}
    if len(recorded) == len(verified):
        return recorded
    ranks = centrality(verified, verified_pairs(view))
    return {concept: rank * len(ranks) for concept, rank in ranks.items()}


def _taught(view: GraphView, courses: frozenset[str]) -> TaughtConcepts:
    concepts = {
        key: concept
        for key, concept in view[CONCEPTS].items()
        if not courses.isdisjoint(concept.courses)
    }
    cells = defaultdict(set)
    topics = defaultdict(set)
    systems = set()
    for key, concept in concepts.items():
        for system in concept.systems:
            systems.add(system)
            for discipline in concept.disciplines:
                cells[system, discipline].add(key)
        for topic in concept.topics:
            topics[topic].add(key)
    untagged = [node for node in concepts.values() if not (node.systems and node.disciplines)]
    untagged.sort(key=lambda node: (node.name.casefold(), node.id))
    teaching = {course for node in concepts.values() for course in node.courses}
    return TaughtConcepts(
        concepts, dict(cells), dict(topics), systems, untagged, _open_cells(untagged), teaching
    )


def _open_cells(untagged: Collection[SubConceptNode]) -> set[CellKey]:
    known = {(tuple(node.systems), tuple(node.disciplines)) for node in untagged}
    return {
        cell
        for systems, disciplines in known
        for cell in product(
            systems or OUTLINE[Axis.SYSTEM], disciplines or OUTLINE[Axis.DISCIPLINE]
        )
    }


def _tested(view: GraphView, courses: frozenset[str]) -> TestedConcepts:
    items = defaultdict(set)
    drafted_at: dict[str, str] = {}
    for item in view[ITEMS].values():
        for concept in item.targets if item.is_approved and item.course in courses else ():
            items[concept].add(item.item)
            if item.drafted_at and item.drafted_at > drafted_at.get(concept, ""):
                drafted_at[concept] = item.drafted_at
    return TestedConcepts(dict(items), drafted_at)
