"""A picture, saved at the size and in a format that a model reads."""

import hashlib
from pathlib import Path

from PIL import Image

from journey_files.documents.pictures import encoded, on_white

LONGEST_SIDE = 1568
_LARGEST_PNG_BYTES = 1024**2


def save(image: Image.Image, folder: Path) -> str:
    """Gives the file's name, which comes from its content."""
    image = on_white(image)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    suffix = "png"
    if len(data := encoded(image, "PNG")) > _LARGEST_PNG_BYTES:
        suffix = "jpg"
        data = encoded(image, "JPEG", quality=90)
    name = f"{hashlib.sha256(data).hexdigest()[:32]}.{suffix}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)
    return name
