"""A PowerPoint deck. Shapes are walked as XML, since python-pptx skips any with an equation."""

from collections.abc import Iterator

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.package import Package

from journey_ingest.parsing.office.archive import Media, Parts, packed
from journey_ingest.parsing.office.graphics import SMARTART, read_chart, smartart_lines
from journey_ingest.parsing.office.markup import (
    A,
    Element,
    P,
    R,
    attribute,
    is_true,
    name_of,
    parse_xml,
)
from journey_ingest.parsing.office.slide_text import box_emphasis, box_lines, table_rows
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.parsed import MAX_PAGES, NOTES_LABEL, Unreadable
from journey_ingest.parsing.remarks import UNREAD_PICTURE

_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_TITLE_DEPTH = 0.2
_MOST_TITLE_WORDS = 15
_MOST_PICTURES = 4


def read_slides(parts: Parts, media: Media, outline: Outline) -> None:
    if sum(name.startswith("ppt/slides/slide") for name in parts) > MAX_PAGES:
        raise Unreadable(
            f"The deck has more slides than the limit of {MAX_PAGES:,}. Split it into parts."
        )
    # `Presentation` would refuse a slide show (.ppsx), which is the same inside.
    deck = Package.open(packed(parts)).main_document_part
    root = parse_xml(deck.blob)
    width, height = (int(attribute(root, P + "sldSz", side) or 0) for side in ("cx", "cy"))
    outline.is_deck = True
    entries = root.findall(f"{P}sldIdLst/{P}sldId")
    for number, entry in enumerate(entries, start=1):
        outline.progress(number - 1, len(entries))
        outline.turn_to_slide(number)
        part = deck.related_part(entry.get(R + "id", ""))
        _Slide(part, media, outline).read(width, height)


class _Slide:
    def __init__(self, part: Part, media: Media, outline: Outline) -> None:
        self._media = media
        self._part = part
        self._outline = outline

    def read(self, width: int, height: int) -> None:
        root = parse_xml(self._part.blob)
        if not is_true(root.get("show", "1")):
            self._outline.warn_here("hidden, and left out.")
            return
        shapes: list[Element] = []
        for outer in root.findall(f"{P}cSld/{P}spTree/*"):
            if not _is_off_slide(outer, width, height):
                shapes += _shapes(outer)
            elif any(text.text for text in outer.iter(A + "t")):
                self._outline.warn_here("text that lies off the slide is left out.")
        title = _title(shapes, height)
        if title is not None:
            self._outline.heading(1, " ".join(_lines(title)))
        has_text = [self._read_shape(shape) for shape in shapes if shape is not title]
        pictures = [shape for shape in shapes if name_of(shape) == "pic"]
        large = [each for each in pictures if not 0 < _area(each) <= width * height / 10]
        backdrop = root.findall(f"{P}cSld/{P}bg//{A}blipFill") if title is None else []
        if not any(has_text) and (pictures or backdrop):
            fills = [fill for each in large for fill in each.findall(P + "blipFill")]
            self._read_pictures(fills or backdrop, [] if title is None else _lines(title))
        elif large:
            self._outline.warn_here("pictures are not read.")
        if notes := self._notes():
            if title is not None and not any(has_text):
                self._outline.paragraph(" ".join(_lines(title)))
            for line in [NOTES_LABEL, *notes]:
                self._outline.paragraph(line)

    def _read_pictures(self, fills: list[Element], title: list[str]) -> None:
        if not fills or not self._outline.reads_pictures:
            self._outline.warn_here(UNREAD_PICTURE)
            return
        from journey_ingest.parsing.office.slide_pictures import shown_picture

        if len(fills) > _MOST_PICTURES:
            self._outline.warn_here(f"only the first {_MOST_PICTURES} pictures are read.")
        for fill in fills[:_MOST_PICTURES]:
            try:
                part = self._part.related_part(attribute(fill, A + "blip", R + "embed") or "")
                image = shown_picture(self._media(part.partname.membername), fill)
            except (KeyError, ValueError):
                image = None
            if image is None:
                self._outline.warn_here(
                    "a picture is linked, damaged or in a form such as EMF, and is not read."
                )
            else:
                self._outline.picture(image, title)

    def _read_shape(self, shape: Element) -> bool:
        """Whether it had any text."""
        graphic = shape.find(f"{A}graphic/{A}graphicData/*")
        lines: list[str] = []
        rows: list[list[str]] = []
        if graphic is None:
            lines = _lines(shape)
        elif name_of(graphic) == "tbl":
            rows = list(table_rows(graphic))
        elif name_of(graphic) == "relIds":
            self._outline.warn_here(SMARTART)
            lines = smartart_lines(self._related(graphic, "dm"))
        elif name_of(graphic) == "chart":
            lines, rows, shortfall = read_chart(self._related(graphic, "id"))
            if shortfall:
                self._outline.warn_here(shortfall)
        else:
            self._outline.warn_here(
                "an embedded object, such as an old-style equation, is not read."
            )
        for line in lines:
            self._outline.paragraph(line)
        self._outline.emphasise(box_emphasis(shape.find(P + "txBody")))
        self._outline.table(rows)
        return bool(lines or rows)

    def _related(self, graphic: Element, link: str) -> Element:
        return parse_xml(self._part.related_part(graphic.get(R + link, "")).blob)

    def _notes(self) -> list[str]:
        try:
            page = parse_xml(self._part.part_related_by(RELATIONSHIP_TYPE.NOTES_SLIDE).blob)
        except KeyError:
            return []
        outermost = page.findall(f"{P}cSld/{P}spTree/*")
        return [line for outer in outermost for shape in _shapes(outer) for line in _lines(shape)]


