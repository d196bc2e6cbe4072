"""Makes a question's rich text from what a file shows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar
from uuid import UUID

from journey_contracts.items import Image, ItemText
from journey_contracts.rich_text import (
    DEEPEST_LEVEL,
    MOST_COLUMNS,
    MOST_ROWS,
    Block,
    Formula,
    Inline,
    ListItem,
    Paragraph,
    PlacedImage,
    RichText,
    Table,
    TableCell,
    TextRun,
    from_plain,
    inline_text,
    placed_images,
)
from journey_files.documents import model
from journey_files.text.characters import UNKNOWN, tidy
from journey_item_bank.formats.images import ImageFile, NoImage, image_file

# Plain text, in which an empty line parts paragraphs, or the blocks that a reader gave.
Source = str | Sequence[model.Block]

_Part = TypeVar("_Part", ListItem, TableCell)

_LONGEST_ALT = 4000
_LONGEST_LABEL = 20
_BREAK = TextRun(text="\n")
_SPACES = re.compile(r"(\s+)")
_LINE_END = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")


class RichTextReader:
    """Reads the parts of one question. It keeps their images, and says what it could not read."""

    def __init__(self, images: dict[UUID, ImageFile]) -> None:
        self.images = images
        self.remarks: list[str] = []

    def read(self, source: Source) -> RichText:
        if isinstance(source, str):
            source = [model.Paragraph([model.Text(source)])]
        return tuple(block for shown in source for block in self._blocks(shown))

    def image(self, picture: model.Picture) -> PlacedImage | None:
        name = tidy(picture.name)[-80:]
        if picture.data is None:
            self.remarks.append(f"The image “{name}” is not in the file.")
            return None
        try:
            image = image_file(picture.data)
        except NoImage as fault:
            self.remarks.append(f"“{name}” was left out: {fault}")
            return None
        self.images[image.id] = image
        return PlacedImage(id=image.id, alt=tidy(picture.alt)[:_LONGEST_ALT])

    def _blocks(self, block: model.Block) -> Iterator[Block]:
        if isinstance(block, model.TableBlock):
            yield from self._table(block)
        elif label := _label(block):
            content = _one_paragraph(self._inlines(block))
            yield ListItem(label=label, level=min(block.level, DEEPEST_LEVEL), content=content)
        else:
            yield from (Paragraph(content=part) for part in _paragraphs(self._inlines(block)))

    def _table(self, table: model.TableBlock) -> Iterator[Block]:
        if len(table.rows) > MOST_ROWS or any(len(row) > MOST_COLUMNS for row in table.rows):
            self.remarks.append("A very large table was read as lines of text. Check it.")
            lines = _one_paragraph(self._table_lines(table))
            yield from [Paragraph(content=lines)] if lines else []
            return
        rows = tuple(tuple(map(self._cell, row)) for row in table.rows)
        if any(cell.content for row in rows for cell in row):
            yield Table(rows=rows)

    def _cell(self, cell: model.Cell) -> TableCell:
        if any(isinstance(block, model.TableBlock) for block in cell.blocks):
            self.remarks.append("A table inside a table was read as lines of text. Check it.")
        return TableCell(
            content=_one_paragraph(self._lines(cell.blocks)),
            is_header=cell.is_header,
            columns=max(1, min(cell.columns, MOST_COLUMNS)),
            rows=max(1, min(cell.rows, MOST_ROWS)),
        )

    def _lines(self, blocks: Iterable[model.Block]) -> Iterator[Inline]:
        for place, block in enumerate(blocks):
            if place:
                yield _BREAK
            if isinstance(block, model.TableBlock):
                yield from self._table_lines(block)
                continue
            if label := _label(block):
                yield TextRun(text=f"{label} ")
            yield from self._inlines(block)

    def _table_lines(self, table: model.TableBlock) -> Iterator[Inline]:
        for row in table.rows:
            for place, cell in enumerate(row):
                if place:
                    yield TextRun(text=" | ")
                yield from self._lines(cell.blocks)
            yield _BREAK

    def _inlines(self, paragraph: model.Paragraph) -> Iterator[Inline]:
        for inline in paragraph.content:
            if isinstance(inline, model.Unread):
                self.remarks.append(inline.reason)
            elif isinstance(inline, model.Picture):
                yield self.image(inline) or TextRun(text=" ")
            elif isinstance(inline, Formula):
                yield inline
            else:
                yield self._run(inline, is_heading=paragraph.heading is not None)

    def _run(self, shown: model.Text, is_heading: bool) -> TextRun:
        text = _tidied(shown.text)
        if UNKNOWN in text:
            self.remarks.append(f"A character could not be read, and shows as {UNKNOWN}.")
        return TextRun(
            text=text,
            bold=shown.style.bold or is_heading,
            italic=shown.style.italic,
            underline=shown.style.underline,
            script=shown.style.script,
        )


def _label(paragraph: model.Paragraph) -> str:
    return tidy(paragraph.label.text)[:_LONGEST_LABEL] if paragraph.label else ""


def _tidied(text: str) -> str:
    """It keeps its line breaks, and a space at either end."""
    parts = _SPACES.split(_LINE_END.sub("\n", text))
    return "".join(
        ("\n" * part.count("\n") or " ") if part.isspace() else tidy(part) for part in parts
    )


def as_if_read(text: RichText) -> RichText:
    """As it would be read from a file: with no doubled space, empty paragraph or split run."""

    def tidied(content: Iterable[Inline]) -> Iterator[Inline]:
        for inline in content:
            if isinstance(inline, TextRun):
                yield inline.model_copy(update={"text": _tidied(inline.text)})
            else:
                yield inline

    def even(part: _Part) -> _Part:
        return part.model_copy(update={"content": _one_paragraph(tidied(part.content))})

    blocks: list[Block] = []
    for block in text:
        if isinstance(block, Paragraph):
            blocks += (Paragraph(content=part) for part in _paragraphs(tidied(block.content)))
        elif isinstance(block, ListItem):
            blocks.append(even(block))
        else:
            blocks.append(Table(rows=tuple(tuple(map(even, row)) for row in block.rows)))
    return tuple(blocks)


def _paragraphs(content: Iterable[Inline]) -> Iterator[tuple[Inline, ...]]:
    """With single spaces and none at a line's ends. An empty line ends a paragraph."""
    paragraph: list[Inline] = []
    gap: list[TextRun] = []
    for piece in _pieces(content):
        if isinstance(piece, TextRun) and piece.text.isspace():
            gap.append(piece)
            continue
        breaks = sum(space.text.count("\n") for space in gap)
        if paragraph and breaks > 1:
            yield _joined(paragraph)
            paragraph = []
        elif paragraph and gap:
            paragraph.append(gap[0].model_copy(update={"text": "\n" if breaks else " "}))
        paragraph.append(piece)
        gap = []
    if paragraph:
        yield _joined(paragraph)


