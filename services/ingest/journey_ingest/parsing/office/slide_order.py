"""The order in which a person reads a slide's boxes. The file has them as they were made."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from journey_files.documents.office.markup import Element
from journey_ingest.parsing.office.slide_frames import INCH, Frame, Span

MOST_BOXES = 100
"""A slide with more is a drawing, and is read line by line."""
# Boxes overlap a little where their text does not.
_MARGIN = INCH / 8
_VALUE = re.compile(r"[<>≤≥~+−-]? ?\d|[↑↓↔]")
_FEWEST_ROWS_OF_WORDS = 3


@dataclass(eq=False)
class Box:
    """What one shape says."""

    shape: Element
    frame: Frame | None
    lines: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    emphasis: list[str] = field(default_factory=list)
    code: set[str] = field(default_factory=set)
    """Those of its lines that are blocks of code."""


@dataclass(eq=False)
class _Placed:
    box: Box
    frame: Frame
    made: int


def in_reading_order(boxes: Sequence[Box]) -> list[Box]:
    """From the top down, and column by column where boxes stand side by side."""
    placed = [_Placed(box, box.frame, made) for made, box in enumerate(boxes) if box.frame]
    unplaced = [box for box in boxes if not box.frame]
    return unplaced + (_ordered(placed) if len(placed) <= MOST_BOXES else _line_by_line(placed))


def _ordered(boxes: list[_Placed]) -> list[Box]:
    if len(boxes) < 2:
        return [placed.box for placed in boxes]
    bands = _parted(boxes, _down)
    if len(blocks := _blocks(bands)) > 1:
        return [box for block in blocks for box in _ordered(block)]
    columns = _parted(boxes, _across)
    if len(columns) < 2:
        # Other boxes are often put in the empty part of a large one.
        first, *others = sorted(boxes, key=_down)
        if all(first.frame.area > other.frame.area for other in others):
            return [first.box, *_ordered(others)]
        return _line_by_line(boxes)
    if _is_table(bands, columns):
        rows = [[cell.box for cell in sorted(band, key=_across)] for band in bands]
        texts = [[cell.lines[0] for cell in row] for row in rows]
        emphasis = [phrase for row in rows for cell in row for phrase in cell.emphasis]
        return [Box(rows[0][0].shape, None, rows=texts, emphasis=emphasis)]
    return [box for column in columns for box in _ordered(column)]


def _blocks(bands: list[list[_Placed]]) -> list[list[_Placed]]:
    """Bands stay together while the gutters between their columns run on."""
    blocks: list[list[_Placed]] = []
    for band in bands:
        block = blocks[-1] if blocks else []
        above, below, both = (len(_parted(boxes, _across)) for boxes in (block, band, block + band))
        if min(above, both) > 1 and both in (above, below):
            blocks[-1] = block + band
        else:
            blocks.append(band)
    return blocks


def _is_table(bands: list[list[_Placed]], columns: list[list[_Placed]]) -> bool:
    """Boxes of one line that are set out as a grid, in which a row belongs together."""
    is_grid = all(len(band) == len(columns) for band in bands)
    is_grid = is_grid and all(len(column) == len(bands) for column in columns)
    boxes = [placed.box for band in bands for placed in band]
    are_lines = all(len(box.lines) == 1 and not (box.rows or box.code) for box in boxes)
    if not (is_grid and are_lines) or len(bands) < 2:
        return False
    names, *others = ([placed.box.lines[0] for placed in column] for column in columns)
    values = [text for column in others for text in column if _VALUE.match(text)]
    if len(values) > len(bands) / 2 and not any(map(_VALUE.match, names)):
        return True
    is_made_by_rows = all(
        max(placed.made for placed in upper) < min(placed.made for placed in lower)
        for upper, lower in pairwise(bands)
    )
    return is_made_by_rows and len(bands) >= _FEWEST_ROWS_OF_WORDS


def _parted(boxes: list[_Placed], span_of: Callable[[_Placed], Span]) -> list[list[_Placed]]:
    """At each gap that no box crosses."""
    groups: list[list[_Placed]] = []
    reach = 0.0
    for placed in sorted(boxes, key=span_of):
        span = span_of(placed)
        if not groups or span.start > reach:
            groups.append([])
            reach = span.end
        groups[-1].append(placed)
        reach = max(reach, span.end)
    return groups


def _line_by_line(boxes: list[_Placed]) -> list[Box]:
    lines: list[list[_Placed]] = []
    for placed in sorted(boxes, key=lambda placed: placed.frame.down.start):
        if not lines or placed.frame.down.start > lines[-1][0].frame.down.start + _MARGIN:
            lines.append([])
        lines[-1].append(placed)
    return [placed.box for line in lines for placed in sorted(line, key=_across)]


def _across(placed: _Placed) -> Span:
    return _narrowed(placed.frame.across)


def _down(placed: _Placed) -> Span:
    return _narrowed(placed.frame.down)


def _narrowed(span: Span) -> Span:
    margin = min(_MARGIN, span.length / 3)
    return Span(span.start + margin, span.end - margin)
