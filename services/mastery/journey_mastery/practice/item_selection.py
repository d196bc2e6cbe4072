"""Which item a student practises next."""

import random
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy

from journey_mastery.item_analysis.irt import information

_SHORTLIST = 5
_NOT_READY, _HOLDS_OTHERS_BACK = 0.5, 1.5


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
    centrality: Mapping[Hashable, float],
    prerequisites: Collection[tuple[Hashable, Hashable]],
    weak: Collection[Hashable],
) -> dict[Hashable, float]:
    """The most central concept counts double. A weak prerequisite comes before what it holds up."""
    least, most = min(centrality.values(), default=0), max(centrality.values(), default=0)
    weights = {key: 1 + (it - least) / (most - least or 1) for key, it in centrality.items()}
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
    asked_about: Collection[Hashable],
    most_reached: int,
    chance: random.Random,
) -> PracticeCandidate:
    """One of the five that tell most. `asked_about` holds the concepts of this sitting so far.

    An item that the student has seen reaches no one new, so the cap does not bar it. A pool with
    nothing left under the cap gives its least used items, as practice is never refused for that.
    """
    pool = [each for each in candidates if each.is_seen or each.reached < most_reached]
    if not pool:
        pool = _best(candidates, lambda each: _repeats(each, asked_about))
        pool = _best(pool, lambda each: each.reached)
    pool = _best(pool, lambda each: (_repeats(each, asked_about), each.is_seen))
    a, b = numpy.array([(each.a, each.b) for each in pool]).T
    worth = information(a, b, ability) * [
        max((weights.get(concept, 1) for concept in each.concepts), default=1) for each in pool
    ]
    # Shuffled first, or items that tie would always go in the same order.
    order = sorted(chance.sample(range(len(pool)), len(pool)), key=lambda at: -worth[at])
    shortlist = order[:_SHORTLIST]
    return pool[chance.choices(shortlist, worth[shortlist] + 1e-9)[0]]


def _repeats(candidate: PracticeCandidate, asked_about: Collection[Hashable]) -> bool:
    return any(concept in asked_about for concept in candidate.concepts)


def _best(
    pool: Sequence[PracticeCandidate], rank: Callable[[PracticeCandidate], int | tuple[bool, bool]]
) -> list[PracticeCandidate]:
    ranks = [rank(each) for each in pool]
    best = min(ranks)
    return [each for each, it in zip(pool, ranks, strict=True) if it == best]
