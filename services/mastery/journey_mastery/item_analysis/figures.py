"""The figures of item analysis: difficulty, point-biserial, options' pull and KR-20."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy

from journey_mastery.item_analysis.irt import calibrate
from journey_mastery.item_analysis.miskey_flags import with_flags
from journey_mastery.item_analysis.schemas import Flag, ItemFigures, Pull
from journey_mastery.numerics import Floats

FEWEST_RESPONSES = 20
NOT_ENOUGH = "not enough data"

_TAIL_SHARE = 0.27
_FEWEST_FOR_DEAD = 30
_DEAD_SHARE = 0.02
_EASY = 0.9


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
    totals = numpy.nansum(scores, axis=1)
    counts = seen.sum(1)
    irt = _irt(scores, enough, priors)
    items = []
    for column, rows in enumerate(seen.T):
        if not enough[column]:
            flags = (Flag.NOT_ENOUGH_DATA,)
            items.append(ItemFigures(responses=rows.sum(), note=NOT_ENOUGH, flags=flags))
            continue
        item_scores = scores[rows, column]
        offered = choices[column] if choices else None
        others = counts[rows] - 1
        rest = numpy.where(others > 0, (totals[rows] - item_scores) / others.clip(min=1), numpy.nan)
        respondents = _Respondents(rest, totals[rows] / counts[rows])
        pulls = respondents.pulls(offered._replace(chosen=offered.chosen[rows])) if offered else ()
        figures = respondents.figures(item_scores, pulls)
        items.append(with_flags(figures.model_copy(update=irt.get(column, {}))))
    return ExamFigures(_kr20(scores[:, enough]), items)


def _irt(scores: Floats, enough: Floats, priors: bool) -> dict[int, dict[str, float]]:
    """Without priors, an item that all got right, or all wrong, has no finite parameters."""
    columns = numpy.flatnonzero(enough)
    if not priors:
        columns = columns[numpy.nanstd(scores[:, columns], axis=0) > 0]
    if len(columns) < (2 if priors else 3):
        return {}
    fitted = calibrate(scores[:, columns], priors=priors)
    return {
        column: {name: round(float(values[index]), 4) for name, values in fitted._asdict().items()}
        for index, column in enumerate(columns.tolist())
    }


class _Respondents:
    """The students who saw an item."""

    def __init__(self, rest: Floats, totals: Floats) -> None:
        self._rest = rest
        self._upper = _tail(totals)
        self._lower = _tail(-totals)

    def figures(self, item_scores: Floats, pulls: tuple[Pull, ...]) -> ItemFigures:
        return ItemFigures(
            responses=len(item_scores),
            difficulty=round(item_scores.mean(), 4),
            point_biserial=_correlation(item_scores, self._rest),
            upper=_mean(item_scores, self._upper),
            lower=_mean(item_scores, self._lower),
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
    size = max(1, round(_TAIL_SHARE * len(scores)))
    rounded = scores.round(9)
    edge = numpy.sort(rounded)[-size]
    above = rounded > edge
    tied = rounded == edge
    weights: Floats = above + tied * (size - above.sum()) / tied.sum()
    return weights


def _mean(values: Floats, weights: Floats) -> float:
    return round(float(numpy.average(values, weights=weights)), 4)


def _correlation(values: Floats, rest: Floats) -> float | None:
    known = ~numpy.isnan(rest)
    values = values[known]
    rest = rest[known]
    if len(rest) < FEWEST_RESPONSES or min(values.std(), rest.std()) < 1e-9:
        return None
    return round(float(numpy.corrcoef(values, rest)[0, 1]), 4)


def _kr20(scores: Floats) -> float | None:
    """Where not all saw each item, each pair's covariance is taken over those who saw both."""
    items = scores.shape[1]
    if items < 2:
        return None
    seen = (~numpy.isnan(scores)).astype(float)
    centred = numpy.nan_to_num(scores - numpy.nanmean(scores, axis=0))
    pairs = seen.T @ seen
    covariances = centred.T @ centred / pairs.clip(min=1)
    between = covariances[(pairs > 1) & ~numpy.eye(items, dtype=bool)]
    if not between.size:
        return None
    total_variance = covariances.trace() + items * (items - 1) * between.mean()
    if total_variance <= 1e-9:
        return None
    return round(float(items * items * between.mean() / total_variance), 4)
