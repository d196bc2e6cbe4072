"""A lecture's lines, made from the paragraphs and tables that the shared reader gives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from journey_contracts.rich_text import spread
from journey_files.documents.model import (
    Block,
    Cell,
    Inline,
    Paragraph,
    Picture,
    TableBlock,
    Text,
    Unread,
    paragraphs,
    text_of,
)
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.prose.lists import cell_text, starts_item, unwrapped, without_bullet

AnyBlock = TypeVar("AnyBlock", bound=Block)

# Below every styled heading.
_BOLD_HEADING_LEVEL = 10
_MOST_HEADING_WORDS = 12
_NEVER_HEADINGS = ("caption", "footnote text")


def add_blocks(blocks: Sequence[Block], outline: Outline, bold_headings: bool = True) -> None:
    """With `bold_headings`, a short paragraph that is all bold is a heading."""
    _add_text(blocks, outline, bold_headings)
    for paragraph in paragraphs(blocks):
        for inline in paragraph.content:
            if isinstance(inline, Unread):
                outline.warn(inline.reason)
            elif isinstance(inline, Picture):
                outline.warn("Pictures are not read.")


def _add_text(blocks: Iterable[Block], outline: Outline, bold_headings: bool) -> None:
    for block in with_code_joined(blocks):
        if isinstance(block, Paragraph):
            _add_paragraph(block, outline, bold_headings)
        elif all(len(row) == 1 for row in block.rows):
            # One column is a frame around ordinary text.
            framed = (inner for [cell] in block.rows for inner in cell.blocks)
            _add_text(framed, outline, bold_headings)
        else:
            outline.table(spread(list(map(_spanning, row)) for row in block.rows))


def with_code_joined(blocks: Iterable[AnyBlock]) -> Iterator[AnyBlock | Paragraph]:
    """Paragraphs of code that follow one another are one block."""
    for is_code, group in groupby(blocks, _is_line_of_code):
        if is_code:
            code = "\n".join(paragraph.text for paragraph in paragraphs(group))
            yield Paragraph([Text(code)], is_code=True)
        else:
            yield from group


def lines_of(paragraph: Paragraph, in_cell: bool = False) -> list[str]:
    """A bullet is dropped, unless it says that something rises or falls, or is a cell's tick."""
    text = paragraph.text.strip() if in_cell else without_bullet(paragraph.text.strip())
    label = paragraph.label.text if paragraph.label else ""
    return unwrapped(f"{label} {text}" if text and re.search(r"[\w↑↓]", label) else text)


def stressed(paragraph: Paragraph) -> Iterator[str]:
    for is_stressed, runs in groupby(paragraph.content, _is_stressed):
        if is_stressed:
            yield text_of(runs)


def _is_line_of_code(block: Block) -> bool:
    """One that ends its own last line is a whole block."""
    return isinstance(block, Paragraph) and block.is_code and not block.text.endswith("\n")


def _add_paragraph(paragraph: Paragraph, outline: Outline, bold_headings: bool) -> None:
    lines = list(map(_tabs_as_cells, lines_of(paragraph)))
    if paragraph.is_code:
        outline.code(paragraph.text)
    elif paragraph.heading is not None:
        outline.heading(paragraph.heading, " ".join(lines))
    elif bold_headings and len(lines) == 1 and _is_bold_heading(paragraph, lines[0]):
        outline.heading(_BOLD_HEADING_LEVEL, lines[0])
    else:
        for line in lines:
            outline.paragraph(without_bullet(line))
        outline.emphasise(stressed(paragraph))


def _spanning(cell: Cell) -> tuple[str, int, int]:
    return cell_text(list(_lines_within(cell.blocks))), cell.columns, cell.rows


def _lines_within(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, TableBlock):
            for row in block.rows:
                yield ", ".join(line for cell in row for line in _lines_within(cell.blocks))
        else:
            yield from map(_tabs_as_cells, lines_of(block, in_cell=True))


def _tabs_as_cells(line: str) -> str:
    """Tabs set out columns, except the one after a number that was typed by hand."""
    first, *others = re.split(r"\t\s*", line)
    if others and (starts_item(first + " A") or re.fullmatch(r"[\d.]+|.*:", first.strip())):
        first = f"{first} {others.pop(0)}"
    return " | ".join([first, *others])


def _is_stressed(inline: Inline) -> bool:
    return isinstance(inline, Text) and (inline.style.bold or inline.style.italic)


def _is_bold_heading(paragraph: Paragraph, text: str) -> bool:
    if paragraph.label or paragraph.style_name.lower() in _NEVER_HEADINGS:
        return False
    worded = [part for part in paragraph.content if re.search(r"\w", text_of([part]))]
    is_bold = bool(worded) and all(isinstance(part, Text) and part.style.bold for part in worded)
    is_short = len(text.split()) <= _MOST_HEADING_WORDS
    return is_bold and is_short and not text.endswith((".", ",", ";", "!"))
