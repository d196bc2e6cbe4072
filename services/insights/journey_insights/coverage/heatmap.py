"""The USMLE heatmap, and each cell's priority."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cache
from itertools import product
from statistics import fmean
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.formatting import counted, listed
from journey_contracts.frameworks import shipped
from journey_contracts.usmle import LABELS, OUTLINE, Axis
from journey_insights.coverage.shading import EXPLANATION, LEGEND, Shade, ShadeKey, shade_of
from journey_insights.coverage.tally import CellKey, CoverageCount, page_ranks, taught_in, tested_in
from journey_insights.graph.cache import GraphView
from journey_insights.graph.scope import CourseScope, ScopeShown
from journey_insights.graph.store import CONCEPTS, DOCUMENTS, ITEMS

KINDS = (CONCEPTS, ITEMS, DOCUMENTS)
_LEAST_RECENCY = 0.1
_MOST_UNTAGGED_LISTED = 50


class CoverageState(StrEnum):
    NO_MATERIAL = "no_material"
    """A course has confirmed nothing, and no other teaches this system. So it may be taught."""
    UNTAGGED = "untagged"
    """It is empty, but a concept that lacks a tag may belong in it."""
    NOT_TAUGHT = "not_taught"
    UNTESTED = "untested"
    TESTED = "tested"


class ConceptCoverage(Model):
    state: CoverageState
    concepts: int
    """Those with a confirmed passage."""
    tested: int
    """Those of them that an approved item targets."""
    items: int
    coverage: float | None
    """The share that is tested. Null where there is no concept."""


class Cell(ConceptCoverage):
    system: str
    discipline: str
    weight: float
    """The system's share of Step 1 times the discipline's. The heaviest cell has 1."""
    centrality: float | None
    """Its concepts' mean PageRank. That of all the school's is 1."""
    recency: float
    """0.1 if an approved item here was generated just now, and rising back to 1."""
    priority: float | None
    """(1 − coverage) × weight × centrality × recency."""
    shade: Shade = Shade.UNKNOWN
    """From its priority, against the highest in view."""


class UntaggedConcept(Model):
    id: UUID
    name: str
    system: str | None
    discipline: str | None


class Heatmap(Model):
    scope: ScopeShown
    edition: str
    systems: dict[str, str]
    disciplines: dict[str, str]
    cells: list[Cell]
    """A concept counts in every cell that it is tagged for."""
    total: ConceptCoverage
    untagged: int
    """The concepts that are in no cell, as they lack a system or a discipline."""
    untagged_concepts: list[UntaggedConcept]
    """The first 50 of those, by name."""
    without_material: list[str]
    """The codes of the courses that have loaded no document."""
    legend: dict[Shade, ShadeKey]
    explanation: str
    notes: list[str]
    """In words, the courses and the concepts that are in no cell."""


class _CellTally(NamedTuple):
    numbers: CoverageCount = CoverageCount()
    centrality: float | None = None
    drafted_at: datetime | None = None


def _shares(axis: Axis) -> dict[str, float]:
    """The middle of each range, split evenly among the entries that share it."""
    return {
        code: (weight.low + weight.high) / 2 / len(weight.codes)
        for weight in shipped("usmle").weights
        if weight.label == LABELS[axis]
        for code in weight.codes
    }


@cache
def weights() -> dict[CellKey, float]:
    systems = _shares(Axis.SYSTEM)
    disciplines = _shares(Axis.DISCIPLINE)
    heaviest = max(systems.values()) * max(disciplines.values())
    return {
        (system, discipline): systems[system] * disciplines[discipline] / heaviest
        for system, discipline in product(OUTLINE[Axis.SYSTEM], OUTLINE[Axis.DISCIPLINE])
    }


def recency(drafted_at: datetime | None, now: datetime, recovery: timedelta) -> float:
    if drafted_at is None:
        return 1
    halvings: float = 0.5 ** max((now - drafted_at) / recovery, 0)
    return 1 - (1 - _LEAST_RECENCY) * halvings


def without_material(view: GraphView, scope: CourseScope) -> list[str]:
    loaded = {document.course for document in view[DOCUMENTS].values()}
    return [course.code for course in scope.shown.courses if str(course.id) not in loaded]


def unknown_systems(view: GraphView, scope: CourseScope) -> Collection[str]:
    """Those of which it can't be said that they are not taught."""
    taught = taught_in(view, scope.courses)
    if scope.courses and scope.courses <= taught.courses:
        return ()
    return OUTLINE[Axis.SYSTEM].keys() - taught.systems


