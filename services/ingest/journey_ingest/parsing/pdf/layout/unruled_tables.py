"""Lines that stand side by side: a table without rules, two columns, or just a wide space."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from more_itertools import map_reduce, split_when

from journey_ingest.parsing.pdf.page.lines import Line, joined, table_row

Row = list[Line]

_WIDEST_SPACE = 3.0  # ems
_PROSE_WORDS = 4
_MOST_LONE_LINES = 2


def with_unruled_tables(lines: list[Line]) -> list[Line]:
    """Each size of type is taken alone, as a table in the margin shares baselines with the body."""
    kinds = _size_kinds(lines)
    by_type = map_reduce(lines, lambda line: (line.angle, kinds[line.size]))
    settled: dict[int, list[Line]] = {}
    for alike in by_type.values():
        for block in _blocks(_side_by_side(alike)):
            settled[id(block[0][0])] = _settle(block)
    return [settled_line for line in lines for settled_line in settled.get(id(line), [])]


def _size_kinds(lines: list[Line]) -> dict[float, float]:
    """A size counts as a commoner one near it, which keeps a table's head with its rows."""
    kinds: dict[float, float] = {}
    for size, _ in Counter(line.size for line in lines).most_common():
        kinds[size] = next((kind for kind in kinds.values() if 0.88 < size / kind < 1.14), size)
    return kinds


def _settle(block: list[Row]) -> list[Line]:
    split = [row for row in block if len(row) > 1]
    if len(split) < 2:
        return [line for row in block for line in _closed_up(row)]
    columns = _columns(split)
    if _is_prose(split):
        loose = [line for row in block for line in row]
        return sorted(loose, key=lambda line: _column_of(line, columns))
    return [table_row(cells) for cells in _cells(block, columns)]


def _side_by_side(lines: list[Line]) -> list[Row]:
    rows = split_when(lines, _starts_a_row)
    return [[joined(row, " ")] if _is_stretched(row) else row for row in rows]


def _starts_a_row(last: Line, line: Line) -> bool:
    is_level = abs(last.baseline - line.baseline) < 0.3 * line.size
    return last.is_row or line.is_row or not is_level or line.left <= last.right


def _is_stretched(row: Row) -> bool:
    """A justified line in a narrow column: single words, all equally far apart."""
    gaps = [(line.left - before.right) / line.size for before, line in pairwise(row)]
    return (
        len(gaps) > 1
        and max(gaps) < min(min(gaps) + 0.1, _WIDEST_SPACE)
        and not any(" " in line.text for line in row)
        and any(line.text.islower() for line in row[1:])
    )


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """Runs of rows with a gutter that goes down through them. Any other row comes alone."""
    start = 0
    while start < len(rows):
        end = _block_end(rows, start) if len(rows[start]) > 1 else start + 1
        yield rows[start:end]
        start = end


def _block_end(rows: list[Row], start: int) -> int:
    last_split = rows[start]
    end = start + 1
    for index in range(start + 1, len(rows)):
        row = rows[index]
        line = rows[index][0]
        step = (line.baseline - rows[index - 1][0].baseline) / line.size
        if line.is_row or not 0 < step < 4 or index - end > _MOST_LONE_LINES:
            break
        if len(row) > 1:
            if not (_share_gutter(last_split, row) or _share_gutter(rows[start], row)):
                break
            last_split = row
            end = index + 1
        elif line.left < last_split[0].right and line.right > last_split[1].left:
            break
        elif index == end and step < 1.5 and line.left > last_split[0].right:
            end += 1  # the rest of a cell
    return end


def _share_gutter(above: Row, below: Row) -> bool:
    return any(
        min(upper_next.left, lower_next.left) - max(upper.right, lower.right) > 0.75 * upper.size
        for upper, upper_next in pairwise(above)
        for lower, lower_next in pairwise(below)
    )


def _is_prose(rows: list[Row]) -> bool:
    """Columns of running text have long lines, of which many go on in lower case."""
    for side in (0, -1):
        texts = [row[side].text for row in rows]
        long = sum(len(text.split()) for text in texts) >= _PROSE_WORDS * len(texts)
        going_on = sum(text[:1].islower() for text in texts[1:]) * 3 >= len(texts) - 1
        if not (long and going_on):
            return False
    return True


def _columns(rows: list[Row]) -> list[tuple[float, float]]:
    """The cells of the fullest row, and any other that lies clear of them all."""
    columns: list[tuple[float, float]] = []
    for row in sorted(rows, key=len, reverse=True):
        for cell in row:
            if all(cell.right < left or cell.left > right for left, right in columns):
                columns.append((cell.left, cell.right))
    return sorted(columns)


def _column_of(line: Line, columns: list[tuple[float, float]]) -> int:
    overlaps = [min(line.right, right) - max(line.left, left) for left, right in columns]
    return overlaps.index(max(overlaps))


def _cells(block: list[Row], columns: list[tuple[float, float]]) -> list[list[list[Line]]]:
    """By row and column. An empty cell keeps its place, so no value slips under another head."""
    table: list[list[list[Line]]] = []
    for above, row in zip([None, *block], block, strict=False):
        close = above and row[0].baseline - above[0].baseline < 1.5 * row[0].size
        partial = len(row) < len(columns)
        if not (close and partial and all(line.text[:1].islower() for line in row)):
            table.append([[] for _ in columns])
        for line in row:
            table[-1][_column_of(line, columns)].append(line)
    return table


def _closed_up(row: Row) -> list[Line]:
    def is_apart(before: Line, line: Line) -> bool:
        return line.left - before.right >= _WIDEST_SPACE * line.size

    return [joined(group, " ") for group in split_when(row, is_apart)]
