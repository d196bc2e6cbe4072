"""A slide's pictures as its audience sees them: cropped, turned, and less what lies over them."""

from collections.abc import Iterable, Mapping

from PIL import Image, ImageDraw

from journey_files.documents.office.markup import A, Element, P, R, attribute, name_of, whole_number
from journey_files.documents.office.package import OfficePackage, Relationship
from journey_files.documents.office.picture_frames import picture_frame_of
from journey_files.documents.pictures import as_shown, open_picture
from journey_ingest.parsing.office.slide_arrows import is_arrow
from journey_ingest.parsing.office.slide_frames import Frame, frame_of

COVER_COLOUR = "#eeeeee"
_OPAQUE = 90_000  # thousandths of a percent


def part_in(fill: Element, relations: Mapping[str, Relationship]) -> str:
    """The name of the picture's part. Empty if it is linked."""
    link = relations.get(attribute(fill, A + "blip", R + "embed") or "")
    return link.target if link else ""


def picture_in(
    package: OfficePackage, relations: Mapping[str, Relationship], fill: Element
) -> Image.Image | None:
    """None if it is linked, damaged or a drawing."""
    uncropped = open_picture(package.picture(part_in(fill, relations)))
    return uncropped and as_shown(uncropped, picture_frame_of(fill))


def is_cover(shape: Element) -> bool:
    """It may have been put over an answer, or over a patient's face or name."""
    if name_of(shape) != "sp" or is_arrow(shape):
        return False
    fill = next((part for part in shape.findall(f"{P}spPr/*") if "Fill" in name_of(part)), None)
    if fill is None:
        return attribute(shape, f"{P}style/{A}fillRef", "idx") not in (None, "0")
    opacities = (whole_number(alpha.get("val")) for alpha in fill.iter(A + "alpha"))
    return name_of(fill) != "noFill" and min(opacities, default=_OPAQUE) >= _OPAQUE


def paint_covers(image: Image.Image, frame: Frame | None, in_front: Iterable[Element]) -> None:
    """So that nothing is read that the slide does not show."""
    if frame is None or frame.area <= 0:
        return
    across = image.width / frame.across.length
    down = image.height / frame.down.length
    for cover in map(frame_of, filter(is_cover, in_front)):
        if cover:
            left, right = sorted((edge - frame.across.start) * across for edge in cover.across)
            top, bottom = sorted((edge - frame.down.start) * down for edge in cover.down)
            ImageDraw.Draw(image).rectangle((left, top, right, bottom), COVER_COLOUR)
