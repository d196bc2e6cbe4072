"""From attempts to a matrix with a row for each student and a column for each item."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy
from more_itertools import map_reduce

from journey_contracts.items import LETTERS
from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.item_analysis.figures import ChosenOptions, analyse_items
from journey_mastery.item_analysis.schemas import ItemStatistics
from journey_mastery.numerics import Floats


class ScoreMatrix(NamedTuple):
    columns: list[ScoredAttempt]
    """One attempt on each version of an item."""
    scores: Floats
    choices: list[ChosenOptions]


def score_matrix(attempts: Sequence[ScoredAttempt]) -> ScoreMatrix:
    """Only a student's first attempt on an item counts, as later ones have seen its key."""
    firsts = {(attempt.student, attempt.item): attempt for attempt in reversed(attempts)}.values()
    by_version = map_reduce(firsts, lambda attempt: (attempt.item, attempt.version.number))
    students = sorted({attempt.student for attempt in firsts})
    rows = {student: row for row, student in enumerate(students)}
    matrix = ScoreMatrix([], numpy.full((len(rows), len(by_version)), numpy.nan), [])
    for column, (_, answers) in enumerate(sorted(by_version.items())):
        chosen = numpy.full(len(rows), "")
        for answer in answers:
            matrix.scores[rows[answer.student], column] = answer.score
            chosen[rows[answer.student]] = answer.option or ""
        sample = answers[-1]
        options = LETTERS[: sample.version.options]
        matrix.columns.append(sample)
        matrix.choices.append(ChosenOptions(chosen, options, credited_options(answers, sample.key)))
    return matrix


def credited_options(attempts: Iterable[ScoredAttempt], bank_key: str) -> set[str]:
    """An exam may have been rekeyed, so the keys are the options that earned the mark."""
    votes = Counter[str]()
    for attempt in attempts:
        votes[attempt.option or ""] += 1 if attempt.score >= 0.5 else -1
    return {option for option, count in votes.items() if option and count > 0} or {bank_key}


def item_statistics(attempts: Sequence[ScoredAttempt]) -> tuple[float | None, list[ItemStatistics]]:
    """With KR-20."""
    matrix = score_matrix(attempts)
    kr20, all_figures = analyse_items(matrix.scores, matrix.choices)
    return kr20, [
        ItemStatistics(
            **dict(figures),
            item=sample.item,
            item_version=sample.version.number,
            course=sample.facts.course,
        )
        for sample, figures in zip(matrix.columns, all_figures, strict=True)
    ]
