"""Finds a table by its header, and gathers what is wrong with it by row and column."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeVar

from journey_files.spreadsheets.grids import (
    MAX_SHEET_BYTES,
    MOST_ROWS,
    Grid,
    UnreadableTable,
    read_grids,
)
from journey_files.spreadsheets.workbooks.sheets import CellAddress, Sheet, SheetDetail
from journey_files.text.characters import fold_heading
from journey_runtime.failures.problems import Fault

T = TypeVar("T")

_HEADER_WITHIN = 50
_WIDEST = 1000
_LONGEST_HEADING = 100
_NOTHING = frozenset({"", "-", "–", "—", "n/a", "#n/a", "null"})
_EXCEL_ERROR = re.compile(r"#(?:REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
# A sum under the table, or the end of the block that it was pasted from.
_NO_RECORD = re.compile(r"```|(?:grand )?totals?:?[\d\s.,]*", re.IGNORECASE)
_BROKEN = "A quotation mark here is never closed, or a cell has over 131,072 characters."
_LIST_SEPARATOR = re.compile(r"[;,|\n]")


def _heading_key(heading: str) -> str:
    plain = re.sub(r"\(.*?\)|['’]s\b", "", fold_heading(heading)).replace("#", "number")
    key = re.sub(r"[\W_]+", "", plain).removesuffix("s")
    # "% A" is about column A, and is not that column.
    return key + "".join(re.findall("[%?]", heading)) if len(key) == 1 else key


@dataclass(frozen=True)
class Column:
    heading: str
    """As an export writes it."""
    also: str = field(default="", compare=False)
    """Other headings that mean it, the likeliest first, with commas between."""
    longest: int = 255
    required: bool = field(default=False, compare=False)
    literal: bool = False
    """Whether "-" and "N/A" are values here, and not ways to leave a cell empty."""

    def __hash__(self) -> int:
        # Every cell is looked up by its column, and a text keeps its hash.
        return hash(self.heading)

    @property
    def keys(self) -> list[str]:
        return [_heading_key(name) for name in [self.heading, *self.also.split(",")] if name]


@dataclass
class Row:
    table: "Table"
    number: int
    cells: Mapping[Column, str]
    written: Sequence[str] = ()
    """Every cell, under the table's `header`."""

    def __getitem__(self, column: Column) -> str:
        return self.cells.get(column, "")

    def unread(self) -> list[tuple[str, str]]:
        """The heading and the text of each filled cell in a column that is not read."""
        read = set(self.table.places.values())
        cells = enumerate(zip(self.table.header, self.written, strict=False))
        return [
            (heading, text)
            for place, (heading, text) in cells
            if place not in read and text.casefold() not in _NOTHING
        ]

    def place_of(self, column: Column) -> CellAddress:
        """In the table's `source`."""
        return self.number - 1, self.table.places[column]

    def fault(self, column: Column | None, message: str) -> None:
        self.table.faults.append(self._at(column, message))

    def remark(self, column: Column | None, message: str) -> None:
        self.table.remarks.append(self._at(column, message))

    def needed(self, column: Column) -> str:
        if not self[column]:
            self.fault(column, "This is empty. Fill it in.")
        return self[column]

    def listed(self, column: Column, is_one: Callable[[str], bool] = lambda _: False) -> list[str]:
        """`is_one` knows the values that have a comma of their own."""
        cell = self[column]
        pieces = [cell] if is_one(cell) else cell.split("; ")
        parts = [
            part
            for piece in pieces
            for part in ([piece] if is_one(piece) else _LIST_SEPARATOR.split(piece))
        ]
        return list(dict.fromkeys(part.strip() for part in parts if part.strip()))

    def one_of(self, column: Column, known: Mapping[str, T], what: str) -> T | None:
        """`known` has folded keys."""
        if self[column] and fold_heading(self[column]) not in known:
            self.fault(column, f'"{self[column]}" is not {what}.')
        return known.get(fold_heading(self[column]))

    def _at(self, column: Column | None, message: str) -> Fault:
        heading = column and self.table.headings.get(column, column.heading)
        return Fault(row=self.number, column=heading, message=message)


