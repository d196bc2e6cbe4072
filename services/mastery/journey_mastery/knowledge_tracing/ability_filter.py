"""The default model: a Gaussian filter on a general ability and one for each concept.

A student knows an item with the chance sigmoid(abilities - difficulty), and otherwise guesses.
Their *form* is a run of good or bad answers. It helps to predict, and is no part of mastery.

Every answer moves the general ability, so its sum with a concept's can rise across a wrong answer
on that concept. Mastery is therefore a filter of its own for each concept. It starts from the
general ability at the first answer, and from then on takes in only the concept's own answers.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from journey_mastery.knowledge_tracing.tracer import (
    Learner,
    MasteryInterval,
    Observation,
    Parameters,
    Z,
    sigmoid,
)

_FORM_KEPT = 0.9
# Beyond this, a model is as sure as floating point lets it be.
_SUREST = 12


class FilterSettings(NamedTuple):
    difficulty: float = -0.5
    """Of an item and a concept that have no parameter, to which theirs are added."""
    guess: float = 0.2
    gain: float = 0.05
    """What an attempt teaches."""
    form_rate: float = 0.2
    general_variance: float = 1.2
    general_drift: float = 0.001
    concept_variance: float = 0.2
    concept_drift: float = 0.05


class _Ability(NamedTuple):
    mean: float
    variance: float


class AbilityFilter:
    def __init__(self, settings: Sequence[float], parameters: Parameters) -> None:
        self.settings = FilterSettings(*settings)
        self.parameters = parameters
        self.slope = 0.0
        """Of the last prediction's logit, by ability. Fitting needs it."""

    def observe(self, learner: Learner, answer: Observation) -> float:
        """A concept's state is the ability that predicts, and then the one that is its mastery."""
        masteries = self._moved(learner, answer)
        chance = self.predict(learner, answer)
        for concept, mastery in masteries.items():
            learner.concepts[concept] = (*learner.concepts[concept], *mastery)
        return chance

    def _mastery(self, learner: Learner, concept: Hashable) -> _Ability:
        if concept in learner.concepts:
            _, _, mean, variance = learner.concepts[concept]
            return _Ability(mean, variance)
        mean, variance, *_ = learner.general or (0.0, self.settings.general_variance)
        return _Ability(mean, variance + self.settings.concept_variance)

    def _offset(self, key: Hashable) -> float:
        return self.parameters.get(key, (0.0,))[0]

    def _moved(self, learner: Learner, answer: Observation) -> dict[Hashable, _Ability]:
        """Each step has the sign of the surprise, and only a right answer adds the gain."""
        settings = self.settings
        before = {concept: self._mastery(learner, concept) for concept in answer.concepts}
        weight = 1 / len(before)
        ability = weight * sum(prior.mean - self._offset(key) for key, prior in before.items())
        logit = ability - settings.difficulty - self._offset(answer.item)
        spread = weight * weight * sum(prior.variance for prior in before.values())
        chance, slope = _chance_and_slope(logit, spread, settings.guess)
        surprise = slope * (answer.correct - chance)
        information = slope * slope * chance * (1 - chance)
        gain = settings.gain * answer.correct
        drift = settings.concept_drift + settings.general_drift
        return {
            concept: _Ability(
                prior.mean + weight * (prior.variance * surprise + gain),
                prior.variance + drift - (weight * prior.variance) ** 2 * information,
            )
            for concept, prior in before.items()
        }

    def predict(self, learner: Learner, answer: Observation) -> float:
        base, guess, gain, form_rate, variance, drift, new_variance, concept_drift = self.settings
        mean, variance, form = learner.general or (0.0, variance, 0.0)
        _, item, concepts, correct = answer
        offset = self.parameters.get
        states = learner.concepts
        new = (0.0, new_variance)
        weight = 1 / len(concepts)
        logit = mean + form - base - offset(item, (0.0,))[0]
        spread = variance
        for concept in concepts:
            concept_mean, concept_variance, *_ = states.get(concept, new)
            logit += weight * (concept_mean - offset(concept, (0.0,))[0])
            spread += weight * weight * concept_variance

        chance, slope = _chance_and_slope(logit, spread, guess)
        self.slope = slope
        surprise = slope * (correct - chance)
        information = slope * slope * chance * (1 - chance)

        learner.general = (
            mean + variance * surprise,
            variance + drift - variance * variance * information,
            _FORM_KEPT * form + form_rate * surprise,
        )
        for concept in concepts:
            concept_mean, concept_variance, *_ = states.get(concept, new)
            share = weight * concept_variance
            states[concept] = (
                concept_mean + share * surprise + weight * gain,
                concept_variance + concept_drift - share * share * information,
            )
        return chance

    def belief(self, learner: Learner, concept: Hashable, evidence: int) -> MasteryInterval:
        """The chance of knowing a typical item on the concept, without guessing."""
        mean, variance = self._mastery(learner, concept)
        logit = mean - self.settings.difficulty - self._offset(concept)
        reach = Z * math.sqrt(variance)
        return MasteryInterval(sigmoid(logit), sigmoid(logit - reach), sigmoid(logit + reach))


def _chance_and_slope(logit: float, spread: float, guess: float) -> tuple[float, float]:
    shrink = 1 / math.sqrt(1 + math.pi * spread / 8)
    knows = sigmoid(max(-_SUREST, min(_SUREST, shrink * logit)))
    chance = guess + (1 - guess) * knows
    return chance, shrink * knows / chance