def coverage_of(
    count: CoverageCount, is_unknown: bool, may_hold_untagged: bool = False
) -> ConceptCoverage:
    if count.concepts:
        state = CoverageState.TESTED if count.tested else CoverageState.UNTESTED
    elif may_hold_untagged:
        state = CoverageState.UNTAGGED
    else:
        state = CoverageState.NO_MATERIAL if is_unknown else CoverageState.NOT_TAUGHT
    return ConceptCoverage(state=state, coverage=count.coverage, **count._asdict())


def heatmap_of(view: GraphView, scope: CourseScope, recovery_days: float) -> Heatmap:
    tallies, total = view.derive(_tally, (CONCEPTS, ITEMS), scope.courses)
    taught = taught_in(view, scope.courses)
    unknown = unknown_systems(view, scope)
    lacking = without_material(view, scope)
    now = scope.ended_at or datetime.now(UTC)
    recovery = timedelta(days=recovery_days)
    cells = []
    for (system, discipline), weight in weights().items():
        count, rank, drafted_at = tallies.get((system, discipline), _CellTally())
        cell_recency = recency(drafted_at, now, recovery)
        may_hold_untagged = (system, discipline) in taught.open_cells
        cells.append(
            Cell(
                **dict(coverage_of(count, system in unknown, may_hold_untagged)),
                system=system,
                discipline=discipline,
                weight=weight,
                centrality=rank,
                recency=cell_recency,
                priority=rank and (1 - (count.coverage or 0)) * weight * rank * cell_recency,
            )
        )
    return Heatmap(
        scope=scope.shown,
        edition=shipped("usmle").edition,
        systems=OUTLINE[Axis.SYSTEM],
        disciplines=OUTLINE[Axis.DISCIPLINE],
        cells=_shaded(cells),
        legend=LEGEND,
        explanation=EXPLANATION,
        total=coverage_of(total, bool(unknown)),
        untagged=len(taught.untagged),
        untagged_concepts=[
            UntaggedConcept(
                id=UUID(concept.id),
                name=concept.name,
                system=min(concept.systems, default=None),
                discipline=min(concept.disciplines, default=None),
            )
            for concept in taught.untagged[:_MOST_UNTAGGED_LISTED]
        ],
        without_material=lacking,
        notes=list(_notes(lacking, [concept.name for concept in taught.untagged])),
    )


def _notes(without_material: Sequence[str], untagged: Sequence[str]) -> Iterator[str]:
    if without_material:
        yield f"No material is loaded for {listed(without_material)}."
    if untagged:
        lacking = counted(len(untagged), "concept lacks", "concepts lack")
        more = ["others"] if len(untagged) > _MOST_UNTAGGED_LISTED else []
        named = listed([*untagged[:_MOST_UNTAGGED_LISTED], *more])
        yield f"{lacking} a system or a discipline, and so a cell: {named}."


def _shaded(cells: list[Cell]) -> list[Cell]:
    highest = max(cell.priority or 0 for cell in cells)
    shaded = []
    for cell in cells:
        shade = shade_of(cell.priority, highest, is_absent=cell.state is CoverageState.NOT_TAUGHT)
        shaded.append(cell.model_copy(update={"shade": shade}))
    return shaded


def _tally(
    view: GraphView, courses: frozenset[str]
) -> tuple[dict[CellKey, _CellTally], CoverageCount]:
    taught = taught_in(view, courses)
    tested = tested_in(view, courses)
    ranks = page_ranks(view)
    tallies = {}
    for place, concepts in taught.cells.items():
        drafted = tested.drafted_at.keys() & concepts
        last = max(map(tested.drafted_at.__getitem__, drafted), default="")
        tallies[place] = _CellTally(
            tested.count(concepts),
            fmean(map(ranks.__getitem__, concepts)),
            datetime.fromisoformat(last) if last else None,
        )
    return tallies, tested.count(taught.concepts.keys())