@dataclass
class Table:
    sheet: str | None
    headings: dict[Column, str]
    """As the file spells and orders them."""
    ignored: list[str]
    rows: list[Row] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    remarks: list[Fault] = field(default_factory=list)
    source: Sheet | None = None
    """In a workbook, how its cells look."""
    places: Mapping[Column, int] = field(default_factory=dict)
    header: Sequence[str] = ()
    header_row: int = 0
    encoding_warning: str | None = None
    """Apart from the remarks, since it can quote people's names."""

    def ignore(self, column: Column) -> None:
        """For one whose heading turns out to mean something else."""
        self.ignored.append(self.headings.pop(column))
        self.places = {other: place for other, place in self.places.items() if other != column}


class Layout(NamedTuple):
    columns: Sequence[Column]
    sheets: str = ""
    """Names that its sheet may have, with commas between. They decide between sheets that fit."""
    further: Callable[[str], Column | None] | None = None
    """The column for a heading that none of the others has."""
    most_rows: int = MOST_ROWS
    most_bytes: int = MAX_SHEET_BYTES
    reshape: Callable[[Grid], Grid] = lambda grid: grid
    """Rewrites another program's export, before the header is looked for."""
    detail: SheetDetail = SheetDetail.CODES
    read_cell: Callable[[str], tuple[str, Sequence[str]]] | None = None
    """Gives the text that a cell's markup shows, and remarks on what that leaves out."""


class _Header(NamedTuple):
    grid: Grid
    line: int
    places: dict[Column, int]


def read_table(data: bytes, layout: Layout, sheet: str | None = None) -> Table:
    """Raises UnreadableTable if there is no table. Faults of single rows are left in it."""
    found = [layout.reshape(grid) for grid in read_grids(data, layout.most_bytes, layout.detail)]
    header = _header(found, layout, sheet)
    grid = header.grid
    places = dict(header.places)
    if layout.further and any(grid.rows[header.line][_WIDEST:]):
        raise UnreadableTable(f"The table has over {_WIDEST:,} columns. Split it.")
    written = [heading[:_LONGEST_HEADING] for heading in grid.rows[header.line][:_WIDEST]]
    hidden = _hidden_columns(grid)
    for place, heading in _visible_first(written, hidden):
        is_free = heading and place not in places.values()
        if is_free and layout.further and (column := layout.further(heading)):
            places.setdefault(column, place)
    read = {place: column for column, place in places.items()}
    table = Table(
        grid.sheet,
        headings={read[place]: written[place] for place in sorted(read)},
        ignored=[heading for place, heading in enumerate(written) if heading and place not in read],
        source=grid.source,
        places=places,
        header=written,
        header_row=header.line + 1 - grid.added_rows,
        encoding_warning=grid.encoding_warning,
    )
    table.remarks += (Fault(row=0, column=None, message=remark) for remark in grid.remarks)
    top = Row(table, table.header_row, {})
    taken = {*read, *hidden}
    unread = {_heading_key(other) for at, other in enumerate(written) if other and at not in taken}
    for column, heading in table.headings.items():
        if _heading_key(heading) in unread:
            top.fault(column, "Two columns have this heading. Delete or rename one.")
    body = [
        (number, cells)
        for number, cells in enumerate(grid.rows[header.line + 1 :], top.number + 1)
        # Pasting two exports together repeats the header.
        if any(cells) and cells != written and not _NO_RECORD.fullmatch(" ".join(cells).strip())
    ]
    if len(body) > layout.most_rows:
        raise UnreadableTable(f"The table has over {layout.most_rows:,} rows. Split it.")
    for number, cells in body:
        row = _row(table, number, cells, layout)
        if grid.sheet is None and any(cells[len(written) :]):
            row.fault(None, "It has more cells than the header. Put quotes round its text.")
        elif any(row.cells.values()):
            table.rows.append(row)
    if grid.broken_at is not None:
        Row(table, grid.broken_at, {}).fault(None, _BROKEN)
    if grid.source:
        _remark_on_unseen(table, grid.source)
    if not table.rows and not table.faults:
        raise UnreadableTable("The table has a header and no rows.")
    return table


def _remark_on_unseen(table: Table, source: Sheet) -> None:
    """A filter hides rows too, and a student's must not be lost for that."""
    hidden = [row for row in table.rows if row.number - 1 in source.hidden_rows]
    if hidden:
        hidden[0].remark(None, f"Hidden rows, such as this, were read too: {len(hidden):,}.")
    columns = {place: column for column, place in table.places.items()}
    for row, place in source.struck_cells():
        if place in columns:
            Row(table, row + 1, {}).remark(columns[place], "This is struck out, and was not read.")


