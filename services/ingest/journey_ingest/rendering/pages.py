"""The pages of a PDF as pictures, with the place of each word."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from journey_ingest.rendering.model import LONGEST_SIDES, Box, Drawing, PlacedWord, SlideSize
from journey_ingest.rendering.picture_files import save_slide

_MOST_CHARACTERS = 30_000
_WORD = re.compile(r"([^\W_]+)([\W_]*)")
_SPACE = re.compile(r"\s+")
# PDFium converts places to whole numbers.
_GRID = 10_000


def count_pages(path: Path) -> int:
    with pdfium.PdfDocument(path) as document:
        return len(document)


def draw_pages(path: Path, numbers: Iterable[int], folder: Path) -> None:
    with pdfium.PdfDocument(path) as document:
        for number in numbers:
            try:
                with closing(document[number - 1]) as page:
                    scale = LONGEST_SIDES[SlideSize.FULL] / max(*page.get_size(), 1)
                    bitmap = page.render(scale=scale)
                    words = list(placed_words(page))
                    save_slide(folder, Drawing.WHOLE, number, bitmap.to_pil(), words)
            except pdfium.PdfiumError:
                save_slide(folder, Drawing.WHOLE, number, None)


def box_on(page: pdfium.PdfPage, left: float, bottom: float, right: float, top: float) -> Box:
    """From the PDF's own units. It allows for the page's rotation, and is cut to what shows."""
    to_grid = pdfium.PdfPosConv(page, (0, 0, _GRID, _GRID, 0)).to_bitmap
    corners = to_grid(left, top), to_grid(right, bottom)
    across, down = (
        [min(max(0, place / _GRID), 1) for place in axis] for axis in zip(*corners, strict=True)
    )
    return Box(min(across), min(down), max(across), max(down))


def placed_words(page: pdfium.PdfPage) -> Iterator[PlacedWord]:
    """Runs of letters and digits. A word that is split at the end of a line is two."""
    with closing(page.get_textpage()) as text_page:
        count = min(text_page.count_chars(), _MOST_CHARACTERS)
        codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(count))
        text = "".join(chr(code) if code <= sys.maxunicode else " " for code in codes)
        for word in _WORD.finditer(text):
            boxes = (text_page.get_charbox(index, loose=True) for index in range(*word.span(1)))
            lefts, bottoms, rights, tops = zip(*boxes, strict=True)
            box = box_on(page, min(lefts), min(bottoms), max(rights), max(tops))
            after = "".join(filter(str.isprintable, _SPACE.sub(" ", word[2])))
            yield PlacedWord(word[1], box, after)
