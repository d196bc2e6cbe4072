"""From what a teacher asks for to the concept and the objective of each item."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import cycle, islice
from typing import NamedTuple
from uuid import UUID

from journey_contracts.courses import CourseOutline, NamedConcept, Objective
from journey_contracts.items import BankCoverage, ItemCounts
from journey_generation.parameters import MOST_IN_A_BATCH, BatchScope, Parameters
from journey_runtime.failures import HopelessInPrivate


class Slot(NamedTuple):
    concept: NamedConcept
    objective: Objective | None


class Planned(NamedTuple):
    slots: list[Slot]
    left_out: list[str]


def _stock(counts: dict[UUID, ItemCounts], key: UUID) -> tuple[int, int]:
    """The bank's items on an objective or a concept. The neediest sort first."""
    items = counts.get(key, ItemCounts())
    return items.approved, items.drafts


def _is_wanted(scope: BatchScope, counts: dict[UUID, ItemCounts], key: UUID) -> bool:
    return scope is not BatchScope.GAPS or not counts.get(key, ItemCounts()).approved


def neediest_objective(
    objectives: Sequence[Objective], coverage: BankCoverage, concept: UUID
) -> Objective | None:
    """Of those that the concept addresses, the one with the fewest items."""
    addressed = (objective for objective in objectives if concept in objective.concepts)
    return min(
        addressed, key=lambda objective: _stock(coverage.objectives, objective.id), default=None
    )


def plan(
    parameters: Parameters,
    named: Sequence[NamedConcept],
    outline: CourseOutline,
    coverage: BankCoverage,
    declined: Collection[UUID] = (),
) -> Planned:
    """`named` are the concepts that the parameters name, and `declined` those that gave no item."""
    objectives = _narrowed(parameters, outline.objectives)
    is_narrowed = bool(parameters.objectives) or parameters.week is not None
    left_out: list[str] = []
    if named:
        slots = [
            Slot(concept, neediest_objective(objectives, coverage, concept.id)) for concept in named
        ]
        unplaced = [slot.concept.name for slot in slots if is_narrowed and slot.objective is None]
        left_out += [
            f"“{name}” addresses none of the chosen objectives, so it is tied to none."
            for name in unplaced
        ]
    elif parameters.scope is BatchScope.CHOSEN and not is_narrowed:
        raise HopelessInPrivate("Name a concept, some objectives or a week, or ask for the gaps.")
    else:
        slots = _by_objective(parameters, objectives, outline, coverage, declined, left_out)
        if not is_narrowed and (parameters.scope is BatchScope.GAPS or not slots):
            slots += _by_concept(parameters, slots, outline, coverage)
        # Or they would fill every batch, and the rest would never get a turn.
        slots.sort(key=lambda slot: slot.concept.id in declined)
    if not slots:
        raise HopelessInPrivate(" ".join(["There is nothing to write on.", *left_out[:3]]))
    count = parameters.count or min(len(slots), MOST_IN_A_BATCH)
    if count < len(slots):
        left_out.append(f"{len(slots) - count} more are past the count of {count}.")
    return Planned(list(islice(cycle(slots), count)), left_out[-50:])


def _narrowed(parameters: Parameters, objectives: Sequence[Objective]) -> list[Objective]:
    if set(parameters.objectives) - {objective.id for objective in objectives}:
        raise HopelessInPrivate("An objective is not among this course's approved ones.")
    return [
        objective
        for objective in objectives
        if (not parameters.objectives or objective.id in parameters.objectives)
        and parameters.week in (None, objective.week)
    ]


def _by_objective(
    parameters: Parameters,
    objectives: Sequence[Objective],
    outline: CourseOutline,
    coverage: BankCoverage,
    declined: Collection[UUID],
    left_out: list[str],
) -> list[Slot]:
    concepts = {concept.id: concept for concept in outline.concepts}
    used: Counter[UUID] = Counter()
    slots = []
    stocks = coverage.objectives
    for objective in sorted(objectives, key=lambda objective: _stock(stocks, objective.id)):
        if not _is_wanted(parameters.scope, stocks, objective.id):
            continue
        if not objective.concepts:
            left_out.append(f"No confirmed concept addresses “{objective.text[:200]}”.")
            continue
        concept = min(
            objective.concepts,
            key=lambda key: (key in declined, used[key], _stock(coverage.concepts, key)),
        )
        used[concept] += 1
        slots.append(Slot(concepts[concept], objective))
    return slots


def _by_concept(
    parameters: Parameters, taken: Sequence[Slot], outline: CourseOutline, coverage: BankCoverage
) -> list[Slot]:
    planned = {slot.concept.id for slot in taken}
    stocks = coverage.concepts
    return [
        Slot(concept, neediest_objective(outline.objectives, coverage, concept.id))
        for concept in sorted(outline.concepts, key=lambda concept: _stock(stocks, concept.id))
        if concept.id not in planned and _is_wanted(parameters.scope, stocks, concept.id)
    ]
