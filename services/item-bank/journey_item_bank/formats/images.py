"""Image files. Their type comes from their bytes, never from their name."""

import hashlib
import io
import re
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import derived_id
from journey_runtime import Hopeless

MOST_IMAGE_BYTES = 5 * 1024**2
_SUFFIXES = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "GIF": "gif", "WEBP": "webp", "BMP": "bmp"}
_SVG = re.compile(rb"\s*(?:<svg\b|<[?!].*<svg\b)", re.DOTALL)


class NoImage(Hopeless):
    pass


class ImageFile(NamedTuple):
    id: UUID
    suffix: str
    data: bytes

    @property
    def name(self) -> str:
        return f"{self.id}.{self.suffix}"

    @property
    def media_type(self) -> str:
        return "image/" + {"jpg": "jpeg", "svg": "svg+xml"}.get(self.suffix, self.suffix)


def image_file(data: bytes) -> ImageFile:
    if len(data) > MOST_IMAGE_BYTES:
        raise NoImage(f"it is over {MOST_IMAGE_BYTES // 1024**2} MiB.")
    is_drawing = _SVG.match(data[:2000].removeprefix(b"\xef\xbb\xbf"))
    suffix = "svg" if is_drawing else _suffix(data)
    return ImageFile(derived_id("image", hashlib.sha256(data).hexdigest()), suffix, data)


def _suffix(data: bytes) -> str:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"]) as image:
            image.verify()
            return _SUFFIXES[image.format or ""]
    except (IndexError, OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise NoImage("it is no whole PNG, JPEG, GIF, WebP, BMP or SVG image.") from None
