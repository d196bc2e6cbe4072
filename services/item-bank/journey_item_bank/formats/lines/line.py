"""A document as the lines that a person reads, one label to a line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

from more_itertools import first, strip

from journey_files.documents.model import (
    Block,
    Cell,
    Inline,
    Paragraph,
    Picture,
    TableBlock,
    Text,
    Unread,
)
from journey_item_bank.formats.blocks import (
    cut,
    has_objects,
    inlines_in,
    shown_words,
    split,
    typed,
    without,
)
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.labels import LabelKind, LineLabel, labelled
from journey_item_bank.formats.word.styles import WORD_STYLES, WordStyle

_BREAK = re.compile(r"\n")
_COLUMN_GAP = re.compile(r"(?<=\S)(?: {0,2}\t| {3})\s*(?=\S)")
_CAPTION = re.compile(r"\s*(?:fig(?:ure)?|table|image|exhibit)\.?\s*\d+\s*(?:[.:–—-]|$)", re.I)
_LONGEST_HEADING = 8
_RAGGED = Unread("Lines with unequal numbers of tabs became a table. Check its columns.")


class SourceTable(NamedTuple):
    """The table that some lines were taken out of."""

    table: TableBlock
    size: int


@dataclass(eq=False)
class PaperLine:
    block: Block
    body: Paragraph
    """Without its label. A table has an empty one."""
    label: LineLabel | None = None
    is_wrapped: bool = False
    """It is in the same paragraph as the line before it."""
    role: WordStyle | None = None
    origin: SourceTable | None = None
    parts: int = 0
    """If it is the case of questions such as 2.1 and 2.2, how many they are."""

    @classmethod
    def of(cls, block: Block, is_wrapped: bool = False) -> Self:
        if isinstance(block, TableBlock):
            return cls(block, Paragraph())
        label, body = labelled(block)
        return cls(block, body, label, is_wrapped)

    @cached_property
    def text(self) -> str:
        """As typed, with a typed label."""
        return typed(self.block) if isinstance(self.block, Paragraph) else ""

    @cached_property
    def is_figure(self) -> bool:
        """A table, a picture or a caption."""
        if isinstance(self.block, TableBlock):
            return True
        if self.text.strip() or self.block.label:
            return bool(_CAPTION.match(self.text))
        return has_objects([self.block])

    @cached_property
    def is_blank(self) -> bool:
        return not (self.label or self.role or self.text.strip() or self.is_figure)

    @property
    def is_empty(self) -> bool:
        """It has nothing but its label."""
        return self.holding(self.body).is_blank

    @cached_property
    def is_answer(self) -> bool:
        return bool(self.opens_with(wording.ANSWER))

    @property
    def explains(self) -> bool:
        """It gives the answer, or begins the rationale."""
        return self.is_answer or bool(self.opens_with(wording.RATIONALE))

    @property
    def closes_question(self) -> bool:
        """It is an answer, an explanation or a note on the question above."""
        return self.explains or any(map(self.opens_with, (wording.FEEDBACK, wording.NOTE)))

    @property
    def number(self) -> int | None:
        return self.label.number if self.label and self.label.kind is LabelKind.NUMBER else None

    @property
    def places(self) -> tuple[int, ...]:
        return self.label.places if self.label else ()

    @property
    def is_section_heading(self) -> bool:
        is_short = len(self.text.split()) <= 2 * _LONGEST_HEADING
        return self.body.heading is not None or bool(is_short and self.opens_with(wording.SECTION))

    @property
    def looks_like_heading(self) -> bool:
        if self.is_section_heading:
            return True
        words = self.text.split()
        texts = inlines_in([self.body], Text)
        is_set_off = self.text.isupper() or all(
            text.style.bold or text.style.underline for text in texts if text.text.strip()
        )
        is_short = 0 < len(words) <= _LONGEST_HEADING and not words[-1].endswith((".", "?", ":"))
        return is_short and is_set_off and not (self.role or self.is_figure)

    def opens_with(self, words: re.Pattern[str]) -> re.Match[str] | None:
        return None if self.role else words.match(self.text)

    def ends_with(self, *signs: str) -> bool:
        return self.text.rstrip().endswith(signs)

    def after(self, found: re.Match[str]) -> "PaperLine":
        """What follows the words that it opens with."""
        assert isinstance(self.block, Paragraph)
        return self.holding(without(replace(self.block, label=None), 0, found.end()))

    def holding(self, paragraph: Paragraph) -> "PaperLine":
        """A line in its place, whose text is no label."""
        paragraph = replace(paragraph, heading=None)
        return PaperLine(paragraph, paragraph, role=self.role)

    def without_pictures(self) -> "PaperLine":
        if isinstance(self.block, TableBlock):
            return self
        content: list[Inline] = [
            inline for inline in self.block.content if not isinstance(inline, Picture)
        ]
        return replace(self, block=replace(self.block, content=content))

    @property
    def words(self) -> str:
        """As a person would quote it."""
        return shown_words([self.block])


def lines_of(paragraph: Paragraph, following: Block | None) -> Iterator[PaperLine]:
    if role := WORD_STYLES.get(paragraph.style_name):
        yield from _exported(paragraph, role)
        return
    parts = split(paragraph, _BREAK) if "\n" in typed(paragraph) else [paragraph]
    for place, part in enumerate(parts):
        is_last = place + 1 == len(parts)
        for piece in _pieces(part, following if is_last else parts[place + 1]):
            yield PaperLine.of(piece, is_wrapped=place > 0)


def _exported(paragraph: Paragraph, role: WordStyle) -> Iterator[PaperLine]:
    if role is WordStyle.QUESTION:
        *fields, paragraph = _fields_apart(paragraph)
        yield from map(PaperLine.of, fields)
    if role in (WordStyle.QUESTION, WordStyle.OPTION):
        yield replace(PaperLine.of(paragraph), role=role)
    else:
        yield PaperLine(paragraph, paragraph, role=role)


def _fields_apart(paragraph: Paragraph) -> list[Paragraph]:
    text = typed(paragraph)
    number = wording.NUMBER_AFTER_FIELDS.search(text) if wording.FIELD.match(text) else None
    return cut(paragraph, [number.span()]) if number else [paragraph]


def _pieces(paragraph: Paragraph, following: Block | None) -> list[Paragraph]:
    """One line may hold a title and a question, or an option, the answer and its explanation."""
    text = typed(paragraph)
    if ":" not in text:
        return [paragraph]
    # In "Title: Unit 1. The heart", above a question, nothing begins at the number.
    is_title = "?" not in text and following and PaperLine.of(following).number
    *fields, paragraph = [paragraph] if is_title else _fields_apart(paragraph)
    pieces = split(paragraph, wording.ANSWER_IN_LINE)
    if wording.ANSWER.match(last := typed(pieces[-1])):
        starts = (wording.RATIONALE_IN_LINE.search(last), wording.NOTE_IN_LINE.search(last))
        pieces[-1:] = cut(pieces[-1], sorted(found.span() for found in starts if found))
    return [*fields, *pieces]


def trimmed(lines: Sequence[PaperLine]) -> list[PaperLine]:
    return list(strip(lines, lambda line: line.is_blank))


def cells_of(paragraph: Paragraph) -> list[Paragraph]:
    """What tabs or wide spaces set out in columns."""
    return [paragraph] if paragraph.is_code else split(paragraph, _COLUMN_GAP)


def blocks_of(lines: Sequence[PaperLine]) -> list[Block]:
    """Lines as one text again. Typed lists and typed tables become real ones."""
    by_table = groupby(lines, lambda line: id(line.origin))
    lines = [line for _, group in by_table for line in _restored(list(group))]
    listed = _listed(lines)
    blocks: list[Block] = []
    open_paragraph: Paragraph | None = None
    widths = _widths(lines, listed)
    for width, group in groupby(lines, widths.__getitem__):
        rows = list(group)
        if width > 1 and len(rows) > 1:
            blocks.append(TableBlock([_row(line, width) for line in rows]))
            open_paragraph = None
            continue
        for line in rows:
            if isinstance(line.block, TableBlock) or line.is_blank:
                blocks += [] if line.is_blank else [line.block]
                open_paragraph = None
            elif open_paragraph and line not in listed and _goes_on(line, open_paragraph):
                open_paragraph.content += [Text("\n"), *line.block.content]
            else:
                shown = _as_list_item(line) if line in listed else line.block
                open_paragraph = replace(shown, content=list(shown.content))
                blocks.append(open_paragraph)
    return _outdented(blocks)


def _goes_on(line: PaperLine, paragraph: Paragraph) -> bool:
    """A list ends where a line begins a new sentence."""
    return line.is_wrapped and not (paragraph.label and line.text[:1].isupper())


def _restored(lines: list[PaperLine]) -> list[PaperLine]:
    origin = lines[0].origin
    return [PaperLine.of(origin.table)] if origin and origin.size == len(lines) else lines


def _cells(line: PaperLine) -> list[Paragraph]:
    return cells_of(line.block) if isinstance(line.block, Paragraph) else []


def _row(line: PaperLine, width: int) -> list[Cell]:
    cells = _cells(line)
    if len(cells) == 1:
        return [Cell([cells[0]], columns=width)]
    padding = (Cell([Paragraph([_RAGGED])]) for _ in range(width - len(cells)))
    return [*(Cell([cell]) for cell in cells), *padding]


def _widths(lines: Sequence[PaperLine], listed: set[PaperLine]) -> dict[PaperLine, int]:
    """How many columns each has. A word such as "Serum" between two rows spans them."""
    widths = {}
    for line in lines:
        is_drawn = isinstance(line.block, Paragraph) and line.block.label
        widths[line] = 1 if line.role or is_drawn or line in listed else len(_cells(line))
    tabbed = {line for line in lines if widths[line] > 1 and "\t" in line.text}
    for is_tabbed, group in groupby(lines, tabbed.__contains__):
        rows = list(group)
        sizes = Counter(widths[row] for row in rows)
        # Two tables may follow each other, but one row is no table of its own.
        if is_tabbed and 1 in sizes.values():
            widths |= dict.fromkeys(rows, max(sizes))
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
        is_name = line.text.strip().replace(" ", "").isalpha() and len(line.text.split()) <= 3
        if is_name and widths[line] == 1 and widths[above] == widths[below]:
            widths[line] = widths[above]
    return widths


def _listed(lines: Sequence[PaperLine]) -> set[PaperLine]:
    """The lines with typed labels that make a list: two or more that count from the start."""
    labels = {
        line: line.label
        for line in lines
        if line.label and isinstance(line.block, Paragraph) and not line.block.label
    }
    listed: set[PaperLine] = set()
    for punctuation, group in groupby(labels, lambda line: labels[line].shape.punctuation):
        members = {line: labels[line] for line in group}
        is_counted = all(
            label.kind is LabelKind.BULLET or label.number == place + 1 or place in label.places
            for place, label in enumerate(members.values())
        )
        is_bare = not punctuation and first(members.values()).kind is not LabelKind.BULLET
        if len(members) > 1 and is_counted and not is_bare:
            listed |= {line for line, label in members.items() if not label.is_starred}
    return listed


def _as_list_item(line: PaperLine) -> Paragraph:
    assert line.label
    return replace(line.body, label=line.label.shown)


def _outdented(blocks: list[Block]) -> list[Block]:
    """A list inside a numbered question is not nested once the question stands alone."""
    items = [block for block in blocks if isinstance(block, Paragraph) and block.label]
    is_exported = any(item.style_name in WORD_STYLES for item in items)
    least = 0 if is_exported else min((item.level for item in items), default=0)
    for item in items:
        item.level -= least
    return blocks
