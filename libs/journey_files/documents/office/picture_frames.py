"""How Office crops, flips and turns a picture."""

import re

from journey_files.documents.office.markup import A, Element, attributes, is_true, whole_number
from journey_files.documents.pictures import PictureFrame

_WHOLE = 100_000  # crops are in thousandths of a percent
_DEGREE = 60_000
_FIXED_POINT = 65_536


def picture_frame_of(fill: Element) -> PictureFrame:
    """For a `blipFill`, whether it is a picture's own or fills a shape."""
    crop = attributes(fill.find(A + "srcRect"))
    left, top, right, bottom = (_share(crop.get(side, "0")) for side in "ltrb")
    holder = fill.getparent()
    frame = attributes(None if holder is None else holder.find(f".//{A}xfrm"))
    return PictureFrame(
        *(left, top, right, bottom),
        is_mirrored=is_true(frame.get("flipH")),
        is_flipped=is_true(frame.get("flipV")),
        clockwise_degrees=whole_number(frame.get("rot")) / _DEGREE,
    )


def vml_frame_of(image: Element, shape: Element) -> PictureFrame:
    """For the `imagedata` of a shape in Word's older drawing language."""
    style = vml_style(shape)
    left, top, right, bottom = (
        _vml_number(image.get(f"crop{side}", "0")) for side in ("left", "top", "right", "bottom")
    )
    return PictureFrame(
        *(left, top, right, bottom),
        is_mirrored="x" in style.get("flip", ""),
        is_flipped="y" in style.get("flip", ""),
        clockwise_degrees=_vml_number(style.get("rotation", "0")),
    )


def vml_style(shape: Element) -> dict[str, str]:
    settings = (setting.partition(":") for setting in shape.get("style", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in settings}


def _share(value: str) -> float:
    return float(value[:-1]) / 100 if value.endswith("%") else whole_number(value) / _WHOLE


def _vml_number(value: str) -> float:
    found = re.fullmatch(r"(-?\d*\.?\d+)(fd?|%)?", value.strip())
    if found is None:
        return 0
    return float(found[1]) / {None: 1, "%": 100}.get(found[2], _FIXED_POINT)
