"""Bayesian knowledge tracing, with four parameters for each concept, fitted by EM.

A concept is learned only with a right answer. In the textbook model any attempt may teach it, which
lifts a low estimate even after a wrong answer.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy

from journey_mastery.knowledge_tracing.tracer import (
    Learner,
    MasteryInterval,
    Observation,
    Parameters,
    wilson,
)
from journey_mastery.numerics import Floats

_CYCLES = 200
_SETTLED = 1e-4
# Each parameter starts with so many made-up cases of its default.
_PRIOR_CASES = 2
# Past a half, "known" would come to mean its opposite.
_HIGHEST = numpy.array([0.99, 0.99, 0.49, 0.49])[:, None]


class BktParameters(NamedTuple):
    known: float = 0.4
    learn: float = 0.1
    guess: float = 0.2
    slip: float = 0.1


class Bkt:
    def __init__(self, settings: Sequence[float], parameters: Parameters) -> None:
        self.settings = BktParameters(*settings)
        self.parameters = parameters

    def observe(self, learner: Learner, answer: Observation) -> float:
        total = 0.0
        for concept in answer.concepts:
            first, learn, guess, slip = self.parameters.get(concept, self.settings)
            (known,) = learner.concepts.get(concept, (first,))
            chance = known * (1 - slip) + (1 - known) * guess
            if_right = known * (1 - slip) / chance
            if_wrong = known * slip / (1 - chance)
            known = answer.correct * if_right + (1 - answer.correct) * if_wrong
            known += (1 - known) * learn * answer.correct
            # At exactly 1, no run of wrong answers could bring it down again.
            learner.concepts[concept] = (min(known, 1 - 1e-6),)
            total += chance
        return total / len(answer.concepts)

    predict = observe

    def belief(self, learner: Learner, concept: Hashable, evidence: int) -> MasteryInterval:
        """BKT has no variance, so the interval says only how much evidence there is."""
        return wilson(learner.concepts[concept][0], evidence)


def fit_bkt(answers: Sequence[Observation]) -> Bkt:
    runs: dict[tuple[Hashable, Hashable], list[float]] = defaultdict(list)
    for answer in answers:
        for concept in answer.concepts:
            runs[answer.student, concept].append(answer.correct)
    if not runs:
        return Bkt((), {})
    # The longest first, so that those that reach a step are always the first few.
    ordered = sorted(runs, key=lambda key: -len(runs[key]))
    places: dict[Hashable, int] = {}
    owners = numpy.array([places.setdefault(concept, len(places)) for _, concept in ordered])
    by_step: list[list[float]] = [[] for _ in runs[ordered[0]]]
    for key in ordered:
        for step, correct in zip(by_step, runs[key], strict=False):
            step.append(correct)
    steps = [numpy.array(step) for step in by_step]

    default = numpy.array(BktParameters())[:, None]
    chances = default.repeat(len(places), axis=1)
    for _ in range(_CYCLES):
        counted = _expected_counts(chances[:, owners], steps)
        hits, cases = numpy.apply_along_axis(lambda row: numpy.bincount(owners, row), 2, counted)
        fitted = ((hits + _PRIOR_CASES * default) / (cases + _PRIOR_CASES)).clip(0.001, _HIGHEST)
        is_settled = abs(fitted - chances).max() < _SETTLED
        chances = fitted
        if is_settled:
            break
    by_concept = dict(zip(places, chances.T.tolist(), strict=True))
    return Bkt(numpy.median(chances, axis=1).tolist(), by_concept)


def _expected_counts(chances: Floats, steps: Sequence[Floats]) -> Floats:
    """Forward and backward. For each parameter and run: how often it happened, and could have."""
    known, learn, guess, slip = chances
    filtered = []
    for correct in steps:
        size = len(correct)
        if_known = known[:size] * (1 - slip[:size]) ** correct * slip[:size] ** (1 - correct)
        if_not = (1 - known[:size]) * guess[:size] ** correct * (1 - guess[:size]) ** (1 - correct)
        filtered.append(if_known / (if_known + if_not))
        known = filtered[-1] + (1 - filtered[-1]) * learn[:size] * correct

    counts = numpy.zeros((2, *chances.shape))
    hits, cases = counts
    later = numpy.zeros(0)
    for correct, now in zip(reversed(steps), reversed(filtered), strict=True):
        size = len(correct)
        going_on = len(later)
        before = now[:going_on]
        was_right = correct[:going_on]
        known = before + (1 - before) * learn[:going_on] * was_right
        stayed = later * before / known.clip(min=1e-300)
        hits[1, :going_on] += later - stayed
        cases[1, :going_on] += (1 - stayed) * was_right
        later = numpy.concatenate([stayed, now[going_on:]])
        hits[2:, :size] += (1 - later) * correct, later * (1 - correct)
        cases[2:, :size] += 1 - later, later
    hits[0] = later
    cases[0] = 1
    return counts
