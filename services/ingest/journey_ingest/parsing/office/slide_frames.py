"""Where a shape lies on its slide."""

from collections.abc import Sequence
from typing import NamedTuple

from journey_files.documents.office.markup import A, Element, P, attribute, is_true, whole_number

INCH = 914_400
_QUARTER_TURN = 5_400_000
# A master has only these kinds of placeholder for content.
_MASTER_ROLES = {"title": "title", "ctrTitle": "title"}


class Span(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def holds(self, point: float) -> bool:
        return self.start <= point <= self.end

    def gap_to(self, other: "Span") -> float:
        """Negative where they overlap."""
        return max(other.start - self.end, self.start - other.end)


class Frame(NamedTuple):
    across: Span
    down: Span

    @property
    def area(self) -> float:
        return self.across.length * self.down.length


def frame_of(shape: Element, templates: Sequence[Element] = ()) -> Frame | None:
    """`templates` are the slide's layout and master, from which a placeholder takes its place."""
    transform = _transform(shape)
    if transform is None:
        transform = _inherited(shape, templates)
    if transform is None:
        return None
    frame = _turned(_stated(transform, "off", "ext"), transform)
    for group in shape.iterancestors(P + "grpSp"):
        if (outer := _transform(group)) is not None:
            frame = _out_of_group(frame, outer)
    return frame


def _transform(shape: Element) -> Element | None:
    for path in (f"*/{A}xfrm", P + "xfrm"):
        if (found := shape.find(path)) is not None and found.find(A + "off") is not None:
            return found
    return None


def _inherited(shape: Element, templates: Sequence[Element]) -> Element | None:
    if (placeholder := shape.find(f"*/{P}nvPr/{P}ph")) is None:
        return None
    for template in templates:
        is_master = template.tag == P + "sldMaster"
        for model in template.iterfind(f"{P}cSld/{P}spTree/{P}sp"):
            if (other := model.find(f"*/{P}nvPr/{P}ph")) is None:
                continue
            if is_master:
                role = _MASTER_ROLES.get(placeholder.get("type", ""), "body")
                is_same = other.get("type") == role
            else:
                is_same = other.get("idx", "0") == placeholder.get("idx", "0")
            if is_same and (transform := _transform(model)) is not None:
                return transform
    return None


def _stated(transform: Element, corner: str, size: str) -> Frame:
    def span(axis: str) -> Span:
        start = whole_number(attribute(transform, A + corner, axis))
        return Span(start, start + whole_number(attribute(transform, A + size, "c" + axis)))

    return Frame(span("x"), span("y"))


def _out_of_group(frame: Frame, group: Element) -> Frame:
    inside = _stated(group, "chOff", "chExt")
    outside = _stated(group, "off", "ext")

    def mapped(span: Span, source: Span, target: Span, flip: str) -> Span:
        scale = target.length / source.length if source.length else 1
        start, end = ((point - source.start) * scale for point in span)
        if is_true(group.get(flip)):
            return Span(target.end - end, target.end - start)
        return Span(target.start + start, target.start + end)

    across = mapped(frame.across, inside.across, outside.across, "flipH")
    down = mapped(frame.down, inside.down, outside.down, "flipV")
    return _turned(Frame(across, down), group, outside)


def _turned(frame: Frame, transform: Element, around: Frame | None = None) -> Frame:
    """To the nearest quarter turn."""
    x = (around or frame).across.middle
    y = (around or frame).down.middle
    for _ in range(round(whole_number(transform.get("rot")) / _QUARTER_TURN) % 4):
        frame = Frame(
            across=Span(x + y - frame.down.end, x + y - frame.down.start),
            down=Span(y - x + frame.across.start, y - x + frame.across.end),
        )
    return frame
