"""Marks a quote on a slide's picture."""

import io
from collections.abc import Iterable, Sequence
from itertools import pairwise

from PIL import Image, ImageChops, ImageDraw

from journey_ingest.rendering.model import Box, PlacedWord
from journey_ingest.rendering.picture_files import write_jpeg
from journey_ingest.rendering.quotes import quoted_words

_HIGHLIGHT = "#ffe97a"
_UNDERLINE = "#d6940f"


def with_marks(picture: bytes, words: Sequence[PlacedWord], quotes: Iterable[str]) -> bytes:
    indexes = quoted_words(words, quotes)
    if not indexes:
        return picture
    image = Image.open(io.BytesIO(picture), formats=["JPEG"]).convert("RGB")
    marks = [words[index].box for index in indexes]
    for before, after in pairwise(indexes):
        if after == before + 1 and _share_a_line(words[before].box, words[after].box):
            marks.append(words[before].box._replace(right=words[after].box.left))
    width, height = image.size
    boxes = [
        (mark.left * width, mark.top * height, mark.right * width, mark.bottom * height)
        for mark in marks
    ]
    tint = Image.new("RGB", image.size, "white")
    for box in boxes:
        ImageDraw.Draw(tint).rectangle(box, _HIGHLIGHT)
    marked = ImageChops.multiply(image, tint)
    # The tint does not show on a dark slide.
    for left, _, right, bottom in boxes:
        ImageDraw.Draw(marked).line((left, bottom, right, bottom), _UNDERLINE, 1 + width // 600)
    file = io.BytesIO()
    write_jpeg(marked, file)
    return file.getvalue()


def _share_a_line(before: Box, after: Box) -> bool:
    is_level = before.top < (after.top + after.bottom) / 2 < before.bottom
    return is_level and before.left < after.left < before.right + 3 * (before.bottom - before.top)
