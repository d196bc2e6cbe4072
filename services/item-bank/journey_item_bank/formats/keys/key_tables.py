"""Keys as bare pairs of a number and a letter, in a line of text or in a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from journey_files.documents.model import Cell, Paragraph, TableBlock, Text
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.layout_tables import cell_text, grid
from journey_item_bank.formats.lines.line import PaperLine

_NUMBER = r"(?:(?:question|q)\.?\s?)?(\d{1,5})"
_KEY = r"\(?[^\W\d_](?:\s?(?:[,&/+]|and|or)\s?[^\W\d_](?!\w))*\)?|(?-i:[A-H]{2,4})|true|false"
_PAIR = re.compile(rf"[\s,;|]*{_NUMBER}\s?[.):=|–—-]*\s*({_KEY})(?![^\W\d])\.?", re.IGNORECASE)
_NUMBER_CELL = re.compile(rf"{_NUMBER}[.):]?", re.IGNORECASE)
_KEY_CELL = re.compile(rf"(?:{_KEY})\.?", re.IGNORECASE)
_KEY_HEADING = re.compile(r"(?i)(?:correct )?(?:answer|ans|key|option)s?|correct")
_EXPLANATION_HEADING = re.compile(r"(?i)rational|explan|reason|feedback|comment|why|note|justif")
_SIGN = re.compile(r"[*xX✓✔☑✅☒√●•■]")
_MOST_HEADER_ROWS = 2


@dataclass
class ListedKey:
    number: int | None
    """None in a list of bare letters."""
    answer: Paragraph
    explanation: list[PaperLine] = field(default_factory=list)
    heading: str = ""
    """What stands above it, if it is the first of a section."""


class _Column(NamedTuple):
    heading: str
    texts: list[str]
    cells: list[Cell]

    def has_only(self, pattern: re.Pattern[str]) -> bool:
        return all(map(pattern.fullmatch, filter(None, self.texts)))

    @property
    def has_letters(self) -> bool:
        filled = list(filter(None, self.texts))
        return 2 * sum(bool(_KEY_CELL.fullmatch(text)) for text in filled) > len(filled)


def text_keys(text: str) -> list[ListedKey]:
    """As in "1. B  2. C", if the text holds nothing else."""
    keys = []
    end = 0
    while found := _PAIR.match(text, end):
        keys.append(_key(found[1], found[2]))
        end = found.end()
    return [] if text[end:].strip(" ,;|") else keys


def bare_keys(text: str) -> list[ListedKey]:
    """As in "B, C, A"."""
    letters = re.split(r"[\s,;]+", text.strip().removesuffix("."))
    is_bare = all(len(letter) == 1 and letter.isalpha() for letter in letters)
    return [ListedKey(None, Paragraph([Text(letter)])) for letter in letters if is_bare]


def row_keys(upper: str, lower: str) -> list[ListedKey]:
    """A typed row of numbers above a row of letters."""
    if not upper.rstrip()[-1:].isdecimal():
        return []
    rows = [upper.split(), lower.split()]
    return _across(rows) if len(rows[0]) == len(rows[1]) else []


def table_keys(table: TableBlock, is_headed: bool = False) -> list[ListedKey]:
    """With no heading above it or in it, only a table of numbers and letters is a key."""
    cells = grid(table)
    rows = [[cell_text(cell) for cell in row] for row in cells]
    texts = [text for row in rows for text in row if text]
    in_cells = [text_keys(text) for text in texts if not _is_title(text)]
    if in_cells and all(in_cells):
        return [key for keys in in_cells for key in keys]
    return _across(rows) or _down(cells, rows, is_headed)


def _is_title(text: str) -> bool:
    return len(text) < 100 and bool(wording.KEY_HEADING.fullmatch(text))


def _key(number: str, answer: str) -> ListedKey:
    return ListedKey(int(number), Paragraph([Text(answer)]))


def _across(rows: Sequence[Sequence[str]]) -> list[ListedKey]:
    keys: list[ListedKey] = []
    numbers: dict[int, str] = {}
    for row in rows:
        filled = {column: text for column, text in enumerate(row) if text}
        name = filled.get(0, "")
        if name == "Q" or not (_NUMBER_CELL.fullmatch(name) or _KEY_CELL.fullmatch(name)):
            filled.pop(0, None)
        found = {column: _NUMBER_CELL.fullmatch(text) for column, text in filled.items()}
        if len(found) > 1 and all(found.values()):
            numbers = {column: number[1] for column, number in found.items() if number}
        elif numbers and all(map(_KEY_CELL.fullmatch, filled.values())):
            keys += [_key(numbers[at], text) for at, text in filled.items() if at in numbers]
        elif numbers:
            return []
    return keys


def _down(
    cells: Sequence[Sequence[Cell]], rows: Sequence[Sequence[str]], is_headed: bool
) -> list[ListedKey]:
    top = enumerate(rows[: _MOST_HEADER_ROWS + 1])
    first = next((index for index, row in top if row and _NUMBER_CELL.fullmatch(row[0])), None)
    if first is None:
        return []
    columns = [
        _Column(
            heading=rows[first - 1][place] if first else "",
            texts=[row[place] for row in rows[first:]],
            cells=[row[place] for row in cells[first:]],
        )
        for place in range(len(rows[0]))
    ]
    if not columns[0].has_only(_NUMBER_CELL):
        return []
    starts = [0, *(at for at in range(2, len(columns) - 1) if _counts_on(columns[at], columns[0]))]
    return [
        key
        for start, end in pairwise([*starts, len(columns)])
        for key in _keys_beside(columns[start], columns[start + 1 : end], is_headed)
    ]


def _counts_on(column: _Column, first: _Column) -> bool:
    """A long key goes on in further columns. A column of points holds numbers too."""
    numbers = [int(found[1]) for found in map(_NUMBER_CELL.fullmatch, column.texts) if found]
    is_rising = bool(numbers) and all(earlier < later for earlier, later in pairwise(numbers))
    return column.heading == first.heading and is_rising and column.has_only(_NUMBER_CELL)


def _keys_beside(
    numbers: _Column, columns: Sequence[_Column], is_headed: bool
) -> Iterator[ListedKey]:
    bubbles = [column for column in columns if _KEY_CELL.fullmatch(column.heading)]
    is_bubble_sheet = len(bubbles) > 1 and all(column.has_only(_SIGN) for column in columns)
    answers = _answer_columns(columns, is_headed)
    explanations = [
        column
        for column in columns
        if not any(column is answer for answer in answers)
        and (not column.heading or _EXPLANATION_HEADING.search(column.heading))
    ]
    for row, number in enumerate(map(_NUMBER_CELL.fullmatch, numbers.texts)):
        if number and is_bubble_sheet:
            filled = (column.heading for column in bubbles if column.texts[row])
            yield _key(number[1], ",".join(filled))
        elif number and answers:
            keys = [_key(number[1], column.texts[row]) for column in answers]
            keys[0].explanation = [
                PaperLine.of(block) for why in explanations for block in why.cells[row].blocks
            ]
            yield from keys


def _answer_columns(columns: Sequence[_Column], is_headed: bool) -> list[_Column]:
    """Two of them are the keys of two versions, which hold a question if they differ."""
    lettered = [column for column in columns if column.has_letters]
    named = [column for column in columns if _KEY_HEADING.fullmatch(column.heading)]
    if is_headed:
        return named or lettered or list(columns[:1])
    # Otherwise it may be a table of whole questions.
    has_questions = any(
        _KEY_CELL.fullmatch(column.heading) or re.match("(?i)question|stem|option", column.heading)
        for column in columns
    )
    if has_questions or (len(columns) > 1 and not named):
        return []
    return [column for column in named or lettered if column.has_letters]
