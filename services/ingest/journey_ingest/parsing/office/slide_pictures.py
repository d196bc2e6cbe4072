"""A picture on a slide, cropped as the slide shows it."""

import io
import warnings

from PIL import Image

from journey_ingest.parsing.office.markup import A, Element

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_WHOLE = 100_000  # crops are in thousandths of a percent


def shown_picture(data: bytes, fill: Element) -> Image.Image | None:
    """None for a drawing format such as EMF, and for a picture that is damaged or immense."""
    crop = fill.find(A + "srcRect")
    left, top, right, bottom = (
        0.0 if crop is None else max(0.0, _share(crop.get(side, "0"))) for side in "ltrb"
    )
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        width, height = image.size
        shown = image.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))
    except (OSError, ValueError, Image.DecompressionBombError, Image.DecompressionBombWarning):
        return None
    return shown if min(shown.size) > 0 else None


def _share(value: str) -> float:
    return float(value[:-1]) / 100 if value.endswith("%") else int(value) / _WHOLE
