"""The rich text of a question. It is a tree of values, so users' text is never markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field, StringConstraints

from journey_contracts.base import Model, Remark, Storable
from journey_contracts.superscripts import lowered, raised

LAB_HEADINGS = ("Test", "Value", "Unit", "Reference range")
MOST_COLUMNS = 63
MOST_ROWS = 200
DEEPEST_LEVEL = 8
LONGEST_FORMULA = 2000

Script = Literal["superscript", "subscript"]


def omitted(default: object, **limits: Any) -> Any:
    """A field that is left out of JSON while it has its default."""
    return Field(default=default, exclude_if=lambda value: value == default, **limits)


class TextRun(Model):
    """Text in one style. A line feed is a line break."""

    type: Literal["text"] = "text"
    text: Annotated[str, Storable]
    bold: bool = omitted(False)
    italic: bool = omitted(False)
    underline: bool = omitted(False)
    script: Script | None = omitted(None)


class Formula(Model):
    type: Literal["formula"] = "formula"
    latex: Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_FORMULA), Storable]
    text: Remark = ""
    """How it reads in plain text. The bank works this out."""


class PlacedImage(Model):
    type: Literal["image"] = "image"
    id: UUID
    alt: Remark = ""


Inline = Annotated[TextRun | Formula | PlacedImage, Field(discriminator="type")]


class Paragraph(Model):
    type: Literal["paragraph"] = "paragraph"
    content: tuple[Inline, ...]


class ListItem(Model):
    """Items that follow one another are one list."""

    type: Literal["list_item"] = "list_item"
    label: Annotated[str, StringConstraints(min_length=1, max_length=20), Storable] = "•"
    """As it is shown, such as "II.", since options may name it."""
    level: int = omitted(0, ge=0, le=DEEPEST_LEVEL)
    content: tuple[Inline, ...]


class TableCell(Model):
    content: tuple[Inline, ...] = ()
    is_header: bool = omitted(False)
    columns: int = omitted(1, ge=1, le=MOST_COLUMNS)
    rows: int = omitted(1, ge=1, le=MOST_ROWS)


class Table(Model):
    type: Literal["table"] = "table"
    rows: tuple[Annotated[tuple[TableCell, ...], Field(max_length=MOST_COLUMNS)], ...] = Field(
        min_length=1, max_length=MOST_ROWS
    )

    @property
    def is_lab_table(self) -> bool:
        return tuple(inline_text(cell.content) for cell in self.rows[0]) == LAB_HEADINGS


Block = Annotated[Paragraph | ListItem | Table, Field(discriminator="type")]
RichText = tuple[Block, ...]


def inlines(blocks: Iterable[Block]) -> Iterator[Inline]:
    for block in blocks:
        if isinstance(block, Table):
            yield from (inline for row in block.rows for cell in row for inline in cell.content)
        else:
            yield from block.content


def placed_images(blocks: RichText | None) -> list[PlacedImage]:
    return [inline for inline in inlines(blocks or ()) if isinstance(inline, PlacedImage)]


def from_plain(text: str) -> RichText:
    """An empty line parts paragraphs."""
    return tuple(Paragraph(content=(TextRun(text=part),)) for part in text.split("\n\n") if part)


def unless_plain(blocks: RichText) -> RichText | None:
    """None where the plain text says it all."""
    return None if blocks == from_plain(plain_text(blocks)) else blocks


def plain_text(blocks: Iterable[Block]) -> str:
    """A list item or a table row is one line, and bars part a row's cells."""
    parts = []
    for is_list, group in groupby(blocks, lambda block: isinstance(block, ListItem)):
        texts = filter(None, map(_block_text, group))
        parts.append(("\n" if is_list else "\n\n").join(texts))
    return "\n\n".join(filter(None, parts))


def inline_text(content: Iterable[Inline]) -> str:
    text = ""
    for script, group in groupby(content, lambda inline: getattr(inline, "script", None)):
        stretch = ""
        for inline in group:
            shown = _inline_text(inline)
            # 1 before the formula 1/2 is not eleven halves.
            is_mixed = isinstance(inline, Formula) and stretch[-1:].isdecimal()
            stretch += f" {shown}" if is_mixed and re.match(r"\d+/\d", shown) else shown
        text += shifted(stretch, script)
    return text.strip()


def shifted(text: str, script: Script | None) -> str:
    if script is None:
        return text
    return raised(text) if script == "superscript" else lowered(text)


def spread(rows: Iterable[Sequence[tuple[str, int, int]]]) -> Iterator[list[str]]:
    """Cells, each as its text and the columns and rows that it spans, on a full grid.

    A cell merged downward is repeated, so that each row can be read alone.
    """
    hanging: dict[int, tuple[str, int]] = {}
    for index, cells in enumerate(rows):
        hanging = {column: (text, end) for column, (text, end) in hanging.items() if end > index}
        texts = {column: text for column, (text, _) in hanging.items()}
        column = 0
        for text, width, height in cells:
            while column in texts:
                column += 1
            for offset in range(max(1, min(width, MOST_COLUMNS))):
                texts[column + offset] = "" if offset else text
                hanging[column + offset] = texts[column + offset], index + height
        yield [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]


def _inline_text(inline: Inline) -> str:
    if isinstance(inline, Formula):
        return inline.text or inline.latex
    return inline.text if isinstance(inline, TextRun) else ""


def _block_text(block: Block) -> str:
    if isinstance(block, Paragraph):
        return inline_text(block.content)
    if isinstance(block, ListItem):
        return f"{block.label} {inline_text(block.content)}".strip()
    rows = (
        [(" ".join(inline_text(cell.content).split()), cell.columns, cell.rows) for cell in row]
        for row in block.rows
    )
    return "\n".join(" | ".join(row).strip() for row in spread(rows) if any(row))
