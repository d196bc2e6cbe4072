"""Arrows that are drawn as shapes. In medicine, one beside a word says that it rises or falls."""

import math

from journey_files.documents.office.markup import A, Element, attribute, is_true, whole_number

_DEGREE = 60_000
_CLOCKWISE = "→↓←↑"
_BLOCK_ARROWS = {
    **dict.fromkeys(("rightArrow", "notchedRightArrow", "stripedRightArrow"), (1, 0)),
    "leftArrow": (-1, 0),
    "downArrow": (0, 1),
    "upArrow": (0, -1),
}
_TWO_WAY_ARROWS = {"leftRightArrow": (1, 0), "upDownArrow": (0, 1)}
_LINES = ("line", "straightConnector1")
_MOST_SLANT_DEGREES = 20


def drawn_arrow(shape: Element) -> str | None:
    """The character for a shape that is a level or upright arrow, after its flips and turns."""
    outline = attribute(shape, f"{{*}}spPr/{A}prstGeom", "prst")
    frame = shape.find(f"{{*}}spPr/{A}xfrm")
    if frame is None:
        return None
    has_start, has_end = has_arrowhead(shape)
    if outline in _LINES and (has_start or has_end):
        sense = 1 if has_end else -1
        across = sense * whole_number(attribute(frame, A + "ext", "cx"))
        down = sense * whole_number(attribute(frame, A + "ext", "cy"))
    elif outline in _BLOCK_ARROWS or outline in _TWO_WAY_ARROWS:
        across, down = (_BLOCK_ARROWS | _TWO_WAY_ARROWS)[outline]
    else:
        return None
    degrees = math.degrees(math.atan2(down, across))
    groups = shape.iterancestors("{*}grpSp", "{*}wgp")
    for turned in [frame, *(group.find(f"{{*}}grpSpPr/{A}xfrm") for group in groups)]:
        degrees = degrees if turned is None else _after(turned, degrees)
    quarters = round(degrees / 90)
    if abs(degrees - 90 * quarters) > _MOST_SLANT_DEGREES:
        return None
    if outline in _TWO_WAY_ARROWS or (outline in _LINES and has_start and has_end):
        return "↕" if quarters % 2 else "↔"
    return _CLOCKWISE[quarters % 4]


def has_arrowhead(shape: Element) -> tuple[bool, bool]:
    """At the start of its line, and at the end."""
    start, end = (
        attribute(shape, f"{{*}}spPr/{A}ln/{A}{name}", "type") in ("triangle", "arrow", "stealth")
        for name in ("headEnd", "tailEnd")
    )
    return start, end


def _after(frame: Element, degrees: float) -> float:
    if is_true(frame.get("flipH")):
        degrees = 180 - degrees
    if is_true(frame.get("flipV")):
        degrees = -degrees
    return degrees + whole_number(frame.get("rot")) / _DEGREE
