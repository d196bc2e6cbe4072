"""Whether a file corrects results that were imported before, adds to them, or is another exam."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from more_itertools import map_reduce

from journey_files.text.characters import fold_heading
from journey_mastery.result_imports.schemas import EarlierResults

# A make-up sitting follows its exam within this time.
SAME_EXAM_WITHIN = timedelta(days=60)
# The share of equal answers from which two files may be one exam's.
_ALIKE = 0.8
_ALIKE_WITH_NOTHING_ELSE_SHARED = 0.9
# Two exams can agree by chance in fewer answers, or where nearly all are the same.
_FEWEST_TO_BE_SURE = 20
_FEWEST_UNUSUAL = 5

Cell = tuple[Hashable, str]
"""A student, and the folded name of a question."""
AnswerGrid = Mapping[Cell, str | float | None]
"""The option chosen, or else the score."""


class ResultSet(NamedTuple):
    name: str
    first_day: date
    last_day: date
    answers: AnswerGrid

    def apart_from(self, other: "ResultSet") -> timedelta:
        gap = max(self.first_day - other.last_day, other.first_day - self.last_day)
        return max(gap, timedelta())


class EarlierFile(NamedTuple):
    exam: UUID
    file: UUID
    title: str
    results: ResultSet


class FilePlacement(NamedTuple):
    exam: UUID | None
    """The one that the file belongs to. None for a new one."""
    replaced: list[EarlierFile]
    """Their answers that the new file lacks are removed. Those of another exam move to this one."""


class AmbiguousResults(Exception):
    """Either choice could lose results or count them twice."""


def place_file(
    new: ResultSet, earlier: Sequence[EarlierFile], choice: EarlierResults | None
) -> FilePlacement:
    exam = _same_exam(new, earlier, choice)
    of_exam = [file for file in earlier if file.exam == exam]
    replaced = of_exam if choice is EarlierResults.REPLACE else []
    if choice is None:
        replaced = [file for file in of_exam if _is_corrected_by(new, file)]
    is_repeated = any(_common(new.answers, file.results.answers) for file in of_exam)
    if choice is EarlierResults.REPLACE or not (choice is EarlierResults.SEPARATE or is_repeated):
        others = [file for file in earlier if file.exam != exam]
        replaced = [*replaced, *_same_under_another_name(new, others, choice)]
    return FilePlacement(exam, replaced)


def _common(new: AnswerGrid, old: AnswerGrid) -> list[Cell]:
    return [cell for cell in new if cell in old]


def _agreement(new: AnswerGrid, old: AnswerGrid, common: Sequence[Cell]) -> float:
    return sum(new[cell] == old[cell] for cell in common) / len(common)


def _same_exam(
    new: ResultSet, earlier: Sequence[EarlierFile], choice: EarlierResults | None
) -> UUID | None:
    same_name = [
        file for file in earlier if fold_heading(file.results.name) == fold_heading(new.name)
    ]
    if not same_name:
        return None
    nearest = min(same_name, key=lambda file: new.apart_from(file.results))
    apart = new.apart_from(nearest.results)
    if not apart:
        return nearest.exam
    if choice is EarlierResults.SEPARATE or nearest.results.first_day.year != new.first_day.year:
        return None
    old = _joined([file for file in same_name if file.exam == nearest.exam])
    if choice is None:
        common = _common(new.answers, old)
        if not common:
            return nearest.exam if apart <= SAME_EXAM_WITHIN else None
        if _agreement(new.answers, old, common) < _ALIKE:
            raise AmbiguousResults(
                f'These students have other answers in "{nearest.title}", on another day. '
                "Say whether this file replaces those results, or is a separate exam."
            )
    return nearest.exam


def _joined(files: Sequence[EarlierFile]) -> AnswerGrid:
    return {cell: answer for file in files for cell, answer in file.results.answers.items()}


def _is_corrected_by(new: ResultSet, file: EarlierFile) -> bool:
    """False for another section's file, or for a correction of a few students, which only add."""
    old = file.results.answers
    repeated = len(_common(new.answers, old))
    if 2 * repeated > len(old) or (2 * repeated == len(old) and len(new.answers) >= len(old)):
        return True
    if _rows(new.answers) != _rows(old) or new.apart_from(file.results):
        return False
    if any(isinstance(student, UUID) for student, _ in old.keys() - new.answers.keys()):
        raise AmbiguousResults(
            f'"{file.title}" has the same answers under other students. '
            "Say whether this file replaces those results, or adds to them."
        )
    return True


def _rows(answers: AnswerGrid) -> Counter[frozenset[object]]:
    rows = defaultdict(set)
    for (student, item), answer in answers.items():
        rows[student].add((item, answer))
    return Counter(map(frozenset, rows.values()))


def _same_under_another_name(
    new: ResultSet, others: Sequence[EarlierFile], choice: EarlierResults | None
) -> list[EarlierFile]:
    """The files that hold these same results under another name or year."""
    by_exam = map_reduce(others, attrgetter("exam"))
    candidates = [[file] for file in others]
    candidates += (files for files in by_exam.values() if len(files) > 1)
    files = max(candidates, key=partial(_likeness, new), default=[])
    likeness = _likeness(new, files) if files else _UNLIKE
    if not likeness.is_alike:
        return []
    if not likeness.is_sure and choice is not EarlierResults.REPLACE:
        raise AmbiguousResults(
            f'These results are much like those of "{files[0].title}". '
            "Say whether this file replaces those results, or is a separate exam."
        )
    return files


class _Likeness(NamedTuple):
    equal_answers: float
    is_alike: bool
    is_sure: bool


_UNLIKE = _Likeness(is_sure=False, is_alike=False, equal_answers=0)


def _likeness(new: ResultSet, files: Sequence[EarlierFile]) -> _Likeness:
    old = _joined(files)
    common = _common(new.answers, old)
    size = max(len(new.answers), len(old))
    if 2 * len(common) < size:
        return _UNLIKE
    shares_name_or_day = any(
        fold_heading(file.results.name) == fold_heading(new.name)
        or not new.apart_from(file.results)
        for file in files
    )
    agreement = _agreement(new.answers, old, common)
    if agreement < (_ALIKE if shares_name_or_day else _ALIKE_WITH_NOTHING_ELSE_SHARED):
        return _UNLIKE
    usual = max(Counter(old[cell] for cell in common).values())
    is_telling = len(common) >= _FEWEST_TO_BE_SURE and len(common) - usual >= _FEWEST_UNUSUAL
    is_sure = agreement == 1 and (is_telling or (shares_name_or_day and len(common) == size))
    return _Likeness(agreement * len(common), is_alike=True, is_sure=is_sure)
