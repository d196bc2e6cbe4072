"""Lines that stand side by side: a table without rules, two columns, or just a wide space."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from journey_ingest.parsing.pdf.lines import Line, Stretch, same_size

_WIDEST_SPACE = 3.0  # ems
_PROSE_WORDS = 4


def settle_rows(lines: list[Line]) -> list[Line]:
    settled: list[Line] = []
    for block in _blocks(_side_by_side(lines)):
        if len(block) == 1:
            settled += _closed_up(block[0])
        elif _is_prose(block):
            starts = [line.left for line in max(block, key=len)]
            loose = [line for row in block for line in row]
            settled += sorted(loose, key=lambda line: _nearest(starts, line.left))
        else:
            settled += _table(block)
    return settled


def joined(lines: list[Line], joint: str) -> Line:
    stretches = list(lines[0].stretches)
    for line in lines[1:]:
        stretches += [Stretch("base", joint), *line.stretches]
    bold = all(line.bold for line in lines)
    return replace(lines[0], stretches=stretches, right=lines[-1].right, bold=bold)


def _side_by_side(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in lines:
        last = rows[-1][-1] if rows else None
        if (
            last
            and not (last.is_row or line.is_row)
            and last.angle == line.angle
            and same_size(last.size, line.size)
            and abs(last.baseline - line.baseline) < 0.3 * line.size
            and line.left > last.right
        ):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _blocks(rows: list[list[Line]]) -> Iterator[list[list[Line]]]:
    """Runs of rows with a gutter that goes down through them."""
    block: list[list[Line]] = []
    for row in rows:
        if block and not _share_gutter(block[-1], row):
            yield block
            block = []
        block.append(row)
    if block:
        yield block


def _share_gutter(above: list[Line], below: list[Line]) -> bool:
    size = below[0].size
    if not 0 < below[0].baseline - above[0].baseline < 4 * size:
        return False
    return any(
        min(upper_next.left, lower_next.left) - max(upper.right, lower.right) > 0.8 * size
        for upper, upper_next in pairwise(above)
        for lower, lower_next in pairwise(below)
    )


def _is_prose(block: list[list[Line]]) -> bool:
    """Columns of running text have long lines that go on in lower case."""
    for side in (0, -1):
        texts = [row[side].text for row in block]
        long = sum(len(text.split()) for text in texts) >= _PROSE_WORDS * len(texts)
        going_on = sum(text[:1].islower() for text in texts[1:]) * 3 >= len(texts) - 1
        if not (long and (going_on or texts[-1].endswith("."))):
            return False
    return True


def _nearest(places: list[float], place: float) -> int:
    return min(range(len(places)), key=lambda index: abs(places[index] - place))


def _table(block: list[list[Line]]) -> Iterator[Line]:
    fullest = max(block, key=len)
    middles = [(cell.left + cell.right) / 2 for cell in fullest]
    for row in block:
        columns = [_nearest(middles, (cell.left + cell.right) / 2) for cell in row]
        if len(set(columns)) == len(row):
            # An empty cell keeps its place, so that no value slips under another heading.
            cells = dict(zip(columns, row, strict=True))
            empty = replace(row[0], stretches=[])
            row = [cells.get(column, empty) for column in range(columns[-1] + 1)]
        yield replace(joined(row, " | "), is_row=True)


def _closed_up(row: list[Line]) -> list[Line]:
    groups = [[row[0]]]
    for before, line in pairwise(row):
        if line.left - before.right < _WIDEST_SPACE * line.size:
            groups[-1].append(line)
        else:
            groups.append([line])
    return [joined(group, " ") for group in groups]
