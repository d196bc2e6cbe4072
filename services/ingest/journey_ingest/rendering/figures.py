"""Finds the figures on a PDF's pages, and the caption of each."""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from journey_ingest.rendering.model import Box, PlacedFigure, PlacedWord
from journey_ingest.rendering.pages import box_on, placed_words
from journey_ingest.rendering.quotes import quoted_words

# These are shares of the page's area, or of its side.
_SMALLEST = 0.015
_LARGEST = 0.95
_THINNEST = 0.05
_TOUCHING = 0.002
_FARTHEST_CAPTION = 0.25
_FEWEST_REPEATS = 3
_MOST_PARTS = 300


class _Graphic(NamedTuple):
    box: Box
    content: int
    """A hash, by which a background is told from other pictures in the same place."""


def find_figures(path: Path, captions: Mapping[int, Sequence[str]]) -> Iterator[PlacedFigure]:
    """`captions` has each page's lines that read like a caption."""
    with pdfium.PdfDocument(path) as document:
        for number, boxes in figure_boxes(document).items():
            placed: dict[str, Box] = {}
            if number in captions:
                with closing(document[number - 1]) as page:
                    placed = dict(_placed(captions[number], list(placed_words(page))))
            for box in boxes:
                yield PlacedFigure(number, box, _caption_of(box, placed))


def figure_boxes(document: pdfium.PdfDocument) -> dict[int, list[Box]]:
    """For each page that has figures, from the top. Logos and backgrounds are left out."""
    pages: dict[int, list[_Graphic]] = {}
    for number in range(1, len(document) + 1):
        with suppress(pdfium.PdfiumError), closing(document[number - 1]) as page:
            pages[number] = list(islice(_graphics_on(page), _MOST_PARTS))
    repeats = Counter(graphic for graphics in pages.values() for graphic in set(graphics))
    figures = {}
    for number, graphics in pages.items():
        own = (part.box for part in graphics if not is_decoration(repeats[part], len(pages)))
        if boxes := list(filter(_is_large, _joined(own))):
            figures[number] = sorted(boxes, key=lambda box: (box.top, box.left))
    return figures


def is_decoration(repeats: int, pages: int) -> bool:
    """Of a picture that is on so many of a document's slides or pages."""
    return repeats >= max(_FEWEST_REPEATS, pages / 3)


def _graphics_on(page: pdfium.PdfPage) -> Iterator[_Graphic]:
    """Pictures, and drawings that were put in whole. One that fills the page is its background."""
    for part in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM], max_depth=1):
        box = box_on(page, *part.get_bounds())
        if 0 < box.area < _LARGEST:
            yield _Graphic(box, _content_of(page, part))


def _content_of(page: pdfium.PdfPage, part: pdfium.PdfObject) -> int:
    """Text does not count, as a footer may hold the page's number."""
    is_picture = isinstance(part, pdfium.PdfImage)
    inner = [part] if is_picture else islice(page.get_objects(form=part), _MOST_PARTS)
    return hash(
        tuple(
            zlib.crc32(piece.get_data())
            if isinstance(piece, pdfium.PdfImage)
            else piece.get_bounds()
            for piece in inner
            if piece.type != raw.FPDF_PAGEOBJ_TEXT
        )
    )


def _is_large(box: Box) -> bool:
    is_a_rule = min(box.right - box.left, box.bottom - box.top) < _THINNEST
    return box.area >= _SMALLEST and not is_a_rule


def _joined(boxes: Iterable[Box]) -> list[Box]:
    """A picture may be stored in strips, or have others laid over it."""
    apart: list[Box] = []
    for box in boxes:
        whole = box
        while touching := [other for other in apart if _gap(whole, other) <= _TOUCHING]:
            apart = [other for other in apart if other not in touching]
            whole = _around([whole, *touching])
        apart.append(whole)
    return apart


def _placed(captions: Iterable[str], words: Sequence[PlacedWord]) -> Iterator[tuple[str, Box]]:
    for caption in captions:
        if indexes := quoted_words(words, [caption]):
            yield caption, _around([words[index].box for index in indexes])


def _caption_of(figure: Box, captions: Mapping[str, Box]) -> str:
    gaps = {caption: _gap(figure, box) for caption, box in captions.items()}
    near = (caption for caption, gap in gaps.items() if gap <= _FARTHEST_CAPTION)
    return min(near, key=gaps.__getitem__, default="")


def _around(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _gap(one: Box, other: Box) -> float:
    across = max(0, one.left - other.right, other.left - one.right)
    down = max(0, one.top - other.bottom, other.top - one.bottom)
    return math.hypot(across, down)
