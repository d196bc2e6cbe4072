"""Reads paragraphs, and cuts them by their characters, keeping formatting and pictures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from journey_contracts.rich_text import Formula
from journey_files.documents.model import (
    Block,
    Inline,
    Paragraph,
    Picture,
    Text,
    Unread,
    inlines,
    paragraphs,
)

_Wanted = TypeVar("_Wanted", Text, Picture, Unread)
_FORMULA = "\ufffc"


def inlines_in(blocks: Iterable[Block], kind: type[_Wanted]) -> list[_Wanted]:
    return [inline for inline in inlines(blocks) if isinstance(inline, kind)]


def has_objects(blocks: Iterable[Block]) -> bool:
    """Whether there is a picture, a formula or anything else but text."""
    return not all(isinstance(inline, Text) for inline in inlines(blocks))


def shown_words(blocks: Iterable[Block]) -> str:
    """With the numbers and letters of lists, on one line."""
    shown = (f"{part.label.text if part.label else ''} {part.text}" for part in paragraphs(blocks))
    return " ".join(" ".join(shown).split())


def typed(paragraph: Paragraph) -> str:
    """Its characters as they were typed. A formula counts as one, and a picture as none."""
    return "".join(map(_characters, paragraph.content))


def _characters(inline: Inline) -> str:
    if isinstance(inline, Text):
        return inline.text
    return _FORMULA if isinstance(inline, Formula) else ""


def cut(paragraph: Paragraph, gaps: Iterable[tuple[int, int]]) -> list[Paragraph]:
    """The parts between the gaps, which come in order. The first part keeps the list label."""
    parts = _parts(paragraph.content, gaps)
    first = replace(paragraph, content=next(parts))
    return [first, *(replace(paragraph, content=part, label=None) for part in parts)]


def split(paragraph: Paragraph, separator: re.Pattern[str]) -> list[Paragraph]:
    return cut(paragraph, (found.span() for found in separator.finditer(typed(paragraph))))


def without(paragraph: Paragraph, start: int, end: int) -> Paragraph:
    """The space after a picture is not a part of what stands before the picture."""
    last_word = len(typed(paragraph)[:end].rstrip())
    offset = 0
    for inline in paragraph.content:
        if isinstance(inline, Picture) and max(start, last_word) <= offset < end:
            end = offset
        offset += len(_characters(inline))
    before, after = cut(paragraph, [(start, end)])
    return replace(before, content=before.content + after.content)


def _parts(content: Iterable[Inline], gaps: Iterable[tuple[int, int]]) -> Iterator[list[Inline]]:
    """A picture that stands inside a gap stays with the part before it."""
    remaining = iter(gaps)
    gap = next(remaining, None)
    part: list[Inline] = []
    offset = 0
    for inline in content:
        characters = _characters(inline)
        end = offset + len(characters)
        taken = offset
        while characters and gap and gap[0] < end:
            part += _piece(inline, taken - offset, max(gap[0], taken) - offset)
            taken = min(gap[1], end)
            if gap[1] > end:
                break
            yield part
            part = []
            gap = next(remaining, None)
        part += _piece(inline, taken - offset, end - offset) if characters else [inline]
        offset = end
    yield part
    while gap:
        yield []
        gap = next(remaining, None)


def _piece(inline: Inline, start: int, end: int) -> list[Inline]:
    if start >= end:
        return []
    return [Text(inline.text[start:end], inline.style) if isinstance(inline, Text) else inline]
