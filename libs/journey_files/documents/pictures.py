"""A picture as the page shows it, in a format that a browser can show."""

import io
from typing import NamedTuple

from PIL import Image

from journey_files.documents.metafiles import only_bitmap

_BROWSER_FORMATS = ("PNG", "JPEG", "MPO", "GIF", "WEBP")
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_LONGEST_SIDE = 2400
_LARGEST_PNG_BYTES = 2 * 1024**2
_LARGEST_KEPT_BYTES = 5 * 1024**2
_MOST_PIXELS = 89_000_000
_FAULTS = (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError)


class PictureFrame(NamedTuple):
    """How a picture is set on the page. What is cropped from each side is a share of the whole."""

    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0
    is_mirrored: bool = False
    is_flipped: bool = False
    clockwise_degrees: float = 0


UNCROPPED = PictureFrame()


def open_picture(data: bytes) -> Image.Image | None:
    """Not yet decoded. None for a drawing, and for a picture that is damaged or immense."""
    try:
        image = only_bitmap(data) or Image.open(io.BytesIO(data), formats=_FORMATS)
    except _FAULTS:
        return None
    return image if image.width * image.height <= _MOST_PIXELS else None


def as_shown(image: Image.Image, frame: PictureFrame) -> Image.Image | None:
    """None if it is damaged, or none of it shows."""
    width, height = image.size
    left = max(0, frame.left) * width
    right = min(1, 1 - frame.right) * width
    top = max(0, frame.top) * height
    bottom = min(1, 1 - frame.bottom) * height
    try:
        image = _in_eight_bits(image.crop((left, top, right, bottom)))
    except _FAULTS:
        return None
    if frame.is_mirrored:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if frame.is_flipped:
        image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    if min(image.size) > 0 and frame.clockwise_degrees % 360:
        # A long, thin picture would need an immense canvas once it is turned.
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        turn = -frame.clockwise_degrees
        image = image.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    return image if min(image.size) > 0 else None


def shown_picture(data: bytes, frame: PictureFrame = UNCROPPED) -> bytes | None:
    """The same bytes, if a browser shows them as the page does. None if they can't be shown."""
    if (image := open_picture(data)) is None:
        return None
    if frame == UNCROPPED and image.format in _BROWSER_FORMATS and len(data) <= _LARGEST_KEPT_BYTES:
        return data
    if (shown := as_shown(image, frame)) is None:
        return None
    shown.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    is_photograph = image.format in ("JPEG", "MPO")
    if not is_photograph and len(png := encoded(shown, "PNG")) <= _LARGEST_PNG_BYTES:
        return png
    return encoded(on_white(shown), "JPEG")


def on_white(image: Image.Image) -> Image.Image:
    """Dark text on a transparent ground would otherwise be black on black."""
    if not image.has_transparency_data:
        return image.convert("RGB")
    ground = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(ground, image.convert("RGBA")).convert("RGB")


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        # A plain conversion would clip a radiograph to white.
        image = image.convert("I").point(lambda value: value * (1 / 256)).convert("L")
    shown = image.convert("RGBA" if image.has_transparency_data else "RGB")
    shown.info = {}
    return shown


def encoded(image: Image.Image, encoding: str, quality: int = 92) -> bytes:
    file = io.BytesIO()
    image.save(file, encoding, quality=quality)
    return file.getvalue()
