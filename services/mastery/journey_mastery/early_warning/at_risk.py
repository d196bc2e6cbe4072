"""Decides who is at risk: from risk factors to a chance of failing, with its reasons."""

from collections.abc import Sequence

import numpy

from journey_contracts.base import Model
from journey_mastery.early_warning.risk_factors import RiskFactors
from journey_mastery.numerics import logistic

FEWEST_OUTCOMES = 50
FEWEST_OF_EACH = 10

# Round numbers near those that OULAD gives, for a class of which about one in ten fails.
_DEFAULT_INTERCEPT = -2.5
_DEFAULT_WEIGHTS = RiskFactors(
    missed=1,
    missed_beyond_class=2,
    missed_last=0.5,
    late=0.5,
    mean_standing=-0.8,
    last_standing=-0.3,
    practice_standing=-0.5,
    repeating=0.5,
)
# How far a school's own outcomes may readily move each weight from its default.
_PRIOR_SD = 0.5
_INTERCEPT_SD = 2
_WORTH_SAYING = 0.5
# To have missed what the whole class missed says nothing of one student.
_MISSED_WORTH_SAYING = 0.05


class RiskModel(Model):
    """A logistic regression."""

    intercept: float = _DEFAULT_INTERCEPT
    weights: dict[str, float] = _DEFAULT_WEIGHTS._asdict()
    outcomes: int = 0
    """The past outcomes that it is fitted on. 0 while it is on defaults."""

    @property
    def basis(self) -> str:
        if self.outcomes:
            return f"Fitted on {self.outcomes:,} of this school's past outcomes."
        return (
            "On default weights, so a risk only ranks students. It fits itself once it has "
            f"{FEWEST_OUTCOMES} past outcomes, with {FEWEST_OF_EACH} failures and as many passes."
        )

    def is_at_risk(self, factors: RiskFactors, least_risk: float) -> bool:
        """In a class where many fail, the base rate alone may pass the mark. That is no reason."""
        return self.risk(factors) >= least_risk and bool(self.reasons(factors))

    def risk(self, factors: RiskFactors) -> float:
        return float(logistic(numpy.array(self.intercept + sum(self._terms(factors).values()))))

    def _terms(self, factors: RiskFactors) -> dict[str, float]:
        return {name: self.weights[name] * value for name, value in factors._asdict().items()}

    def reasons(self, factors: RiskFactors) -> list[str]:
        """What is amiss, with what adds most to the risk first."""
        adds = self._terms(factors)
        adds["missed"] += adds["missed_beyond_class"]
        class_missed = factors.missed - factors.missed_beyond_class
        missed = f"Has missed {factors.missed:.0%} of the work due"
        texts = {
            "missed": factors.missed_beyond_class >= _MISSED_WORTH_SAYING
            and f"{missed}, and the class {class_missed:.0%}.",
            "missed_last": factors.missed_last and "Missed the latest assessment.",
            "late": factors.late and f"Handed in {factors.late:.0%} of their work late.",
            "mean_standing": _below("Their scores average", factors.mean_standing),
            "last_standing": factors.last_standing != factors.mean_standing
            and _below("Their latest score is", factors.last_standing),
            "practice_standing": _below("Their practice is", factors.practice_standing),
            "repeating": factors.repeating and "Has failed this course before.",
        }
        return [str(texts[name]) for name in sorted(texts, key=lambda k: -adds[k]) if texts[name]]


def _below(opening: str, standing: float) -> str | None:
    text = f"{opening} {-standing:.1f} standard deviations below the class."
    return text if standing <= -_WORTH_SAYING else None


def fit_risk(examples: Sequence[tuple[RiskFactors, bool]]) -> RiskModel:
    """Each example says whether the student went on to fail. Too few leave the defaults."""
    failures = sum(failed for _, failed in examples)
    if len(examples) < FEWEST_OUTCOMES or min(failures, len(examples) - failures) < FEWEST_OF_EACH:
        return RiskModel()
    design = numpy.array([(1, *factors) for factors, _ in examples])
    failed = numpy.array([outcome for _, outcome in examples])
    default = numpy.array([_DEFAULT_INTERCEPT, *_DEFAULT_WEIGHTS])
    prior = numpy.array([_INTERCEPT_SD, *[_PRIOR_SD] * len(_DEFAULT_WEIGHTS)]) ** -2.0
    weights = numpy.zeros(len(default))
    for _ in range(50):
        risks = logistic(design @ weights)
        curvature = (design.T * risks * (1 - risks)) @ design + numpy.diag(prior)
        gradient = design.T @ (failed - risks) - prior * (weights - default)
        weights += numpy.linalg.solve(curvature, gradient)
    intercept, *rest = weights.round(6).tolist()
    return RiskModel(
        intercept=intercept, weights=RiskFactors(*rest)._asdict(), outcomes=len(examples)
    )
