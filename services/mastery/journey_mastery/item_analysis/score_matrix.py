"""From attempts to a sheet with a row for each student and a column for each item."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

import numpy

from journey_contracts.items import LETTERS
from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.numerics import Floats
from journey_mastery.item_analysis.figures import ChosenOptions
from journey_mastery.item_analysis.figures import ItemFigures
from journey_mastery.item_analysis.figures import analyse_items


class ItemStatistics(ItemFigures):
    item: UUID
    item_version: int
    course: UUID


class ScoreMatrix(NamedTuple):
    columns: list[ScoredAttempt]
    """One attempt on each version of an item."""
    scores: Floats
    choices: list[ChosenOptions]


def score_matrix(attempts: Sequence[ScoredAttempt]) -> ScoreMatrix:
    """Only a student's first attempt on an item counts, as later ones have seen its key."""
    firsts = {(it.student, it.item): it for it in reversed(attempts)}.values()
    columns = dict(sorted({(it.item, it.edition.version): it for it in firsts}.items()))
    places = {key: place for place, key in enumerate(columns)}
    rows = {student: place for place, student in enumerate(sorted({it.student for it in firsts}))}
    scores = numpy.full((len(rows), len(places)), numpy.nan)
    chosen = numpy.full(scores.shape, "")
    credit = [Counter[str]() for _ in places]
    for each in firsts:
        cell = rows[each.student], places[each.item, each.edition.version]
        scores[cell], chosen[cell] = each.score, each.option or ""
        credit[cell[1]][each.option or ""] += 1 if each.score >= 0.5 else -1
    choices = [
        ChosenOptions(chosen[:, at], LETTERS[: it.edition.options], credited_options(credit[at], it.key))
        for at, it in enumerate(columns.values())
    ]
    return ScoreMatrix(list(columns.values()), scores, choices)


def credited_options(credit: Counter[str], banked: str) -> set[str]:
    """An exam may have been rekeyed, so the keys are the options that earned the mark."""
    return {option for option, votes in credit.items() if option and votes > 0} or {banked}


def item_statistics(attempts: Sequence[ScoredAttempt]) -> tuple[float | None, list[ItemStatistics]]:
    """With KR-20."""
    sheet = score_matrix(attempts)
    kr20, figures = analyse_items(sheet.scores, sheet.choices)
    return kr20, [
        ItemStatistics(
            **dict(each), item=it.item, item_version=it.edition.version, course=it.facts.course
        )
        for it, each in zip(sheet.columns, figures, strict=True)
    ]
