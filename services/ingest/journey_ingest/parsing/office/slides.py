"""A PowerPoint deck."""

from collections.abc import Iterator

from journey_files.documents.model import Unread
from journey_files.documents.office.archive import OfficePackage
from journey_files.documents.office.drawing_text import box_paragraphs
from journey_files.documents.office.graphics import SMARTART, read_chart, smartart_paragraphs
from journey_files.documents.office.markup import A, Element, P, R, attribute, is_true, name_of
from journey_ingest.parsing.blocks import lines_of, stressed
from journey_ingest.parsing.office.slide_text import box_lines, table_rows
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.parsed import MAX_PAGES, NOTES_LABEL, Unreadable
from journey_ingest.parsing.remarks import UNREAD_PICTURE

_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_TITLE_DEPTH = 0.2
_MOST_TITLE_WORDS = 15
_MOST_PICTURES = 4


def read_slides(package: OfficePackage, outline: Outline) -> None:
    deck = next(iter(package.related("", "officeDocument")), "ppt/presentation.xml")
    root = package.required(deck)
    entries = root.findall(f"{P}sldIdLst/{P}sldId")
    if len(entries) > MAX_PAGES:
        raise Unreadable(
            f"The deck has more slides than the limit of {MAX_PAGES:,}. Split it into parts."
        )
    width, height = (int(attribute(root, P + "sldSz", side) or 0) for side in ("cx", "cy"))
    relations = package.relations(deck)
    outline.is_deck = True
    for number, entry in enumerate(entries, start=1):
        outline.progress(number - 1, len(entries))
        outline.turn_to_slide(number)
        _Slide(package, relations[entry.get(R + "id", "")].target, outline).read(width, height)


class _Slide:
    def __init__(self, package: OfficePackage, part: str, outline: Outline) -> None:
        self._package = package
        self._part = part
        self._relations = package.relations(part)
        self._outline = outline

    def read(self, width: int, height: int) -> None:
        root = self._package.required(self._part)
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
        from journey_files.documents.office.views import view_of
        from journey_files.documents.pictures import as_shown, open_picture

        if len(fills) > _MOST_PICTURES:
            self._outline.warn_here(f"only the first {_MOST_PICTURES} pictures are read.")
        for fill in fills[:_MOST_PICTURES]:
            link = self._relations.get(attribute(fill, A + "blip", R + "embed") or "")
            whole = open_picture(self._package.picture(link.target)) if link else None
            image = None if whole is None else as_shown(whole, view_of(fill))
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
            self._warn(SMARTART)
            words = smartart_paragraphs(self._related(graphic, "dm"))
            lines = [line for paragraph in words for line in lines_of(paragraph)]
        elif name_of(graphic) == "chart":
            lines, rows, shortfall = read_chart(self._related(graphic, "id"))
            if shortfall:
                self._warn(shortfall)
        else:
            self._outline.warn_here(
                "an embedded object, such as an old-style equation, is not read."
            )
        for line in lines:
            self._outline.paragraph(line)
        for paragraph in box_paragraphs(shape.find(P + "txBody")):
            self._outline.emphasise(stressed(paragraph))
            for inline in paragraph.content:
                if isinstance(inline, Unread):
                    self._warn(inline.reason)
        self._outline.table(rows)
        return bool(lines or rows)

    def _warn(self, sentence: str) -> None:
        self._outline.warn_here(sentence[0].lower() + sentence[1:])

    def _related(self, graphic: Element, link: str) -> Element:
        return self._package.required(self._relations[graphic.get(R + link, "")].target)

    def _notes(self) -> list[str]:
        if not (pages := self._package.related(self._part, "notesSlide")):
            return []
        page = self._package.required(pages[0])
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
