"""A row for each student and a column for each item, with scores or with the options chosen."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple

import numpy

from journey_files.spreadsheets.grids import MOST_ROWS, Grid, UnreadableTable, read_grids
from journey_files.spreadsheets.workbooks.sheets import SheetDetail
from journey_files.text.characters import fold_heading
from journey_mastery.item_analysis.figures import ChosenOptions
from journey_mastery.numerics import Floats
from journey_mastery.result_files.columns import (
    FORM,
    NO_QUESTION,
    NOT_ASKED,
    beside_the_questions,
    cell_at,
    column_of,
    lacking_points,
    question_in,
    score_given,
)
from journey_mastery.result_files.exam_forms import EVERY_FORM, form_name
from journey_mastery.result_files.platform_exports import KeysByForm, normalise_export
from journey_mastery.result_files.score_cells import as_number, as_score

MOST_ITEMS = 2000
Blank = Literal["wrong", "unseen"]

_EMPTY = frozenset({"", "-", ".", "na", "n/a", "nan", "null", "none"})
_SUMMARY = re.compile(r"```|(?:grand )?totals?:?", re.IGNORECASE)
_KEY_HEADING = re.compile(r"(?:answer |correct )?(?:key|answer|option)s?|correct", re.IGNORECASE)
_NO_TABLE = "It needs the items' names, and below them each student's answers."
_FEW_BLANKS = 0.2
_AN_OPTION = 0.05


class ResponseMatrix(NamedTuple):
    items: list[str]
    scores: Floats
    choices: list[ChosenOptions]
    remarks: list[str]


class _NumberedRows(NamedTuple):
    header: list[str]
    rows: list[tuple[int, list[str]]]
    """Numbered, and as wide as the header."""
    remarks: Sequence[str]


def _table(data: bytes, reshape: Callable[[Grid], Grid] = lambda grid: grid) -> _NumberedRows:
    def usual_width(rows: Sequence[Sequence[str]]) -> int:
        widths = Counter(len(row) for row in rows[:2000] if any(row))
        return max(widths, key=lambda width: (widths[width], width), default=0)

    found = [grid for grid in read_grids(data, detail=SheetDetail.SCORES) if usual_width(grid.rows)]
    if not found:
        raise UnreadableTable("The file is empty.")
    if len(found) > 1 and found[0].sheet:
        raise UnreadableTable("The workbook has several sheets. Save the one to read as CSV.")
    # A decimal comma cuts the rows, and leaves the header whole. So in a tie the comma loses.
    grid = max(
        reversed(found),
        key=lambda grid: min(usual_width(grid.rows), max(map(_filled, grid.rows[:50])) + 1),
    )
    if grid.broken_at:
        raise UnreadableTable(f"A quotation mark in row {grid.broken_at} is never closed.")
    plain = reshape(grid)
    # A reshaped header may have fewer names, so it is found among the file's own rows.
    fullest = max(map(_filled, filter(any, grid.rows[:50])), default=0)
    rows = [
        (number, row) for number, row in enumerate(plain.rows, 1 - plain.added_rows) if any(row)
    ]
    least = max(min(2, fullest), fullest - 1)
    starts = (
        index
        for index, (number, _) in enumerate(rows)
        if not number or _filled(grid.rows[number - 1]) >= least
    )
    if (start := next(starts, None)) is None:
        raise UnreadableTable(_NO_TABLE)
    _, header = rows[start]
    body = [
        (number, row)
        for number, row in rows[start + 1 :]
        if row != header and not _SUMMARY.fullmatch(row[0])
    ]
    if len(body) > MOST_ROWS or len(header) > MOST_ITEMS + 10:
        raise UnreadableTable(f"It may have {MOST_ROWS:,} rows and {MOST_ITEMS:,} items at most.")
    for number, row in body:
        if any(row[len(header) :]):
            raise UnreadableTable(f"Row {number} has more cells than the header.")
    padded = [(number, (row + [""] * len(header))[: len(header)]) for number, row in body]
    return _NumberedRows(header, padded, plain.remarks)


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def read_key(data: bytes) -> KeysByForm:
    """A row for each item with its key, or the items in one row and their keys below.

    A column "form" gives each form a key of its own.
    """
    header, numbered, _ = _table(data)
    form_column = column_of(FORM, header)
    by_form = defaultdict(list)
    for _, row in numbered:
        by_form[form_name(cell_at(row, form_column))].append(row)
    header = ["" if place == form_column else heading for place, heading in enumerate(header)]
    return {form: _key(header, rows) for form, rows in (by_form or {EVERY_FORM: []}).items()}


def _key(header: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, str]:
    filled = [place for place, cell in enumerate(header) if cell]
    keys = [place for place in filled if _KEY_HEADING.fullmatch(header[place])]
    if keys and len(filled) > 1:
        names = next(place for place in filled if place != keys[0])
        pairs = [(row[names], row[keys[0]]) for row in rows]
    elif len(rows) == 1:
        pairs = list(zip(header, rows[0], strict=True))
    elif len(filled) == 2:
        pairs = [(row[filled[0]], row[filled[1]]) for row in (header, *rows)]
    else:
        raise UnreadableTable('It needs the columns "item" and "key".')
    key: dict[str, str] = {}
    for item, option in pairs:
        if item and key.setdefault(fold_heading(item), _option(option)) != _option(option):
            raise UnreadableTable(f'It gives two keys for "{item}".')
    return key


@lru_cache(maxsize=1024)
def _option(text: str) -> str:
    """One spelling for "b" and "B", and for "2" and "2.0"."""
    if (text := fold_heading(text)) in _EMPTY:
        return ""
    number = None if text.isalpha() else as_score(text)
    return text.upper() if number is None else f"{number:g}"


def _is_remarks(cells: Iterable[str]) -> bool:
    """Of a column in which nothing could be a score or an option."""
    return all(
        len(cell) != 1 and as_number(cell) is None and score_given(cell) is None
        for cell in map(_option, cells)
    )


def read_responses(data: bytes, key: KeysByForm | None, blank: Blank | None) -> ResponseMatrix:
    by_form = key if key and len(key) > 1 else None
    given = next(iter(key.values())) if key and not by_form else {}
    written, rows, noted = _table(data, partial(normalise_export, keys=by_form, pools_scores=True))
    questions = [question_in(heading) for heading in written]
    header = [question.name for question in questions]
    file_key = {
        fold_heading(question.name): set(map(_option, question.keys))
        for question in questions
        if question.keys
    }
    differing = [name for name in file_key if name in given and given[name] not in file_key[name]]
    accepted = file_key | {name: {option} for name, option in given.items() if option}
    keyed = {place for place, name in enumerate(header) if fold_heading(name) in accepted}
    named = (place for place, name in enumerate(header) if name and not NO_QUESTION.fullmatch(name))
    answered = (at for at in named if at in keyed or not _is_remarks(row[at] for _, row in rows))
    places = sorted(keyed.union(answered))
    beside = beside_the_questions([questions[place] for place in places])
    places = [place for place in places if place in keyed or header[place] not in beside]
    items = [header[place] for place in places]
    if not rows or not items:
        raise UnreadableTable(_NO_TABLE)
    if twice := [name for name, count in Counter(map(fold_heading, items)).items() if count > 1]:
        if set(map(fold_heading, items)) <= {"0", "1"}:
            raise UnreadableTable("Its first row must name the items.")
        raise UnreadableTable(f'Two columns have the heading "{twice[0]}".')
    others = [heading for place, heading in enumerate(header) if heading and place not in places]
    remarks = list(noted)
    if others:
        remarks.append(f"These columns are not items: {', '.join(others)}.")
    if differing:
        remarks.append(f"The file's own key differs on {len(differing):,} items, and is not used.")
    cells = numpy.array([[_option(row[place]) for place in places] for _, row in rows], object)
    empty = cells == ""
    unasked = cells == _option(NOT_ASKED)
    cells[unasked] = ""
    given_scores = {cell: score_given(cell) for cell in set(cells.flat)}
    marked = numpy.array([given_scores[cell] for cell in cells.flat], float).reshape(cells.shape)
    is_marked = ~numpy.isnan(marked)
    cells[is_marked] = ""
    if accepted:
        scores, choices = _marked(cells, items, accepted)
        if not (scores.any() or is_marked.any()):
            raise UnreadableTable(
                "No answer matches the key. Write both in letters, or both in numbers."
            )
    else:
        if lacking := lacking_points([questions[place] for place in places]):
            raise UnreadableTable(lacking)
        points = [as_number(questions[place].points) or 1 for place in places]
        scores = _scores(cells, items, [number for number, _ in rows], points)
        choices = list[ChosenOptions]()
    scores[is_marked] = marked[is_marked]
    blank = blank or ("wrong" if accepted and empty.mean() < _FEW_BLANKS else "unseen")
    scores[empty] = 0 if blank == "wrong" else numpy.nan
    unanswered = empty | unasked
    scores[unasked] = scores[unanswered.all(1)] = scores[:, unanswered.all(0)] = numpy.nan
    if empty.any():
        remarks.append(f"{empty.sum():,} empty cells count as {blank}. --blank changes that.")
    return ResponseMatrix(items, scores, choices, remarks)


def _scores(
    cells: Floats, items: Sequence[str], numbers: Sequence[int], points: Sequence[float]
) -> Floats:
    values = {text: as_number(text) if text else 0 for text in set(cells.flat)}
    scores: Floats = numpy.array([[values[text] for text in row] for row in cells], float) / points
    if (unfit := numpy.argwhere(~(scores <= 1))).size:
        row, column = unfit[0]
        raise UnreadableTable(
            f'Row {numbers[row]}, {items[column]}: "{cells[row, column]}" is no score from 0 to '
            f"{points[column]:g}. If the cells are the options chosen, give --key."
        )
    return scores


def _marked(
    cells: Floats, items: Sequence[str], key: Mapping[str, set[str]]
) -> tuple[Floats, list[ChosenOptions]]:
    if lacking := [item for item in items if not key.get(fold_heading(item))]:
        raise UnreadableTable(f"The key has no answer for {', '.join(lacking[:10])}.")
    keys = [key[fold_heading(item)] for item in items]
    right = [
        [cell in keyed for cell in column] for column, keyed in zip(cells.T, keys, strict=True)
    ]
    scores = numpy.array(right, float).T
    counts = [Counter(filter(None, column)) for column in cells.T]
    # What is no item's key, and is rare everywhere, is a code for an answer that was left out.
    common = {key for tally in counts for key in tally if tally[key] >= _AN_OPTION * tally.total()}
    options = sorted(common.union(*keys))
    return scores, [
        ChosenOptions(column, options, keyed) for column, keyed in zip(cells.T, keys, strict=True)
    ]
