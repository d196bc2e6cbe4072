"""A part of a slide as a new picture, with some of it painted over."""

import math
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageDraw, ImageFont

from journey_ingest.parsing.pictures import LONGEST_SIDE
from journey_ingest.rendering.model import Box

_SHARPEST = 400 / 72  # pixels to a point
_COVER = "#e4e4e4"
_INK = "#1b232e"


def part_of_page(page: pdfium.PdfPage, crop: Box) -> Image.Image:
    """Drawn afresh, so that a small figure is sharp."""
    width, height = page.get_size()
    longest = max(width * (crop.right - crop.left), height * (crop.bottom - crop.top))
    margins = (
        crop.left * width,
        (1 - crop.bottom) * height,
        (1 - crop.right) * width,
        crop.top * height,
    )
    bitmap = page.render(scale=min(_SHARPEST, LONGEST_SIDE / longest), crop=margins)
    image: Image.Image = bitmap.to_pil().convert("RGB")
    return image


def part_of_pdf(path: Path, number: int, crop: Box) -> Image.Image:
    with pdfium.PdfDocument(path) as document, closing(document[number - 1]) as page:
        return part_of_page(page, crop)


def part_of_picture(path: Path, crop: Box) -> Image.Image:
    with Image.open(path, formats=["JPEG"]) as image:
        return image.crop(_in_pixels(crop, Box(0, 0, 1, 1), image))


def paint_covers(image: Image.Image, crop: Box, covers: Sequence[Box], numbered: bool) -> None:
    drawing = ImageDraw.Draw(image)
    boxes = [_in_pixels(cover, crop, image) for cover in covers]
    for box in boxes:
        drawing.rectangle(box, _COVER, _INK)
    for number, (left, top, right, bottom) in enumerate(boxes if numbered else (), start=1):
        size = min(0.8 * (bottom - top), 0.8 * (right - left), max(image.size) / 20)
        middle = (left + right) / 2, (top + bottom) / 2
        drawing.text(middle, str(number), _INK, ImageFont.load_default(max(size, 8)), anchor="mm")


def _in_pixels(box: Box, shown: Box, image: Image.Image) -> tuple[int, int, int, int]:
    """Rounded outward, so that no edge of a label is left."""
    across = image.width / (shown.right - shown.left)
    down = image.height / (shown.bottom - shown.top)
    return (
        max(0, math.floor((box.left - shown.left) * across)),
        max(0, math.floor((box.top - shown.top) * down)),
        min(image.width, math.ceil((box.right - shown.left) * across)),
        min(image.height, math.ceil((box.bottom - shown.top) * down)),
    )
