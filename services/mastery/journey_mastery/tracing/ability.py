"""The default model: a Gaussian filter on a general ability and one for each concept.

A student knows an item with the chance sigmoid(abilities - difficulty), and otherwise guesses.
Their *form* is a run of good or bad answers. It helps to predict, and is no part of mastery.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from journey_mastery.tracing.tracer import Answer, Belief, Learner, Parameters, Z, sigmoid

_FORM_KEPT = 0.9
# Beyond this, a model is as sure as floating point lets it be.
_SUREST = 12


class FilterSettings(NamedTuple):
    difficulty: float = -0.5
    """Of an item and a concept that have no parameter, to which theirs are added."""
    guess: float = 0.2
    gain: float = 0.05
    """What an attempt teaches, right or wrong."""
    form_rate: float = 0.2
    general_variance: float = 1.2
    general_drift: float = 0.001
    concept_variance: float = 0.2
    concept_drift: float = 0.05


class AbilityFilter:
    def __init__(self, settings: Sequence[float], parameters: Parameters) -> None:
        self.settings = FilterSettings(*settings)
        self.parameters = parameters
        self.slope = 0.0
        """Of the last prediction's logit, by ability. Fitting needs it."""

    def observe(self, learner: Learner, answer: Answer) -> float:
        base, guess, gain, form_rate, variance, drift, new_variance, concept_drift = self.settings
        mean, variance, form = learner.general or (0.0, variance, 0.0)
        _, item, concepts, correct = answer
        offset, held, new = self.parameters.get, learner.concepts, (0.0, new_variance)
        weight = 1 / len(concepts)
        logit, spread = mean + form - base - offset(item, (0.0,))[0], variance
        for concept in concepts:
            own_mean, own_variance = held.get(concept, new)
            logit += weight * (own_mean - offset(concept, (0.0,))[0])
            spread += weight * weight * own_variance

        shrink = 1 / math.sqrt(1 + math.pi * spread / 8)
        knows = sigmoid(max(-_SUREST, min(_SUREST, shrink * logit)))
        chance = guess + (1 - guess) * knows
        self.slope = slope = shrink * knows / chance
        surprise, information = slope * (correct - chance), slope * slope * chance * (1 - chance)

        learner.general = (
            mean + variance * surprise,
            variance + drift - variance * variance * information,
            _FORM_KEPT * form + form_rate * surprise,
        )
        for concept in concepts:
            own_mean, own_variance = held.get(concept, new)
            share = weight * own_variance
            held[concept] = (
                own_mean + share * surprise + weight * gain,
                own_variance + concept_drift - share * share * information,
            )
        return chance

    def belief(self, learner: Learner, concept: Hashable, evidence: int) -> Belief:
        """The chance of knowing a typical item on the concept, without guessing."""
        mean, variance = learner.concepts[concept]
        difficulty = self.settings.difficulty + self.parameters.get(concept, (0.0,))[0]
        logit = learner.general[0] + mean - difficulty
        reach = Z * math.sqrt(learner.general[1] + variance)
        return Belief(sigmoid(logit), sigmoid(logit - reach), sigmoid(logit + reach))
