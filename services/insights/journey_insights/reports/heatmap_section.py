"""A report's USMLE heatmap, with the same figures, shades and words as the page."""

from itertools import groupby

from journey_insights.coverage.heatmap import Cell, Heatmap
from journey_insights.reports.blocks import Blocks, Prose, ReportCell, table

_CELL_WIDTH = 33


def heatmap_section(heatmap: Heatmap) -> Blocks:
    yield Prose("h1", "USMLE systems and disciplines")
    yield Prose("body", heatmap.explanation)
    rows = [
        [ReportCell(heatmap.systems[system]), *(_cell(heatmap, cell) for cell in cells)]
        for system, cells in groupby(heatmap.cells, lambda cell: cell.system)
    ]
    widths = {"System": None, **dict.fromkeys(heatmap.disciplines.values(), _CELL_WIDTH)}
    yield table(widths, rows)._replace(is_dense=True)
    yield from (Prose("note", note) for note in heatmap.notes)
    keys = (f"{key.mark}: {key.meaning}." for key in heatmap.legend.values())
    yield Prose("note", "\n".join(keys))


def _cell(heatmap: Heatmap, cell: Cell) -> ReportCell:
    mark = heatmap.legend[cell.shade].mark
    text = f"{cell.tested}/{cell.concepts}\n{mark}" if cell.concepts else mark
    return ReportCell(text, cell.shade)
