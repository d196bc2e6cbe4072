"""A Word table, with its merged cells."""

from collections.abc import Callable, Iterator

from journey_contracts.rich_text import MOST_COLUMNS
from journey_files.documents.model import Block, Cell, TableBlock
from journey_files.documents.office.markup import (
    VALUE,
    Element,
    W,
    attribute,
    attributes,
    children,
    is_switched_on,
    is_true,
    name_of,
    whole_number,
)
from journey_files.documents.word.colours import WHITE, Palette
from journey_files.documents.word.runs import Background
from journey_files.documents.word.styles import Styles

_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo")
_FIRST_ROW_FLAG = 0x20


def read_table(
    table: Element,
    background: Background,
    styles: Styles,
    palette: Palette,
    read_blocks: Callable[[Element, Background], list[Block]],
) -> TableBlock:
    style_id = attribute(table, f"{W}tblPr/{W}tblStyle", VALUE)
    fills = (
        palette.of_shading(attributes(shading))
        for style in styles.chain(style_id)
        for shading in style.iter(W + "shd")
    )
    if fill := palette.of_shading(attributes(table.find(f"{W}tblPr/{W}shd"))):
        background = Background(fill)
    elif any(fill not in (None, WHITE) for fill in fills):
        # The style shades some of the rows, and may set white text on them.
        background = Background(None)
    has_head = _shows_first_row(table) and (
        styles.find(style_id, f"{W}tblStylePr[@{W}type='firstRow']") is not None
    )
    rows: list[list[Cell]] = []
    above: dict[int, Cell] = {}
    for row in _within(table, "tr"):
        if row.find(f"{W}trPr/{W}del") is not None:
            continue
        is_header = (has_head and not rows) or is_switched_on(row.find(f"{W}trPr/{W}tblHeader"))
        behind = background._replace(is_filled=True) if is_header else background
        # A row may skip its first columns, which would shift its cells under the wrong heads.
        column = _span(attribute(row, f"{W}trPr/{W}gridBefore", VALUE), 0)
        cells = [Cell(columns=column)] if column else []
        reaching: dict[int, Cell] = {}
        for source in _within(row, "tc"):
            if source.find(f"{W}tcPr/{W}cellDel") is not None:
                continue
            width = max(1, _span(attribute(source, f"{W}tcPr/{W}gridSpan", VALUE), 1))
            if _continues(source, "vMerge") and column in above:
                reaching[column] = above[column]
                reaching[column].rows += 1
            elif _continues(source, "hMerge") and reaching:
                start, left = next(reversed(reaching.items()))
                left.columns = min(column + width - start, MOST_COLUMNS)
            else:
                shading = palette.of_shading(attributes(source.find(f"{W}tcPr/{W}shd")))
                blocks = read_blocks(source, behind.shaded(shading))
                reaching[column] = Cell(blocks, columns=width, is_header=is_header)
                cells.append(reaching[column])
            column += width
        above = reaching
        rows.append(cells)
    return TableBlock(rows)


def _within(parent: Element, name: str) -> Iterator[Element]:
    for child in children(parent):
        if name_of(child) == name:
            yield child
        elif name_of(child) in _WRAPPERS:
            yield from _within(child, name)


def _span(stored: str | None, default: int) -> int:
    return max(0, min(whole_number(stored, default), MOST_COLUMNS))


def _continues(cell: Element, merge: str) -> bool:
    found = cell.find(f"{W}tcPr/{W}{merge}")
    return found is not None and found.get(VALUE) != "restart"


def _shows_first_row(table: Element) -> bool:
    look = attributes(table.find(f"{W}tblPr/{W}tblLook"))
    return is_true(look.get("firstRow")) or bool(int(look.get("val", "0"), 16) & _FIRST_ROW_FLAG)
