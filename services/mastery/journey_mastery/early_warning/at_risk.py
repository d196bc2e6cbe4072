"""From signs to a risk, and to its reasons in words."""

from collections.abc import Sequence

import numpy

from journey_contracts.base import Model
from journey_mastery.numerics import logistic
from journey_mastery.early_warning.risk_factors import RiskFactors

FEWEST_OUTCOMES, FEWEST_OF_EACH = 50, 10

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
_PRIOR_SD, _INTERCEPT_SD = 0.5, 2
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

    def risk(self, signs: RiskFactors) -> float:
        logit = self.intercept + sum(
            self.weights[name] * it for name, it in signs._asdict().items()
        )
        return float(logistic(numpy.array(logit)))

    def reasons(self, signs: RiskFactors) -> list[str]:
        """What is amiss, with what adds most to the risk first."""
        adds = {name: self.weights[name] * it for name, it in signs._asdict().items()}
        adds["missed"] += adds["missed_beyond_class"]
        class_missed = signs.missed - signs.missed_beyond_class
        said = {
            "missed": signs.missed_beyond_class >= _MISSED_WORTH_SAYING
            and f"Has missed {signs.missed:.0%} of the work due, and the class {class_missed:.0%}.",
            "missed_last": signs.missed_last and "Missed the latest assessment.",
            "late": signs.late and f"Handed in {signs.late:.0%} of their work late.",
            "mean_standing": _below("Their scores average", signs.mean_standing),
            "last_standing": signs.last_standing != signs.mean_standing
            and _below("Their latest score is", signs.last_standing),
            "practice_standing": _below("Their practice is", signs.practice_standing),
            "repeating": signs.repeating and "Has failed this course before.",
        }
        return [str(said[name]) for name in sorted(said, key=lambda it: -adds[it]) if said[name]]


def _below(opening: str, standing: float) -> str | None:
    said = f"{opening} {-standing:.1f} standard deviations below the class."
    return said if standing <= -_WORTH_SAYING else None


def fit_risk(examples: Sequence[tuple[RiskFactors, bool]]) -> RiskModel:
    """Each example says whether the student went on to fail. Too few leave the defaults."""
    failures = sum(failed for _, failed in examples)
    if len(examples) < FEWEST_OUTCOMES or min(failures, len(examples) - failures) < FEWEST_OF_EACH:
        return RiskModel()
    design = numpy.array([(1, *signs) for signs, _ in examples])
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
    return RiskModel(intercept=intercept, weights=RiskFactors(*rest)._asdict(), outcomes=len(examples))
