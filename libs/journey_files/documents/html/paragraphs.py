"""Gathers one paragraph's text, with its white space as a browser shows it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from journey_contracts.rich_text import shifted
from journey_files.documents.adjacent_runs import as_seen, joined
from journey_files.documents.html.computed_styles import WHITE, ComputedStyle
from journey_files.documents.html.equations import delimited
from journey_files.documents.model import Inline, Text, Unread
from journey_files.text.symbols import as_drawn

_SPACES = re.compile(r"[ \t\n\r\f]+")
_SPACES_IN_A_LINE = re.compile(r"[ \t\r\f]+")
_KEEPS_SPACES = ("pre", "pre-wrap", "break-spaces")
_BLANK = " \t\n\xa0"
_WHITE_TEXT = Unread("Some text is white, and may have been meant to be hidden.")


class _Piece(NamedTuple):
    inline: Inline
    is_literal: bool = False


class OpenParagraph:
    def __init__(self) -> None:
        self._pieces: list[_Piece] = []
        self._is_after_space = True
        self._has_white_text = False

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def write(self, text: str, look: ComputedStyle) -> None:
        if look.white_space not in _KEEPS_SPACES:
            spaces = _SPACES_IN_A_LINE if look.white_space == "pre-line" else _SPACES
            text = spaces.sub(" ", text)
            text = text.removeprefix(" ") if self._is_after_space else text
        if text:
            self.write_exactly(shifted(as_drawn(text, look.font), look.inner_script), look)
        if text.strip() and look.style.colour == WHITE and look.background is None:
            self._has_white_text = True

    def write_exactly(self, text: str, look: ComputedStyle) -> None:
        self._pieces.append(_Piece(Text(text, look.style), look.is_literal))
        self._is_after_space = text.endswith((" ", "\n"))

    def end_line(self, look: ComputedStyle) -> None:
        last = self._pieces[-1].inline if self._pieces else None
        if isinstance(last, Text) and not last.text.endswith("\n"):
            self.write_exactly("\n", look)

    def add(self, inlines: Iterable[Inline]) -> None:
        for inline in inlines:
            self._pieces.append(_Piece(inline))
            self._is_after_space = self._is_after_space and isinstance(inline, Unread)

    def content(self, is_code: bool = False) -> list[Inline]:
        """It is empty if there is only blank space."""
        content: list[Inline] = []
        for is_literal, pieces in groupby(self._pieces, lambda piece: piece.is_literal):
            inlines = [piece.inline for piece in pieces]
            content += joined(inlines) if is_literal else as_seen(_with_formulas(inlines))
        if not is_code:
            content = _trimmed(content)
        return content + [_WHITE_TEXT] * self._has_white_text


def _with_formulas(content: list[Inline]) -> Iterator[Inline]:
    for is_text, group in groupby(content, lambda inline: isinstance(inline, Text)):
        if is_text:
            yield from _typeset([text for text in group if isinstance(text, Text)])
        else:
            yield from group


def _typeset(pieces: list[Text]) -> Iterator[Inline]:
    """A formula's LaTeX may run across styles and line breaks."""
    text = "".join(piece.text for piece in pieces)
    formulas = delimited(text)
    following = next(formulas, None)
    position = 0
    end = 0
    for piece in pieces:
        end += len(piece.text)
        while following and following[0] < end:
            start, stop, inlines = following
            yield Text(text[position:start], piece.style)
            yield from inlines
            position = stop
            following = next(formulas, None)
        if position < end:
            yield Text(text[position:end], piece.style)
            position = end


def _trimmed(content: list[Inline]) -> list[Inline]:
    seen = [
        position
        for position, inline in enumerate(content)
        if not isinstance(inline, Text) or inline.text.strip(_BLANK)
    ]
    if not seen:
        return []
    content = content[seen[0] : seen[-1] + 1]
    if isinstance(first := content[0], Text):
        content[0] = Text(first.text.lstrip(_BLANK), first.style)
    if isinstance(last := content[-1], Text):
        content[-1] = Text(last.text.rstrip(_BLANK), last.style)
    return content
