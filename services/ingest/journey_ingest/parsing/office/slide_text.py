"""The lines of one box or table on a slide."""

from collections.abc import Iterator

from journey_files.documents.office.drawing_text import box_paragraphs
from journey_files.documents.office.markup import A, Element, is_true
from journey_ingest.parsing.blocks import lines_of
from journey_ingest.parsing.lists import cell_text


def box_lines(body: Element | None, in_cell: bool = False) -> list[str]:
    return [line for paragraph in box_paragraphs(body) for line in lines_of(paragraph, in_cell)]


def table_rows(table: Element) -> Iterator[list[str]]:
    """A cell merged downward is repeated, so that each row can be quoted alone."""
    above: dict[int, str] = {}
    for row in table.findall(A + "tr"):
        for column, cell in enumerate(row.findall(A + "tc")):
            if is_true(cell.get("hMerge")):
                above[column] = ""
            elif not is_true(cell.get("vMerge")):
                above[column] = cell_text(box_lines(cell.find(A + "txBody"), in_cell=True))
        yield [above.get(column, "") for column in range(len(row.findall(A + "tc")))]
