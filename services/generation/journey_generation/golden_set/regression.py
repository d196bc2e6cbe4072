from collections.abc import Mapping, Sequence
from statistics import fmean
from uuid import UUID

from journey_contracts.base import Model

ALERTING_DROP = 0.05


class ScoringResult(Model):
    composites: dict[UUID, float]
    """By golden item, for those whose run reached the critic."""
    unscored: int
    mean: float | None
    drop: float | None
    """The larger fall since the first scoring or the last, on the items that both scored."""
    alert: str | None


def result_of(
    composites: Mapping[UUID, float], size: int, earlier: Sequence[ScoringResult]
) -> ScoringResult:
    """The last scoring shows a sudden fall, and the first one a slow slide."""
    scored = [result.composites for result in earlier if result.composites]
    falls = [
        fmean(before[item] - composites[item] for item in shared)
        for before in (*scored[:1], *scored[-1:])
        if (shared := before.keys() & composites.keys())
    ]
    drop = round(max(falls), 4) if falls else None
    alert = None
    if drop is not None and drop > ALERTING_DROP:
        alert = f"The golden set's composite score has fallen by {drop:.2f}."
    elif 2 * len(composites) < size:
        alert = f"Only {len(composites)} of the golden set's {size} items could be scored."
    return ScoringResult(
        composites=dict(composites),
        unscored=size - len(composites),
        mean=round(fmean(composites.values()), 4) if composites else None,
        drop=drop,
        alert=alert,
    )
