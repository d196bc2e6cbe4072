"""Fits the filter's difficulties and settings by the likelihood of its own predictions."""

from collections.abc import Hashable, Sequence

import numpy

from journey_mastery.knowledge_tracing.ability_filter import AbilityFilter, FilterSettings
from journey_mastery.knowledge_tracing.tracer import Observation, Parameters, predictions
from journey_mastery.numerics import Floats, log_loss

_BASE_SD = 1.0
_CONCEPT_SD = 1.0
_ITEM_SD = 1.0
_FEWEST_FOR_SETTINGS = 1000
_MOST_FOR_SETTINGS = 20_000
# A class whose concepts hardly differ must still get an estimate for each, hence their floors.
_RANGES = {
    "guess": (0.01, 0.4),
    "form_rate": (0.02, 0.8),
    "gain": (0.01, 0.4),
    "general_variance": (0.15, 4),
    "general_drift": (0.0002, 0.02),
    "concept_variance": (0.2, 4),
    "concept_drift": (0.025, 0.4),
}
# In log-likelihood. A smaller gain is likelier to be noise.
_WORTH_A_STEP = 1


def fit_filter(answers: Sequence[Observation]) -> AbilityFilter:
    """Each student's answers must be in their order."""
    if not answers:
        return AbilityFilter((), {})
    difficulties = _Difficulties(answers)
    settings = FilterSettings()
    settings = difficulties.improve(settings, passes=3)
    sample = _whole_students(answers)
    for factor in (2, 1.4) if len(answers) >= _FEWEST_FOR_SETTINGS else ():
        settings = _searched(settings, difficulties.parameters, sample, factor)
        settings = difficulties.improve(settings, passes=2)
    return AbilityFilter(settings, difficulties.parameters)


class _Difficulties:
    """A sum of three: one for all, the mean of the item's concepts', and the item's own."""

    def __init__(self, answers: Sequence[Observation]) -> None:
        self._answers = answers
        self._correct = numpy.array([answer.correct for answer in answers])
        self._places: dict[Hashable, int] = {}
        everywhere = numpy.arange(len(answers))
        counts = numpy.array([len(answer.concepts) for answer in answers])
        concepts = self._placed([concept for answer in answers for concept in answer.concepts])
        items = self._placed([answer.item for answer in answers])
        last = numpy.full(len(answers), len(self._places))
        # For each group: the answer, the parameter and the weight of each of its terms.
        self._groups = (
            (everywhere, last, 1.0, _BASE_SD),
            (everywhere.repeat(counts), concepts, (1 / counts).repeat(counts), _CONCEPT_SD),
            (everywhere, items, 1.0, _ITEM_SD),
        )
        self._values = numpy.zeros(len(self._places) + 1)

    def _placed(self, keys: Sequence[Hashable]) -> Floats:
        return numpy.array([self._places.setdefault(key, len(self._places)) for key in keys])

    @property
    def parameters(self) -> Parameters:
        return {
            key: (value,) for key, value in zip(self._places, self._values.tolist(), strict=False)
        }

    def improve(self, settings: FilterSettings, passes: int) -> FilterSettings:
        for _ in range(passes):
            tracer = AbilityFilter(settings, self.parameters)
            traced = [(chance, tracer.slope) for chance in predictions(tracer, self._answers)]
            chance, slope = numpy.array(traced).T
            self._step(slope * (chance - self._correct), slope**2 * chance * (1 - chance))
            base = FilterSettings().difficulty + float(self._values[-1])
            settings = settings._replace(difficulty=base)
        return settings

    def _step(self, pull: Floats, stiffness: Floats) -> None:
        """Newton's, one group at a time. Each sees what the earlier ones have explained."""
        size = len(self._values)
        for rows, places, weights, deviation in self._groups * 4:
            prior = (numpy.bincount(places, minlength=size) > 0) / deviation**2
            gradient = numpy.bincount(places, weights * pull[rows], size) - prior * self._values
            curvature = numpy.bincount(places, weights * stiffness[rows], size) + 1 / deviation**2
            step = (gradient / curvature).clip(-1, 1)
            self._values += step
            pull = pull - stiffness * numpy.bincount(rows, weights * step[places], len(pull))


def _whole_students(answers: Sequence[Observation]) -> list[Observation]:
    students = list(dict.fromkeys(answer.student for answer in answers))
    chosen = set(students[:: -(-len(answers) // _MOST_FOR_SETTINGS)])
    return [answer for answer in answers if answer.student in chosen]


def _searched(
    settings: FilterSettings, parameters: Parameters, answers: Sequence[Observation], factor: float
) -> FilterSettings:
    correct = numpy.array([answer.correct for answer in answers])

    def loss(tried: FilterSettings) -> float:
        chances = numpy.fromiter(predictions(AbilityFilter(tried, parameters), answers), float)
        return len(answers) * log_loss(chances, correct)

    best = loss(settings)
    for name, (least, most) in _RANGES.items():
        start = settings
        for step in (factor, 1 / factor):
            while True:
                value = min(most, max(least, getattr(settings, name) * step))
                tried = settings._replace(**{name: value})
                if tried == settings or (now := loss(tried)) > best - _WORTH_A_STEP:
                    break
                settings = tried
                best = now
            if settings != start:
                break
    return settings
