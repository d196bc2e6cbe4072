"""Item analysis: the classical figures, IRT, and what is worth a teacher's look."""

import math
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy

from journey_contracts.base import Model
from journey_mastery.numerics import Floats
from journey_mastery.item_analysis.irt import calibrate

FEWEST_RESPONSES = 20
NOT_ENOUGH = "not enough data"

_TAIL = 0.27
_FEWEST_FOR_DEAD, _DEAD_SHARE, _EASY = 30, 0.02, 0.9
_WEAK, _RIVAL_SHARE = 0.1, 0.05
# One-sided, at 1%: an exam has hundreds of options, and each false alarm costs a teacher's trust.
_SURE = 2.33


class Flag(StrEnum):
    MISKEY = "miskey"
    DEAD_DISTRACTOR = "dead_distractor"
    LOW_DISCRIMINATION = "low_discrimination"
    NOT_ENOUGH_DATA = "not_enough_data"


class Pull(Model):
    option: str
    is_key: bool
    share: float
    upper: float | None
    """Its share among the best 27%."""
    lower: float | None
    correlation: float | None
    """Of choosing it, with the score on the other items."""
    is_dead: bool


class ItemFigures(Model):
    """With too few responses, all that would be computed is null."""

    responses: int
    note: str | None = None
    difficulty: float | None = None
    """The share who got it right."""
    point_biserial: float | None = None
    """With the score on the other items."""
    upper: float | None = None
    """The share of the best 27% who got it right."""
    lower: float | None = None
    a: float | None = None
    b: float | None = None
    a_error: float | None = None
    b_error: float | None = None
    options: tuple[Pull, ...] = ()
    likely_key: str | None = None
    """For a probable miskey, the option that the better students chose."""
    flags: tuple[Flag, ...] = ()


class ChosenOptions(NamedTuple):
    """What the students chose on one item. An empty text stands for no known choice."""

    chosen: Floats
    options: Sequence[str]
    keys: Collection[str]


class ExamFigures(NamedTuple):
    kr20: float | None
    items: list[ItemFigures]


def analyse_items(
    scores: Floats, choices: Sequence[ChosenOptions | None] = (), *, priors: bool = True
) -> ExamFigures:
    """A row is a student, and NaN an item that was not seen."""
    seen = ~numpy.isnan(scores)
    enough = seen.sum(0) >= FEWEST_RESPONSES
    totals, counts = numpy.nansum(scores, axis=1), seen.sum(1)
    irt = _irt(scores, enough, priors)
    items = []
    for place, rows in enumerate(seen.T):
        if not enough[place]:
            flags = (Flag.NOT_ENOUGH_DATA,)
            items.append(ItemFigures(responses=rows.sum(), note=NOT_ENOUGH, flags=flags))
            continue
        own, offered = scores[rows, place], choices[place] if choices else None
        others = counts[rows] - 1
        rest = numpy.where(others > 0, (totals[rows] - own) / others.clip(min=1), numpy.nan)
        group = _Group(rest, totals[rows] / counts[rows])
        pulls = group.pulls(offered._replace(chosen=offered.chosen[rows])) if offered else ()
        items.append(_flagged(group.figures(own, pulls).model_copy(update=irt.get(place, {}))))
    return ExamFigures(_kr20(scores[:, enough]), items)


def _irt(scores: Floats, enough: Floats, priors: bool) -> dict[int, dict[str, float]]:
    """Without priors, an item that all got right, or all wrong, has no finite parameters."""
    places = numpy.flatnonzero(enough)
    if not priors:
        places = places[numpy.nanstd(scores[:, places], axis=0) > 0]
    if len(places) < (2 if priors else 3):
        return {}
    fitted = calibrate(scores[:, places], priors=priors)
    return {
        place: {name: round(float(it[at]), 4) for name, it in fitted._asdict().items()}
        for at, place in enumerate(places.tolist())
    }


