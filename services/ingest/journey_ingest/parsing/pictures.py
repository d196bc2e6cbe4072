"""A picture, saved at the size and in a format that a model reads."""

import hashlib
import io
from pathlib import Path

from PIL import Image

from journey_files.documents.pictures import on_white

LONGEST_SIDE = 1568
_LARGEST_PNG_BYTES = 1024**2


def save(image: Image.Image, folder: Path) -> str:
    """Gives the file's name, which comes from its content."""
    image = on_white(image)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    data, suffix = _encoded(image, "PNG"), "png"
    if len(data) > _LARGEST_PNG_BYTES:
        data, suffix = _encoded(image, "JPEG"), "jpg"
    name = f"{hashlib.sha256(data).hexdigest()[:32]}.{suffix}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)
    return name


def _encoded(image: Image.Image, encoding: str) -> bytes:
    file = io.BytesIO()
    image.save(file, encoding, quality=90)
    return file.getvalue()