def _shapes(element: Element) -> Iterator[Element]:
    """The shapes that show, out of their groups, in the deck's own reading order."""
    if is_true(attribute(element, f"*/{P}cNvPr", "hidden")) or _role(element) in _FURNITURE:
        return
    match name_of(element):
        case "grpSp":
            inside = list(element)
        case "AlternateContent":
            # The fallback is a picture of the same thing.
            inside = element.findall("{*}Choice[1]/*")
        case "sp" | "pic" | "graphicFrame":
            inside = []
            yield element
        case _:
            inside = []
    for child in inside:
        yield from _shapes(child)


def _role(shape: Element) -> str | None:
    return attribute(shape, f"*/{P}nvPr/{P}ph", "type")


def _lines(shape: Element) -> list[str]:
    return box_lines(shape.find(P + "txBody"))


def _frame(shape: Element) -> tuple[int, int, int, int] | None:
    """Left, top, width and height, unless the shape takes them from its layout."""
    corner, size = shape.find(f"*/{A}xfrm/{A}off"), shape.find(f"*/{A}xfrm/{A}ext")
    if corner is None or size is None:
        return None
    x, y = (int(float(corner.get(name, "0"))) for name in ("x", "y"))
    width, height = (int(float(size.get(name, "0"))) for name in ("cx", "cy"))
    return x, y, width, height


def _area(shape: Element) -> int:
    frame = _frame(shape)
    return frame[2] * frame[3] if frame else 0


def _is_off_slide(shape: Element, width: int, height: int) -> bool:
    frame = _frame(shape)
    if frame is None or not width:
        return False
    left, top, across, down = frame
    return left > width or top > height or left + across < 0 or top + down < 0


def _title(shapes: list[Element], height: int) -> Element | None:
    """The title box, or else a short line at the top that stands over other text."""
    worded = [shape for shape in shapes if _lines(shape)]
    for shape in worded:
        if _role(shape) in ("title", "ctrTitle"):
            return shape
    placed = [
        (frame[1], shape)
        for shape in worded
        if (frame := _frame(shape)) and next(shape.iterancestors(P + "grpSp"), None) is None
    ]
    if not placed or len(shapes) < 2:
        return None
    top, highest = min(placed, key=lambda pair: pair[0])
    lines = _lines(highest)
    short = len(lines) == 1 and len(lines[0].split()) <= _MOST_TITLE_WORDS
    return highest if short and top < _TITLE_DEPTH * height and lines[0][-1] != "." else None
