"""Which item a student practises next."""

import random
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple
from uuid import UUID

import numpy

from journey_contracts.practice import Focus
from journey_mastery.estimates.estimate import MasteryEstimate
from journey_mastery.item_analysis.irt import information

_SHORTLIST = 5
_NOT_READY = 0.5
_HOLDS_OTHERS_BACK = 1.5


class PracticeCandidate(NamedTuple):
    item: Hashable
    a: float
    b: float
    concepts: tuple[Hashable, ...]
    reached: int
    """How many of the course's students have been given it."""
    is_seen: bool
    """By this student."""


def concept_weights(
    centrality: Mapping[UUID, float],
    prerequisites: Collection[tuple[UUID, UUID]],
    weak: Collection[Hashable],
) -> dict[Hashable, float]:
    """The most central concept counts double. A weak prerequisite comes before what it holds up."""
    least = min(centrality.values(), default=0)
    most = max(centrality.values(), default=0)
    weights: dict[Hashable, float] = {
        key: 1 + (rank - least) / (most - least or 1) for key, rank in centrality.items()
    }
    shaky = [(before, after) for before, after in prerequisites if before in weak]
    for concept in {after for _, after in shaky}:
        weights[concept] = weights.get(concept, 1) * _NOT_READY
    for concept in {before for before, _ in shaky}:
        weights[concept] = weights.get(concept, 1) * _HOLDS_OTHERS_BACK
    return weights


def choose_item(
    candidates: Sequence[PracticeCandidate],
    ability: float,
    weights: Mapping[Hashable, float],
    covered: Collection[Hashable],
    most_reached: int,
    generator: random.Random,
) -> PracticeCandidate:
    """One of the five most informative. `covered` holds the concepts of this sitting so far.

    An item that the student has seen reaches no one new, so the cap does not bar it. A pool with
    nothing left under the cap gives its least used items, as practice is never refused for that.
    """
    pool = [entry for entry in candidates if entry.is_seen or entry.reached < most_reached]
    if not pool:
        pool = _best(candidates, lambda candidate: _repeats(candidate, covered))
        pool = _best(pool, lambda candidate: candidate.reached)
    pool = _best(pool, lambda candidate: (_repeats(candidate, covered), candidate.is_seen))
    a, b = numpy.array([(candidate.a, candidate.b) for candidate in pool]).T
    worth = information(a, b, ability) * [
        max((weights.get(concept, 1) for concept in candidate.concepts), default=1)
        for candidate in pool
    ]
    # Shuffled first, or items that tie would always go in the same order.
    order = sorted(generator.sample(range(len(pool)), len(pool)), key=lambda at: -worth[at])
    shortlist = order[:_SHORTLIST]
    return pool[generator.choices(shortlist, worth[shortlist] + 1e-9)[0]]


def _repeats(candidate: PracticeCandidate, covered: Collection[Hashable]) -> bool:
    return any(concept in covered for concept in candidate.concepts)


def _best(
    pool: Sequence[PracticeCandidate], rank: Callable[[PracticeCandidate], int | tuple[bool, bool]]
) -> list[PracticeCandidate]:
    ranks = [rank(candidate) for candidate in pool]
    best = min(ranks)
    return list(compress(pool, (value == best for value in ranks)))


def in_focus(
    offered: list[PracticeCandidate], wanted: Focus, estimates: Mapping[UUID, MasteryEstimate]
) -> tuple[list[PracticeCandidate], str]:
    """Also gives what to say when they run out. A named concept is offered even if mastered."""
    focus = set[Hashable](wanted.concepts)
    if wanted.weak_areas:
        focus.update(concept for concept, estimate in estimates.items() if estimate.is_weak)
        if not focus:
            return [], "No concept is weak just now. Practise the whole course."
    if focus:
        pool = [candidate for candidate in offered if focus.intersection(candidate.concepts)]
        return pool, "No further practice question is on these concepts."
    mastered = {concept for concept, estimate in estimates.items() if estimate.is_mastered}
    pool = [entry for entry in offered if not entry.concepts or set(entry.concepts) - mastered]
    if len(pool) < len(offered):
        return pool, "The remaining questions are on concepts that you have mastered."
    return pool, "The course has no further practice question."