def _hidden_columns(grid: Grid) -> Collection[int]:
    return grid.source.hidden_columns if grid.source else ()


def _visible_first(cells: Sequence[str], hidden: Collection[int]) -> list[tuple[int, str]]:
    return sorted(enumerate(cells[:_WIDEST]), key=lambda cell: cell[0] in hidden)


def _row(table: Table, number: int, cells: Sequence[str], layout: Layout) -> Row:
    texts = {column: cells[place] for column, place in table.places.items() if place < len(cells)}
    if layout.read_cell:
        for column, written in texts.items():
            texts[column], remarks = layout.read_cell(written)
            for remark in remarks:
                Row(table, number, {}).remark(column, remark)
    filled = {
        column: text
        for column, text in texts.items()
        if text.casefold() not in _NOTHING or (text and column.literal)
    }
    row = Row(table, number, filled, cells)
    for column, text in row.cells.items():
        if len(text) > column.longest:
            row.fault(column, f"This has over {column.longest:,} characters. Shorten it.")
        elif _EXCEL_ERROR.fullmatch(text):
            row.fault(column, f"The formula here gives {text}. Mend it.")
    return row


def _header(found: Sequence[Grid], layout: Layout, sheet: str | None) -> _Header:
    if not any(any(cells) for grid in found for cells in grid.rows):
        raise UnreadableTable("The file is empty.")
    names = ", ".join(f'"{grid.sheet}"' for grid in found if grid.sheet)
    if sheet is not None and names:
        found = [grid for grid in found if fold_heading(grid.sheet or "") == fold_heading(sheet)]
        if not found:
            raise UnreadableTable(f'There is no sheet "{sheet}". The sheets are {names}.')
    required = [column for column in layout.columns if column.required]
    candidates = [_best_line(grid, layout.columns, required) for grid in found]
    fitting = [
        header for header in candidates if header.places and header.places.keys() >= {*required}
    ]
    if not fitting:
        nearest = max((header.places for header in candidates), key=len, default={})
        lacking = ", ".join(f'"{column.heading}"' for column in required if column not in nearest)
        known = ", ".join(column.heading for column in layout.columns)
        raise UnreadableTable(
            f"No row near the top has the heading {lacking or 'of a known column'}. "
            f"The columns that are read are: {known}."
        )
    if not names:
        return max(fitting, key=lambda header: len(header.places))
    usual = Column("", layout.sheets).keys
    named = [header for header in fitting if _heading_key(header.grid.sheet or "") in usual]
    if len(named or fitting) > 1:
        choice = ", ".join(f'"{header.grid.sheet}"' for header in named or fitting)
        raise UnreadableTable(
            f"Several sheets have these columns: {choice}. Name the sheet to read."
        )
    return (named or fitting)[0]


def _best_line(grid: Grid, columns: Sequence[Column], required: Sequence[Column]) -> _Header:
    filled = (line for line, cells in enumerate(grid.rows) if any(cells))
    headers = [
        _Header(grid, line, _places(grid.rows[line], columns, _hidden_columns(grid)))
        for line in islice(filled, _HEADER_WITHIN)
    ]

    def likeness(header: _Header) -> tuple[bool, int]:
        if header.places.keys() >= {*required}:
            return True, len(header.places)
        # Cells such as "A" and "B" are found below a header too.
        return False, sum(len(column.heading) > 1 for column in header.places)

    return max(headers, key=likeness, default=_Header(grid, 0, {}))


def _places(
    cells: Sequence[str], columns: Sequence[Column], hidden: Collection[int]
) -> dict[Column, int]:
    """A column's own heading counts before another column's second name for it.

    A hidden column counts only where no visible one will do.
    """
    free: dict[str, int] = {}
    for place, cell in _visible_first(cells, hidden):
        free.setdefault(_heading_key(cell[:_LONGEST_HEADING]), place)
    places: dict[Column, int] = {}
    wishes = [(rank, key, column) for column in columns for rank, key in enumerate(column.keys)]
    for _, key, column in sorted(
        wishes, key=lambda wish: (free.get(wish[1]) in hidden, wish[0] > 0)
    ):
        if column not in places and key in free:
            places[column] = free.pop(key)
    return places