class _Group:
    """The students who saw an item."""

    def __init__(self, rest: Floats, whole: Floats) -> None:
        self._rest = rest
        self._upper, self._lower = _tail(whole), _tail(-whole)

    def figures(self, own: Floats, pulls: tuple[Pull, ...]) -> ItemFigures:
        return ItemFigures(
            responses=len(own),
            difficulty=round(own.mean(), 4),
            point_biserial=_correlation(own, self._rest),
            upper=_mean(own, self._upper),
            lower=_mean(own, self._lower),
            options=pulls,
        )

    def pulls(self, choices: ChosenOptions) -> tuple[Pull, ...]:
        known = choices.chosen != ""
        # Those who left it out are few. Many unknown choices mean that only scores were sent.
        if known.sum() < max(FEWEST_RESPONSES, len(known) / 2):
            return ()
        right = numpy.isin(choices.chosen, list(choices.keys)).sum() / known.sum()
        can_die = known.sum() >= _FEWEST_FOR_DEAD and right < _EASY
        pulls = []
        for option in choices.options:
            chose = (choices.chosen == option).astype(float)
            is_key = option in choices.keys
            pulls.append(
                Pull(
                    option=option,
                    is_key=is_key,
                    share=round(chose.mean(), 4),
                    upper=_mean(chose, self._upper),
                    lower=_mean(chose, self._lower),
                    correlation=_correlation(chose, self._rest),
                    is_dead=bool(can_die and not is_key and chose.mean() < _DEAD_SHARE),
                )
            )
        return tuple(pulls)


def _tail(scores: Floats) -> Floats:
    """Each student's weight in the best 27%. Those who tie at its edge share what is left."""
    size = max(1, round(_TAIL * len(scores)))
    rounded = scores.round(9)
    edge = numpy.sort(rounded)[-size]
    above, tied = rounded > edge, rounded == edge
    weights: Floats = above + tied * (size - above.sum()) / tied.sum()
    return weights


def _mean(values: Floats, weights: Floats) -> float:
    return round(float(numpy.average(values, weights=weights)), 4)


def _correlation(values: Floats, rest: Floats) -> float | None:
    known = ~numpy.isnan(rest)
    values, rest = values[known], rest[known]
    if len(rest) < FEWEST_RESPONSES or min(values.std(), rest.std()) < 1e-9:
        return None
    return round(float(numpy.corrcoef(values, rest)[0, 1]), 4)


def _flagged(item: ItemFigures) -> ItemFigures:
    own, noise = item.point_biserial, 1 / math.sqrt(item.responses)
    rivals = [
        (each.correlation, each.option)
        for each in item.options
        if not each.is_key and each.share >= _RIVAL_SHARE and each.correlation is not None
    ]
    pull, rival = max(rivals, default=(0.0, None))
    is_outdone = pull > _SURE * noise and (own or 0) < min(_WEAK, pull)
    is_miskeyed = is_outdone or (own or 0) < -_SURE * noise
    raised = {
        Flag.MISKEY: is_miskeyed,
        Flag.DEAD_DISTRACTOR: any(each.is_dead for each in item.options),
        Flag.LOW_DISCRIMINATION: own is not None and own < _WEAK,
    }
    flags = tuple(flag for flag, holds in raised.items() if holds)
    likely = rival if is_miskeyed and pull > 0 else None
    return item.model_copy(update={"flags": flags, "likely_key": likely})


def _kr20(scores: Floats) -> float | None:
    """Where not all saw each item, each pair's covariance is taken over those who saw both."""
    items = scores.shape[1]
    if items < 2:
        return None
    seen = (~numpy.isnan(scores)).astype(float)
    centred, pairs = numpy.nan_to_num(scores - numpy.nanmean(scores, axis=0)), seen.T @ seen
    covariances = centred.T @ centred / pairs.clip(min=1)
    between = covariances[(pairs > 1) & ~numpy.eye(items, dtype=bool)]
    if not between.size:
        return None
    whole = covariances.trace() + items * (items - 1) * between.mean()
    return round(float(items * items * between.mean() / whole), 4) if whole > 1e-9 else None