def _one_paragraph(content: Iterable[Inline]) -> tuple[Inline, ...]:
    lines = [inline for part in _paragraphs(content) for inline in (_BREAK, *part)]
    return _joined(lines[1:])


def _pieces(content: Iterable[Inline]) -> Iterator[Inline]:
    """Each line of a run, and apart from it the space at its ends."""
    for inline in content:
        if not isinstance(inline, TextRun):
            yield inline
            continue
        for text in re.split(r"(?m)(\n|^ | $)", re.sub(" +", " ", inline.text)):
            if text:
                yield inline if text == inline.text else inline.model_copy(update={"text": text})


def _joined(content: Iterable[Inline]) -> tuple[Inline, ...]:
    """A space alone shows no emphasis, so that a stray bold one does not make the text rich."""
    return _merged(
        TextRun(text=inline.text, underline=inline.underline)
        if isinstance(inline, TextRun) and inline.text.isspace()
        else inline
        for inline in _merged(content)
    )


def _merged(content: Iterable[Inline]) -> tuple[Inline, ...]:
    merged: list[Inline] = []
    for style, group in groupby(content, _style):
        first, *rest = group
        if style is None or not rest:
            merged += [first, *rest]
        else:
            text = "".join(run.text for run in (first, *rest) if isinstance(run, TextRun))
            merged.append(first.model_copy(update={"text": text}))
    return tuple(merged)


def _style(inline: Inline) -> tuple[object, ...] | None:
    if isinstance(inline, TextRun):
        return inline.bold, inline.italic, inline.underline, inline.script
    return None


def split_stem(stem: RichText) -> tuple[RichText, RichText]:
    """The vignette, and the lead-in: the last paragraph of text, with what follows it."""
    worded = [
        place
        for place, block in enumerate(stem)
        if isinstance(block, Paragraph) and inline_text(block.content)
    ]
    start = worded[-1] if worded else 0
    return stem[:start], stem[start:]


def without_last_images(text: RichText) -> tuple[RichText, list[Image]]:
    """Images after the last word need no place in the text, as attached ones are shown there."""
    blocks = list(text)
    images: list[Image] = []
    while blocks and isinstance(last := blocks[-1], Paragraph):
        content = list(last.content)
        while content and _is_wordless(content[-1]):
            content.pop()
        after = Paragraph(content=last.content[len(content) :])
        images[:0] = [Image(id=image.id, alt=image.alt) for image in placed_images((after,))]
        blocks[-1:] = [Paragraph(content=part) for part in _paragraphs(content)]
        if content:
            break
    return tuple(blocks), images


def is_figure(text: RichText) -> bool:
    return bool(text) and all(
        isinstance(block, Paragraph) and all(map(_is_wordless, block.content)) for block in text
    )


def _is_wordless(inline: Inline) -> bool:
    return isinstance(inline, PlacedImage) or inline.text.isspace()


def as_rich(plain: str, rich: RichText | None) -> RichText:
    """One part of a question, whether or not it has a rich twin."""
    return from_plain(plain) if rich is None else rich


def text_parts(item: ItemText) -> Iterator[tuple[str, RichText | None]]:
    """Each text of a question, with its rich twin."""
    yield item.vignette, item.rich_vignette
    yield item.lead_in, item.rich_lead_in
    yield item.rationale, item.rich_rationale
    for option in item.options:
        yield option.text, option.rich_text
        yield option.reason, option.rich_reason


def rich_blocks(item: ItemText) -> list[Block]:
    return [block for _, rich in text_parts(item) for block in rich or ()]
