"""Writes a slide's picture in each size, and where its words are."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

from PIL import Image
from pydantic_core import to_json

from journey_ingest.rendering.model import LONGEST_SIDES, Drawing, PlacedWord


def write_jpeg(image: Image.Image, file: Path | IO[bytes]) -> None:
    # Subsampling would blur coloured text.
    image.save(file, "JPEG", quality=85, subsampling=0)


def save_slide(
    folder: Path,
    drawing: Drawing,
    number: int,
    image: Image.Image | None,
    words: Sequence[PlacedWord] = (),
) -> None:
    (folder / drawing.words_file(number)).write_bytes(to_json(words))
    for size, side in LONGEST_SIDES.items():
        file = folder / drawing.picture_file(number, size)
        if image is None:
            file.touch()
        else:
            sized = image.copy()
            sized.thumbnail((side, side))
            write_jpeg(sized, file)
