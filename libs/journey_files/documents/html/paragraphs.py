"""Gathers one paragraph's text, with its white space as a browser shows it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from journey_contracts.rich_text import shifted
from journey_files.documents.html.equations import delimited
from journey_files.documents.html.looks import WHITE, Look
from journey_files.documents.model import Inline, Style, Text, Unread
from journey_files.symbols import as_drawn, as_underlined

_SPACES = re.compile(r"[ \t\n\r\f]+")
_SPACES_IN_A_LINE = re.compile(r"[ \t\r\f]+")
_KEEPS_SPACES = ("pre", "pre-wrap", "break-spaces")
_BLANK = " \t\n\xa0"
_WHITE_TEXT = Unread("Some text is white, and may have been meant to be hidden.")


class _Piece(NamedTuple):
    text: str
    style: Style
    is_literal: bool = False


class OpenParagraph:
    def __init__(self) -> None:
        self._pieces: list[_Piece | Inline] = []
        self._is_after_space = True
        self._has_white_text = False

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def write(self, text: str, look: Look) -> None:
        if look.white_space not in _KEEPS_SPACES:
            spaces = _SPACES_IN_A_LINE if look.white_space == "pre-line" else _SPACES
            text = spaces.sub(" ", text)
            text = text.removeprefix(" ") if self._is_after_space else text
        if text:
            self.write_exactly(shifted(as_drawn(text, look.font), look.inner_script), look)
        if text.strip() and look.style.colour == WHITE and look.background is None:
            self._has_white_text = True

    def write_exactly(self, text: str, look: Look) -> None:
        self._pieces.append(_Piece(text, look.style, look.is_literal))
        self._is_after_space = text.endswith((" ", "\n"))

    def add(self, inlines: Iterable[Inline]) -> None:
        for inline in inlines:
            self._pieces.append(inline)
            self._is_after_space = self._is_after_space and isinstance(inline, Unread)

    def content(self, is_code: bool = False) -> list[Inline]:
        """It is empty if there is only blank space."""
        content: list[Inline] = []
        for is_text, group in groupby(self._pieces, _may_be_markup):
            pieces = list(group)
            if is_text:
                content += _with_formulas([piece for piece in pieces if isinstance(piece, _Piece)])
            else:
                content += map(_as_inline, pieces)
        content = _merged(content)
        if not is_code:
            content = _trimmed(content)
        return content + [_WHITE_TEXT] * self._has_white_text


def _may_be_markup(piece: _Piece | Inline) -> bool:
    return isinstance(piece, _Piece) and not piece.is_literal


def _as_inline(piece: _Piece | Inline) -> Inline:
    return Text(piece.text, piece.style) if isinstance(piece, _Piece) else piece


def _with_formulas(pieces: list[_Piece]) -> Iterator[Inline]:
    """A formula's LaTeX may run across styles and line breaks."""
    pieces = list(_with_signs(pieces))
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


def _with_signs(pieces: list[_Piece]) -> Iterator[_Piece]:
    for is_underlined, group in groupby(pieces, lambda piece: piece.style.underline):
        stretch = list(group)
        text = "".join(piece.text for piece in stretch)
        if is_underlined and (sign := as_underlined(text)) != text:
            stretch = [_Piece(sign, replace(stretch[0].style, underline=False))]
        yield from stretch


def _merged(content: Iterable[Inline]) -> list[Inline]:
    merged: list[Inline] = []
    shown = (inline for inline in content if not isinstance(inline, Text) or inline.text)
    for style, group in groupby(shown, lambda inline: getattr(inline, "style", None)):
        inlines = list(group)
        texts = (inline.text for inline in inlines if isinstance(inline, Text))
        merged += [Text("".join(texts), style)] if style else inlines
    return merged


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
