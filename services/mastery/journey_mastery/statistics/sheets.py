"""From attempts to a sheet with a row for each student and a column for each item."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

import numpy

from journey_contracts.items import LETTERS
from journey_mastery.attempts.scoring import Scored
from journey_mastery.numbers import Floats
from journey_mastery.statistics.analysis import Choices, ItemFigures, analyse


class ItemStatistics(ItemFigures):
    item: UUID
    item_version: int
    course: UUID


class Sheet(NamedTuple):
    columns: list[Scored]
    """One attempt on each version of an item."""
    scores: Floats
    choices: list[Choices]


def sheet_of(attempts: Sequence[Scored]) -> Sheet:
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
        Choices(chosen[:, at], LETTERS[: it.edition.options], keys_by(credit[at], it.key))
        for at, it in enumerate(columns.values())
    ]
    return Sheet(list(columns.values()), scores, choices)


def keys_by(credit: Counter[str], banked: str) -> set[str]:
    """An exam may have been rekeyed, so the keys are the options that earned the mark."""
    return {option for option, votes in credit.items() if option and votes > 0} or {banked}


def statistics_of(attempts: Sequence[Scored]) -> tuple[float | None, list[ItemStatistics]]:
    """With KR-20."""
    sheet = sheet_of(attempts)
    kr20, figures = analyse(sheet.scores, sheet.choices)
    return kr20, [
        ItemStatistics(
            **dict(each), item=it.item, item_version=it.edition.version, course=it.facts.course
        )
        for it, each in zip(sheet.columns, figures, strict=True)
    ]
