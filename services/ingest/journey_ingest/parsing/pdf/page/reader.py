"""One page, read as far as it can be without looking at the others."""

import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium

from journey_ingest.parsing.pdf.code_blocks import take_code_blocks
from journey_ingest.parsing.pdf.page.drawings import Point, read_drawings
from journey_ingest.parsing.pdf.page.fractions import with_fractions
from journey_ingest.parsing.pdf.page.lines import Line, Stretch, without_overprint
from journey_ingest.parsing.pdf.page.ruled_tables import lines_with_tables
from journey_ingest.parsing.pdf.page.strikethrough import as_marked
from journey_ingest.parsing.pdf.page.words import PageText, spelled, turned

_EQUATION_FONT = re.compile(r"Cambria ?Math|CMEX|MathExtension|MT-?Extra|Math-Regular")


@dataclass(slots=True)
class ParsedPage:
    number: int
    lines: list[Line]
    angle: int
    """The way in which most of its text runs."""
    top: float
    height: float
    width: float
    picture_share: float
    has_drawings: bool
    has_equations: bool
    recognised: bool
    """Its text comes from OCR: ours, or the unseen layer that a scanner lays over the picture."""
    transcribed: bool = False
    """The OCR was ours."""
    has_doubtful_strikes: bool = False
    has_insertions: bool = False

    def depth(self, line: Line) -> float:
        """From 0 at the top to 1 at the bottom."""
        return (line.baseline - self.top) / self.height


def read_page(source: pdfium.PdfPage, number: int) -> ParsedPage:
    drawings = read_drawings(source)
    with closing(source.get_textpage()) as text_page:
        marked = as_marked(PageText(text_page, source), drawings)
    words = spelled(marked.words)
    rules = [rule for rule in drawings.rules if rule not in marked.used]
    visible = [
        word
        for word in words
        if not word.style.invisible and (drawings.any_shapes or not word.style.white)
    ]
    recognised = drawings.picture_share > 0.5 and len(visible) * 2 < len(words)
    words = without_overprint(words if recognised else visible)
    angles = Counter(word.style.angle for word in words if word.style.angle % 90 == 0)
    angle = max(angles, key=angles.__getitem__, default=source.get_rotation())
    others, code_blocks = (words, []) if recognised else take_code_blocks(words)
    lines = lines_with_tables(with_fractions(others, rules), rules, angle)
    _add_drawn_bullets(lines, [turned(x, y, angle) for x, y in drawings.dots])
    left, bottom, right, top = source.get_bbox()
    x0, y0 = turned(left, bottom, angle)
    x1, y1 = turned(right, top, angle)
    return ParsedPage(
        number=number,
        lines=lines + code_blocks,
        angle=angle,
        top=min(y0, y1),
        height=abs(y1 - y0) or 1,
        width=abs(x1 - x0),
        picture_share=drawings.picture_share,
        has_drawings=drawings.any_shapes,
        has_equations=any(map(_EQUATION_FONT.search, {word.style.font for word in words})),
        recognised=recognised,
        has_doubtful_strikes=marked.is_in_doubt,
        has_insertions=drawings.has_insertions,
    )


def _add_drawn_bullets(lines: list[Line], dots: list[Point]) -> None:
    """A browser prints a bullet as a shape, and without it the items would run together."""
    for line in lines:
        for x, y in dots:
            if 0 < line.left - x < 2 * line.size and 0 < line.baseline - y < 0.6 * line.size:
                line.stretches.insert(0, Stretch("base", "" if line.is_row else "• "))
                line.left = x
                break
