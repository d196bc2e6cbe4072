"""Arrays, and how good a set of predictions is."""

from typing import Any

import numpy
from numpy.typing import NDArray

Floats = NDArray[Any]

_BINS = 10


def logistic(logits: Floats) -> Floats:
    chances: Floats = 1 / (1 + numpy.exp(-logits.clip(-30, 30)))
    return chances


def log_loss(chances: Floats, outcomes: Floats) -> float:
    return float(-(outcomes * numpy.log(chances) + (1 - outcomes) * numpy.log1p(-chances)).mean())


def auc(chances: Floats, outcomes: Floats) -> float | None:
    """Ties count as half. None if all outcomes are alike."""
    _, places, counts = numpy.unique(chances, return_inverse=True, return_counts=True)
    ranks = (counts.cumsum() - (counts - 1) / 2)[places]
    hits = int((outcomes >= 0.5).sum())
    if hits in (0, len(outcomes)):
        return None
    above = ranks[outcomes >= 0.5].sum() - hits * (hits + 1) / 2
    return float(above / (hits * (len(outcomes) - hits)))


def calibration_error(chances: Floats, outcomes: Floats) -> float:
    """The mean gap between what was predicted and what happened, over ten bins of equal width."""
    bins = (chances * _BINS).astype(int).clip(max=_BINS - 1)
    return float(abs(numpy.bincount(bins, chances - outcomes)).sum() / len(chances))
