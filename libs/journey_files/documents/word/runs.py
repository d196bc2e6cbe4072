"""How a run of Word text looks, and which characters it shows."""

import re
from typing import NamedTuple

from journey_contracts.rich_text import Script
from journey_files.documents.model import Inline, Style, Text, Unread
from journey_files.documents.office.markup import (
    SCRIPTS,
    VALUE,
    Element,
    W,
    attribute,
    whole_number,
)
from journey_files.documents.word.colours import (
    BLACK,
    MARKERS,
    WHITE,
    Palette,
    look_alike,
    looks_black,
)
from journey_files.documents.word.styles import Properties, is_on, value
from journey_files.text.characters import UNKNOWN
from journey_files.text.symbols import as_drawn, private_as_drawn, symbol_family

_PRIVATE = re.compile("[\ue000-\uf8ff]")
_SYMBOL_CHARSET = "02"
_USUAL_SIZE = 20
# In half-points.
_CLEAR_SHIFT = 4
_SLIGHT_SHIFT = 2
_LONGEST_SHIFTED = 3


class Background(NamedTuple):
    """What lies behind text."""

    colour: str | None = WHITE
    """None where it is not known, as over a picture."""
    shading: str | None = None
    """What the author has put on this very paragraph or cell."""
    is_filled: bool = False
    """Whether it has a colour, though an unknown one, so that white text is there to be seen."""

    def shaded(self, colour: str | None) -> "Background":
        return self if colour is None else Background(colour, colour)


class TextPosition(NamedTuple):
    """Where text stands against the line, and its size, both in half-points."""

    position: int = 0
    size: int = _USUAL_SIZE

    @classmethod
    def of(cls, properties: Properties) -> "TextPosition":
        size = _half_points(value(properties, "sz")) or _USUAL_SIZE
        return cls(_half_points(value(properties, "position")), size)


class Typesetter:
    def __init__(self, palette: Palette, font_table: Element | None) -> None:
        self._palette = palette
        self._unknown_fonts = {
            font.get(W + "name")
            for font in ([] if font_table is None else font_table)
            if attribute(font, W + "charset", VALUE) == _SYMBOL_CHARSET
            and not symbol_family(font.get(W + "name"))
        }

    def shown(
        self, text: str, properties: Properties, background: Background, script: Script | None
    ) -> list[Inline]:
        """Nothing, if the text has the colour of its ground."""
        background = self._behind(properties, background)
        ink = self._palette.of_text(properties.get("color", {}))
        # Automatic text turns white on dark shading, but stays black under a black marker.
        if ink is None and value(properties, "highlight") == "black":
            ink = BLACK
        is_faint = ink and text.strip() and look_alike(ink, background.colour or WHITE)
        if is_faint and background.colour:
            return []
        style = self.style(properties, background, script)
        content: list[Inline] = [Text(_PRIVATE.sub(UNKNOWN, text), style)]
        font = font_of(properties)
        if _PRIVATE.search(text) or (font in self._unknown_fonts and re.search("[!-ÿ]", text)):
            content.append(Unread("A symbol in a special font could not be read."))
        if is_faint and not background.is_filled:
            content.append(Unread("White text is read, though it may not show on the page."))
        return content

    def style(
        self, properties: Properties, background: Background, script: Script | None = None
    ) -> Style:
        colour = self._palette.of_text(properties.get("color", {}))
        shading = self._behind(properties, background).shading
        is_complex = is_on(properties, "rtl") or is_on(properties, "cs")
        return Style(
            bold=is_on(properties, "bCs" if is_complex else "b"),
            italic=is_on(properties, "iCs" if is_complex else "i"),
            underline=value(properties, "u") not in (None, "none"),
            script=script,
            highlight=None if shading is None or look_alike(shading, WHITE) else shading,
            colour=None if colour is None or looks_black(colour) else colour,
        )

    def _behind(self, properties: Properties, background: Background) -> Background:
        marker = MARKERS.get(value(properties, "highlight") or "")
        return background.shaded(marker or self._palette.of_shading(properties.get("shd", {})))


def is_unseen(properties: Properties) -> bool:
    return any(is_on(properties, name) for name in ("vanish", "strike", "dstrike"))


def font_of(properties: Properties) -> str | None:
    fonts = properties.get("rFonts", {})
    return fonts.get("ascii", fonts.get("hAnsi"))


def characters(stored: str, properties: Properties) -> str:
    """As the run's font draws them."""
    font = font_of(properties)
    if symbol_family(font):
        return as_drawn(stored, font)
    if is_on(properties, "caps"):
        # In capitals, µg would read as mg.
        stored = re.sub("[^µμß]+", lambda found: found[0].upper(), stored)
    fonts = properties.get("rFonts", {})
    if symbol_family(beyond_ascii := fonts.get("hAnsi")):
        stored = re.sub("[\xa1-\xff]+", lambda found: as_drawn(found[0], beyond_ascii), stored)
    for other in fonts.values() if _PRIVATE.search(stored) else ():
        stored = private_as_drawn(stored, other)
    return stored


def script_of(properties: Properties) -> Script | None:
    return SCRIPTS.get(value(properties, "vertAlign"))


def script_by_hand(text: str, own: TextPosition, line: TextPosition) -> Script | None:
    """Text may be raised with Word's Position setting, but so may whole phrases, for looks."""
    shift = own.position - line.position
    is_smaller = own.size < line.size
    is_short = len(text) <= _LONGEST_SHIFTED or len(text.split()) == 1
    if abs(shift) >= (_SLIGHT_SHIFT if is_smaller else _CLEAR_SHIFT) and (is_smaller or is_short):
        return "superscript" if shift > 0 else "subscript"
    return None


def _half_points(measure: str | None) -> int:
    if measure and measure.endswith("pt"):
        return round(2 * float(measure.removesuffix("pt")))
    return whole_number(measure)
