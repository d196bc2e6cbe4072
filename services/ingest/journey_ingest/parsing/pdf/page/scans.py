"""A page that is a picture of text. Its recognised words are laid out as any page's are."""

from dataclasses import replace
from operator import itemgetter
from statistics import median

import pypdfium2 as pdfium
from PIL.Image import Image

from journey_ingest.parsing import ocr
from journey_ingest.parsing.pdf.page.reader import ParsedPage
from journey_ingest.parsing.pdf.page.ruled_tables import lines_with_tables
from journey_ingest.parsing.pdf.page.words import TextStyle, Word

_SCALE = 250 / 72  # pixels to a point
_LONGEST_SIDE = 4000  # pixels
_LONGEST_STAMP = 120  # characters
_SURE_SHARE = 0.4
# Measured heights of one type differ by this much, most of all in a line of capitals.
_BODY_RANGE = 0.7, 1.55
_BODY_SIZE = 11.0


def looks_scanned(page: ParsedPage) -> bool:
    """A library's stamp or a page number may lie over the scan as real text."""
    letters = sum(len(line.text) for line in page.lines)
    return (
        page.has_drawings if not letters else page.picture_share > 0.8 and letters < _LONGEST_STAMP
    )


def rendered(source: pdfium.PdfPage) -> Image:
    scale = min(_SCALE, _LONGEST_SIDE / max(*source.get_size(), 1))
    image: Image = source.render(scale=scale).to_pil()
    return image


def recognised(page: ParsedPage, image: Image) -> ParsedPage | None:
    """None where no text is seen. Raises `OcrFailed`."""
    image, lines = _upright(image.convert("L"))
    if not ocr.is_text(lines):
        return None
    body = median(line.height for line in lines for _ in line.words)
    # Every page's main type comes out at one size, so that no page passes for a heading.
    scale = body / _BODY_SIZE
    words = [word for line in lines for word in _words(line, body, scale)]
    return replace(
        page,
        lines=lines_with_tables(words, [], 0),
        angle=0,
        top=0,
        height=image.height / scale,
        width=image.width / scale,
        recognised=True,
        transcribed=True,
    )


def _upright(image: Image) -> tuple[Image, list[ocr.OcrLine]]:
    """A page may have gone through the scanner sideways or upside down."""
    tries = []
    for angle in (0, 270, 90, 180):
        turned = image.rotate(angle, expand=True)
        seen = ocr.recognise(turned)
        lines = [line for line in seen if line.is_sure and not line.sideways]
        tries.append((ocr.sure_letters(lines), turned, lines))
        if ocr.sure_letters(lines) >= _SURE_SHARE * sum(len(line.text) for line in seen):
            break
    _, best, lines = max(tries, key=itemgetter(0))
    return best, lines


def _words(line: ocr.OcrLine, body: float, scale: float) -> list[Word]:
    low, high = _BODY_RANGE
    size = _BODY_SIZE if low < line.height / body < high else float(round(line.height / scale))
    style = TextStyle(
        "", max(size, 1), bold=False, italic=False, angle=0, invisible=False, white=False
    )
    return [
        Word(word.text, word.left / scale, word.right / scale, line.baseline / scale, style, True)
        for word in line.words
        if not word.is_noise
    ]
