"""Finds the figures on a PDF's pages, and the caption of each."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from journey_ingest.rendering.model import Box, PlacedFigure, PlacedWord
from journey_ingest.rendering.pages import box_on, placed_words
from journey_ingest.rendering.quotes import quoted_words

# These are shares of the page's area, or of its side.
_SMALLEST = 0.015
_LARGEST = 0.95
_LARGEST_LOGO = 0.1
_THINNEST = 0.05
_TOUCHING = 0.002
_FARTHEST_CAPTION = 0.25
_FEWEST_REPEATS = 3
_MOST_PARTS = 300


def find_figures(path: Path, captions: Mapping[int, Sequence[str]]) -> Iterator[PlacedFigure]:
    """`captions` has each page's lines that read like a caption."""
    with pdfium.PdfDocument(path) as document:
        pages: dict[int, list[Box]] = {}
        for number in range(1, len(document) + 1):
            with suppress(pdfium.PdfiumError), closing(document[number - 1]) as page:
                pages[number] = _graphics_on(page)
        repeats = Counter(box for boxes in pages.values() for box in set(boxes))
        logos = {
            box
            for box, count in repeats.items()
            if count >= max(_FEWEST_REPEATS, len(pages) / 3) and box.area < _LARGEST_LOGO
        }
        for number, boxes in pages.items():
            joined = _joined(box for box in boxes if box not in logos)
            figures = [box for box in joined if _is_large(box)]
            placed: dict[str, Box] = {}
            if figures and number in captions:
                with closing(document[number - 1]) as page:
                    placed = dict(_placed(captions[number], list(placed_words(page))))
            for box in sorted(figures, key=lambda box: (box.top, box.left)):
                yield PlacedFigure(number, box, _caption_of(box, placed))


def _graphics_on(page: pdfium.PdfPage) -> list[Box]:
    """Pictures, and drawings that were put in whole. One that fills the page is its background."""
    kinds = [raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM]
    boxes = (box_on(page, *part.get_bounds()) for part in page.get_objects(kinds, max_depth=1))
    return [box for box in boxes if 0 < box.area < _LARGEST][:_MOST_PARTS]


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
