"""Ruled tables. pdfplumber finds the cells; the rules and the words are PDFium's, for speed."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from journey_ingest.parsing.pdf.page.drawings import Rule
from journey_ingest.parsing.pdf.page.lines import Line, build_lines, table_row
from journey_ingest.parsing.pdf.page.words import Word, turned

_SLACK = 3
_MOST_CROSSINGS = 6000


class _Cell(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(eq=False)
class _Grid:
    cells: list[_Cell]
    words: dict[_Cell, list[Word]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.xs = sorted({x for cell in self.cells for x in (cell.left, cell.right)})
        self.ys = sorted({y for cell in self.cells for y in (cell.top, cell.bottom)})
        self.slots = {
            (row, column): cell
            for cell in self.cells
            for row in range(self.ys.index(cell.top), self.ys.index(cell.bottom))
            for column in range(self.xs.index(cell.left), self.xs.index(cell.right))
        }

    def take(self, word: Word) -> bool:
        row = bisect_right(self.ys, word.baseline - 0.3 * word.style.size) - 1
        column = bisect_right(self.xs, (word.left + word.right) / 2) - 1
        cell = self.slots.get((row, column))
        if cell:
            self.words.setdefault(cell, []).append(word)
        return cell is not None

    def is_table(self) -> bool:
        """A frame, or the grid behind a plot, has text in too few of its cells."""
        rows = {cell.top for cell in self.words}
        columns = {cell.left for cell in self.words}
        return len(rows) > 1 and len(columns) > 1 and len(self.words) * 4 >= len(self.cells)

    def rows(self) -> Iterator[Line]:
        contents = {cell: build_lines(words) for cell, words in self.words.items()}
        columns = sorted({self.xs.index(cell.left) for cell in contents})
        for row in sorted({self.ys.index(cell.top) for cell in contents}):
            # A cell merged downward speaks for each of its rows; one merged across, only once.
            cells = [(self.slots.get((row, column)), self.xs[column]) for column in columns]
            band = [contents.get(cell, []) if cell and cell.left == x else [] for cell, x in cells]
            yield from _band(band)


def lines_with_tables(words: list[Word], rules: list[Rule], angle: int) -> list[Line]:
    """Each table's rows stand where its first word was drawn."""
    grids = _find_grids(rules, angle) if words else []
    owners = [
        next((grid for grid in grids if word.style.angle == angle and grid.take(word)), None)
        for word in words
    ]
    tables = {grid for grid in grids if grid.is_table()}
    unwritten = set(tables)
    lines: list[Line] = []
    owned = zip((owner if owner in tables else None for owner in owners), words, strict=True)
    for table, run in groupby(owned, key=lambda pair: pair[0]):
        if table is None:
            lines += build_lines(word for _, word in run)
        elif table in unwritten:
            unwritten.remove(table)
            lines += table.rows()
    return lines


def _band(cells: list[list[Line]]) -> list[Line]:
    """The text between two rules: one row, or several where only some rows are ruled."""
    filled = [cell for cell in cells if cell]
    first = filled[0]
    figures = [cell for cell in filled if all(line.text[:1].isdigit() for line in cell)]
    stacked = len(first) > 1 and sum(len(cell) == len(first) for cell in figures) * 2 > len(filled)
    if not stacked:
        return [table_row(cells)]
    return [
        table_row([[line for line in cell if _nearest(first, line) is leader] for cell in cells])
        for leader in first
    ]


def _nearest(leaders: list[Line], line: Line) -> Line:
    return min(leaders, key=lambda leader: abs(leader.baseline - line.baseline))


def _find_grids(rules: list[Rule], angle: int) -> list[_Grid]:
    edges = [edge for rule in rules if (edge := _edge(rule, angle))]
    across = {round(edge["top"]) for edge in edges if edge["orientation"] == "h"}
    down = {round(edge["x0"]) for edge in edges if edge["orientation"] == "v"}
    if len(across) < 3 or len(down) < 3:
        return []
    from pdfplumber import table

    edges = table.merge_edges(edges, _SLACK, _SLACK, _SLACK, _SLACK)
    crossings = table.edges_to_intersections(edges, _SLACK, _SLACK)
    if len(crossings) > _MOST_CROSSINGS:
        return []
    tables = table.cells_to_tables(table.intersections_to_cells(crossings))
    return [_Grid([_Cell(*cell) for cell in cells]) for cells in tables]


def _edge(rule: Rule, angle: int) -> dict[str, Any] | None:
    """A level or upright rule, in the form that pdfplumber takes."""
    (x0, y0), (x1, y1) = (turned(x, y, angle) for x, y in rule)
    left, right = sorted((x0, x1))
    top, bottom = sorted((y0, y1))
    level = bottom - top <= _SLACK
    upright = right - left <= _SLACK
    if level == upright:
        return None
    if level:
        top = bottom = (top + bottom) / 2
    else:
        left = right = (left + right) / 2
    return {
        "object_type": "line",
        "orientation": "h" if level else "v",
        "x0": left,
        "x1": right,
        "top": top,
        "doctop": top,
        "bottom": bottom,
        "width": right - left,
        "height": bottom - top,
    }
