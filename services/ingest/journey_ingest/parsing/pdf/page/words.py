"""The words of a page, each with its place and type. All text comes from PDFium through here."""

import ctypes
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from journey_files.text.characters import UNKNOWN
from journey_files.text.symbols import as_drawn, private_as_drawn, symbol_family
from journey_ingest.parsing.pdf.page.superscript_glyphs import split_at_script_glyphs

_BOLD = re.compile(r"bold|black|heavy|demi|-medi|^(cm|sf)(ss)?bx", re.IGNORECASE)
_ITALIC = re.compile(r"^(?!.*math)(?:.*(?:ital|oblique|-it$)|(?:cm|sf)ti)", re.IGNORECASE)
_LINE_END_HYPHEN = 2  # PDFium's code for it
# TeX's older fonts come with no table to Unicode, and keep these among the control codes.
_TEX_CODES = {0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—"} | {
    first + offset: letters
    for first in (0x0B, 0x1B)
    for offset, letters in enumerate(("ff", "fi", "fl", "ffi", "ffl"))
}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_SPACES = {0x09, 0x0A, 0x0D, 0x20, 0xA0}
# Called for every character, so it gives a plain address, which is quick to compare.
_text_object_at = ctypes.cast(
    raw.FPDFText_GetTextObject, ctypes.CFUNCTYPE(ctypes.c_void_p, raw.FPDF_TEXTPAGE, ctypes.c_int)
)


class TextStyle(NamedTuple):
    font: str
    size: float
    bold: bool
    italic: bool
    angle: int
    """Degrees anticlockwise."""
    invisible: bool
    white: bool


@dataclass(slots=True)
class Word:
    """Its place is measured with the page turned so that it reads left to right; y grows down."""

    text: str
    left: float
    right: float
    baseline: float
    style: TextStyle
    spaced: bool
    """Whether a space comes before it."""
    index: int = 0
    """Of its first character on the page."""


BASELINE = attrgetter("baseline")


def words_between(words: list[Word], top: float, bottom: float) -> list[Word]:
    """They must be sorted by their baselines."""
    return words[bisect_left(words, top, key=BASELINE) : bisect_right(words, bottom, key=BASELINE)]


def overlapping(words: list[Word], left: float, right: float) -> list[Word]:
    return [word for word in words if word.right > left + 0.5 and word.left < right - 0.5]


def turned(x: float, y: float, angle: int) -> tuple[float, float]:
    if angle == 0:
        return x, -y
    cosine = math.cos(math.radians(angle))
    sine = math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine


class PageText:
    def __init__(self, text_page: pdfium.PdfTextPage, page: pdfium.PdfPage) -> None:
        self._handle = text_page.raw
        self.words = list(_words(self._handle, page.get_bbox()))
        """In the order of drawing, which is the author's more often than any guess from places.

        They have a character for each of PDFium's, until they are `spelled`.
        """

    def edges(self, index: int, angle: int) -> tuple[float, float]:
        """Where a character begins and ends."""
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        start, _ = turned(box.left, box.bottom, angle)
        end, _ = turned(box.right, box.top, angle)
        return min(start, end), max(start, end)


def spelled(words: list[Word]) -> list[Word]:
    for word in words:
        word.text = _spelled(word.text, word.style.font)
    return words


def _words(handle: object, bounds: tuple[float, float, float, float]) -> Iterator[Word]:
    x, y = (ctypes.c_double() for _ in range(2))
    box = raw.FS_RECTF()
    styles: dict[int, TextStyle] = {}
    for start, run, drawn_by, spaced in _runs(handle):
        if drawn_by not in styles:
            styles[drawn_by] = _style(handle, start)
        style = styles[drawn_by]
        parts = split_at_script_glyphs(handle, start, run, style.size, style.angle)
        for first, text, rise in parts:
            raw.FPDFText_GetCharOrigin(handle, first, x, y)
            raw.FPDFText_GetLooseCharBox(handle, first + len(text) - 1, box)
            off_page = box.right < bounds[0] or x.value > bounds[2] + 1
            if off_page or box.top < bounds[1] or box.bottom > bounds[3] or style.size < 1:
                continue
            left, baseline = turned(x.value, y.value, style.angle)
            corners = (box.right, box.top), (box.left, box.bottom)
            right = max(left, *(turned(*corner, style.angle)[0] for corner in corners))
            yield Word(
                text=text,
                left=left,
                right=right,
                baseline=baseline - rise,
                style=style._replace(size=round(0.7 * style.size, 1)) if rise else style,
                spaced=spaced and first == start,
                index=first,
            )


def _runs(handle: object) -> Iterator[tuple[int, str, int, bool]]:
    """Stretches without a space that one text object drew, each with its first index."""
    code_at = raw.FPDFText_GetUnicode
    letters: list[str] = []
    first = current = 0
    spaced = False
    for index in range(raw.FPDFText_CountChars(handle)):
        code = code_at(handle, index)
        drawn_by = None if code in _SPACES else _text_object_at(handle, index)
        if letters and drawn_by != current:
            yield first, "".join(letters), current, spaced
            letters = []
            spaced = False
        if drawn_by is None:
            # PDFium also ends a line after a superscript, so its line ends prove nothing.
            spaced = spaced or code not in (0x0A, 0x0D)
            continue
        if not letters:
            first = index
            current = drawn_by
        if 0x20 < code <= 0x10FFFF:
            letters.append(chr(code))
        elif code == _LINE_END_HYPHEN:
            letters.append("-")
        else:
            letters.append(chr(code) if code < 0x20 else UNKNOWN)
    if letters:
        yield first, "".join(letters), current, spaced


def _style(handle: object, index: int) -> TextStyle:
    name = ctypes.create_string_buffer(128)
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    coloured = raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(handle, index))
    font = name.value.decode("latin-1").rpartition("+")[2]
    # Taken across the baseline, so that slanting does not change it.
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    return TextStyle(
        font=font,
        size=round(abs(raw.FPDFText_GetFontSize(handle, index)) * scale, 1),
        bold=bool(_BOLD.search(font)),
        italic=bool(_ITALIC.search(font)),
        angle=round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) * 5 % 360,
        invisible=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or (coloured and alpha.value == 0),
        white=bool(coloured) and min(red.value, green.value, blue.value) == 255,
    )


def _spelled(text: str, font: str) -> str:
    if not text.isprintable():
        text = _CONTROL.sub(UNKNOWN, text.translate(_TEX_CODES) if len(text) > 1 else text)
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = private_as_drawn(text, font)
    if symbol_family(font):
        # These fonts have no Latin letters, so one that is reported was never translated.
        text = re.sub("[A-Za-z]+", lambda found: as_drawn(found[0], font), text)
        if symbol_family(font) != "Symbol":
            text = as_drawn(text, font)
    return text
