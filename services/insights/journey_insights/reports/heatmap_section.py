"""A report's USMLE heatmap, with the same figures, shades and words as the page."""

from itertools import groupby

from journey_contracts.formatting import counted, listed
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
    if heatmap.without_material:
        yield Prose("note", f"No material is loaded for {listed(heatmap.without_material)}.")
    if heatmap.untagged:
        lacking = counted(heatmap.untagged, "concept lacks", "concepts lack")
        names = [concept.name for concept in heatmap.untagged_concepts]
        more = ["others"] if heatmap.untagged > len(names) else []
        named = listed([*names, *more])
        yield Prose("note", f"{lacking} a system or a discipline, and so a cell: {named}.")
    keys = (f"{key.mark}: {key.meaning}." for key in heatmap.legend.values())
    yield Prose("note", "\n".join(keys))


def _cell(heatmap: Heatmap, cell: Cell) -> ReportCell:
    mark = heatmap.legend[cell.shade].mark
    text = f"{cell.tested}/{cell.concepts}\n{mark}" if cell.concepts else mark
    return ReportCell(text, cell.shade)
