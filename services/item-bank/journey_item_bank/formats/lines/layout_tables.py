"""Tables that lay out questions and options, as against those that hold a question's data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from journey_contracts.rich_text import MOST_COLUMNS
from journey_files.documents.model import (
    Block,
    Cell,
    Inline,
    Paragraph,
    TableBlock,
    Text,
    paragraphs,
)
from journey_item_bank.formats.blocks import has_objects, shown_words
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.labels import LabelKind, LineLabel, labelled

Grid = list[list[Cell]]

# It keeps the place of an empty cell between two tabs.
_NOTHING = Text("\u200b")
_QUESTION = re.compile(r"(?:question|stem|item)s?(?: text| stem)?:?", re.IGNORECASE)
_CHOICES = re.compile(r"(?:option|choice|answer choice|response)s?:?", re.IGNORECASE)
_FIELD = re.compile(
    r"(?:(?:correct )?answer|ans|key|correct(?: option)?|rationale|explanation|feedback|reference"
    r"|topic|difficulty|(?:learning )?objective|marks?|points):?",
    re.IGNORECASE,
)
_KEY_SIGN = re.compile(r"[*xX✓✔☑✅☒√]|(?i:correct|yes)")
_KEY_COLUMN = re.compile(r"(?i)(?:correct|key|answer)(?: answer)?\??")


def grid(table: TableBlock) -> Grid:
    """A merged cell stands in each place that it covers."""
    rows: list[dict[int, Cell]] = [{} for _ in table.rows]
    for index, cells in enumerate(table.rows):
        column = 0
        for cell in cells:
            while column in rows[index]:
                column += 1
            for row in rows[index : index + max(1, cell.rows)]:
                covered = range(column, min(column + max(1, cell.columns), MOST_COLUMNS))
                row |= dict.fromkeys(covered, cell)
    width = max((max(row, default=-1) + 1 for row in rows), default=0)
    return [[row.get(column) or Cell() for column in range(width)] for row in rows]


def cell_text(cell: Cell) -> str:
    return shown_words(cell.blocks)


def unfolded(table: TableBlock) -> list[Block]:
    """Its cells in reading order, each number or letter joined to the text beside it."""
    rows = [row for row in grid(table) if any(map(_is_filled, row))]
    if not rows:
        return []
    headings = [cell_text(cell) for cell in rows[0]]
    if len(rows) > 1 and any(map(_QUESTION.fullmatch, headings)) and _are_headings(rows[0]):
        return [block for row in rows[1:] for block in _question_row(row, rows[0])]
    if len(rows) > 1 and _has_options_across(rows[0]):
        rows = [list(column) for column in zip(*rows, strict=True)]
    start = next((index for index, row in enumerate(rows) if _is_matrix_row(row)), 0)
    header = [row for row in rows[max(0, start - 2) : start] if _is_header(row)]
    columns = _special_columns(header[-1] if header else [], rows[start:])
    seen: set[int] = set()
    blocks: list[Block] = []
    for row in rows:
        if header and row is header[-1]:
            blocks += _headings([columns.others(heading_row) for heading_row in header])
        elif not any(row is heading_row for heading_row in header):
            blocks += _option(row, columns) or _cells_in_order(row, seen)
    return blocks


class _SpecialColumns(NamedTuple):
    """Those of a table of options that a student must not see."""

    key: int | None
    reason: int | None

    def others(self, row: Sequence[Cell]) -> list[Cell]:
        return [cell for place, cell in enumerate(row) if place not in (self.key, self.reason)]


def _special_columns(header: Sequence[Cell], rows: Grid) -> _SpecialColumns:
    names = list(enumerate(map(cell_text, header)))[2:]
    key = next((place for place, name in names if _KEY_COLUMN.fullmatch(name)), None)
    reason = next((place for place, name in names if wording.RATIONALE.fullmatch(name)), None)
    signs = [text for row in rows if (text := cell_text(row[-1]))]
    is_unnamed = len(rows[0]) > 2 and not (header and cell_text(header[-1]))
    if is_unnamed and len(signs) == 1 and _KEY_SIGN.fullmatch(signs[0]):
        key = len(rows[0]) - 1
    return _SpecialColumns(key, reason)


def _is_filled(cell: Cell) -> bool:
    return bool(cell_text(cell)) or has_objects(cell.blocks)


def _distinct(row: Sequence[Cell]) -> list[Cell]:
    return list({id(cell): cell for cell in row}.values())


def _label(cell: Cell) -> LineLabel | None:
    """If a number or a letter is all that it holds."""
    text = cell_text(cell)
    if len(text) > len("Question 10000."):
        return None
    label, rest = labelled(Paragraph([Text(text + "\t")]))
    return label if label and label.kind is not LabelKind.BULLET and not rest.text.strip() else None


def _are_headings(row: Sequence[Cell]) -> bool:
    names = map(cell_text, row)
    labels = filter(None, map(_label, row))
    is_named = any(_FIELD.fullmatch(name) or _CHOICES.fullmatch(name) for name in names)
    return is_named or any(1 in label.places for label in labels)


def _has_options_across(row: Sequence[Cell]) -> bool:
    labels = [_label(cell) for cell in _distinct(row)]
    labels = labels if labels[0] else labels[1:]
    return len(labels) > 1 and all(
        label and place in label.places for place, label in enumerate(labels)
    )


def _is_matrix_row(row: Sequence[Cell]) -> bool:
    first, *others = _distinct(row)
    label = _leading_label(first)
    return bool(label and 0 in label.places and others and not _has_more_options(label, others))


def _leading_label(cell: Cell) -> LineLabel | None:
    """Alone, or before its text."""
    first = next(iter(cell.blocks), None)
    return _label(cell) or (labelled(first)[0] if isinstance(first, Paragraph) else None)


def _has_more_options(label: LineLabel, cells: Sequence[Cell]) -> bool:
    """Whether a row that begins with this label holds a second option. "A | N | N" does not."""
    for place, cell in enumerate(cells):
        other = _leading_label(cell)
        if other and other.shape._replace(level=0) == label.shape._replace(level=0):
            is_before_text = 0 < place < len(cells) - 1 and not _label(cells[place + 1])
            if (is_before_text or not _label(cell)) and other.places and other.places[0] < 8:
                return True
    return False


def _is_header(row: Sequence[Cell]) -> bool:
    first = _leading_label(row[0])
    return not first and len(row) > 2 and any(_is_filled(cell) for cell in _distinct(row)[1:])


def _headings(header: Grid) -> list[Block]:
    columns = zip(*header, strict=True)
    names = [" ".join(filter(None, map(cell_text, _distinct(column)))) for column in columns]
    if len(names) <= 2:
        return []
    return [Paragraph([Text("\t".join(name or _NOTHING.text for name in names))])]


def _option(row: Sequence[Cell], columns: _SpecialColumns) -> list[Block]:
    """If the row is one option."""
    cells = list(dropwhile(lambda cell: not _is_filled(cell), _distinct(columns.others(row))))
    if len(cells) < 2 or any(len(list(paragraphs(cell.blocks))) > 2 for cell in cells):
        return []
    first, *others = cells
    label = _leading_label(first)
    if not label or not label.places or _has_more_options(label, others):
        return []
    is_key = columns.key is not None and _KEY_SIGN.fullmatch(cell_text(row[columns.key]))
    blocks: list[Block] = [_option_row(first, others, bool(is_key))]
    if columns.reason is not None:
        blocks.append(Paragraph([Text("@ "), *_content(row[columns.reason])]))
    return blocks


def _cells_in_order(row: Sequence[Cell], seen: set[int]) -> Iterator[Block]:
    """`seen` keeps a cell that is merged downward from coming twice."""
    cells = [cell for cell in _distinct(row) if _is_filled(cell) and id(cell) not in seen]
    seen.update(map(id, cells))
    remaining = iter(cells)
    for cell in remaining:
        text = cell_text(cell)
        if _QUESTION.fullmatch(text) or _CHOICES.fullmatch(text):
            continue
        beside = next(remaining, None) if _label(cell) or _FIELD.fullmatch(text) else None
        yield from _joined(cell, beside) if beside else cell.blocks


def _content(cell: Cell) -> list[Inline]:
    lines = [
        [*([paragraph.label, Text(" ")] if paragraph.label else []), *paragraph.content]
        for paragraph in paragraphs(cell.blocks)
    ]
    return [
        Text(" ".join(re.split(r"\s+", inline.text)), inline.style)
        if isinstance(inline, Text)
        else inline
        for line in lines
        for inline in (Text(" "), *line)
    ][1:]


def _option_row(first: Cell, others: Sequence[Cell], is_key: bool) -> Paragraph:
    content = _content(first)
    last = max((place for place, cell in enumerate(others) if _is_filled(cell)), default=0)
    for cell in others[: last + 1]:
        content += [Text("\t"), *(_content(cell) if _is_filled(cell) else [_NOTHING])]
    return Paragraph([Text("*" * is_key), *content])


def _joined(name: Cell, cell: Cell) -> list[Block]:
    label = _label(name)
    is_bare = bool(label and not label.shape.punctuation)
    mark = "" if label or cell_text(name).endswith(":") else ":"
    opening = [*_content(name), Text("\t" if is_bare else f"{mark} ")]
    blocks = list(cell.blocks)
    while len(blocks) > 1 and not _is_filled(Cell(blocks[:1])):
        del blocks[0]
    if blocks and isinstance(first := blocks[0], Paragraph) and not first.label:
        return [replace(first, content=[*opening, *first.content]), *blocks[1:]]
    return [Paragraph(opening), *blocks]


def _question_row(row: Sequence[Cell], header: Sequence[Cell]) -> Iterator[Block]:
    """One row of a table whose headings are such as No., Question, A, B and Answer."""
    number = row[0] if _label(row[0]) else None
    for cell, heading in zip(row, header, strict=True):
        if cell is number or not _is_filled(cell):
            continue
        if _QUESTION.fullmatch(name := cell_text(heading)):
            yield from _joined(number, cell) if number else cell.blocks
        elif _CHOICES.fullmatch(name) or not name:
            yield from cell.blocks
        else:
            yield from _joined(Cell([Paragraph([Text(name)])]), cell)
    yield Paragraph()
