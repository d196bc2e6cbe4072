"""Options that are the rows of a matrix, such as arrows under TSH and Free T4."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from journey_contracts.items import MOST_OPTION_COLUMNS
from journey_files.documents.model import Block, Paragraph, Text
from journey_item_bank.formats.blocks import split
from journey_item_bank.formats.lines.line import cells_of, trimmed
from journey_item_bank.formats.numbered.boundaries import FoundQuestion, OptionLines
from journey_item_bank.formats.word.styles import WordStyle

_TAB = re.compile("\t")


class Matrix(NamedTuple):
    headings: list[str]
    rows: list[list[Paragraph]]


def take_matrix(question: FoundQuestion, options: Sequence[list[Block]]) -> Matrix | None:
    """Its headings are the stem's last line, which leaves the stem."""
    firsts = [option[0] for option in options if option and isinstance(option[0], Paragraph)]
    stem = trimmed(question.stem)
    if len(firsts) < len(options) or len(stem) < 2 or not isinstance(stem[-1].block, Paragraph):
        return None
    matrix = None
    if stem[-1].role is WordStyle.COLUMNS:
        matrix = _exported(stem[-1].block, firsts)
    elif not question.is_exported and all(len(option) == 1 for option in options):
        matrix = _typed(stem[-1].block, firsts, is_table=stem[-1].origin is not None)
        if not matrix and _is_ragged(stem[-1].block, firsts):
            matrix = _by_tabs(stem[-1].block, firsts, question.options)
            question.remarks.append(
                "Its options seem to be in columns, with empty cells. Check each entry's column."
            )
    if matrix:
        question.stem = stem[:-1]
    return matrix


def _exported(header: Paragraph, options: Sequence[Paragraph]) -> Matrix | None:
    """Each entry begins with its heading."""
    headings = [cell.text for cell in split(header, _TAB)[1:]]
    rows = [split(option, _TAB) for option in options]
    if not headings or any(len(row) != len(headings) for row in rows):
        return None
    return Matrix(headings, [list(map(_without_heading, row, headings)) for row in rows])


def _without_heading(entry: Paragraph, heading: str) -> Paragraph:
    return Paragraph([Text(entry.text.removeprefix(f"{heading}:").strip())])


def _typed(header: Paragraph, options: Sequence[Paragraph], is_table: bool) -> Matrix | None:
    """The letters may have a heading of their own."""
    rows = [cells_of(option) for option in options]
    headings = [cell.text for cell in cells_of(header)]
    width = max(map(len, rows))
    is_even = is_table or all(len(row) == width for row in rows)
    if not is_even or not 1 < width <= MOST_OPTION_COLUMNS or len(headings) - width not in (0, 1):
        return None
    return Matrix(headings[-width:], [row + [Paragraph()] * (width - len(row)) for row in rows])


def _is_ragged(header: Paragraph, options: Sequence[Paragraph]) -> bool:
    return len(cells_of(header)) > 1 and any(len(cells_of(option)) > 1 for option in options)


def _by_tabs(
    header: Paragraph, options: Sequence[Paragraph], choices: Sequence[OptionLines]
) -> Matrix | None:
    """Where each tab is one column, two in a row leave a cell empty."""
    headings = [cell.text.strip() for cell in split(header, _TAB)[1:]]
    rows = [
        [Paragraph()] * (choice.tabs - 1) + split(option, _TAB)
        for option, choice in zip(options, choices, strict=True)
    ]
    width = len(headings)
    if not all(headings) or not 1 < max(map(len, rows)) == width <= MOST_OPTION_COLUMNS:
        return None
    return Matrix(headings, [row + [Paragraph()] * (width - len(row)) for row in rows])
