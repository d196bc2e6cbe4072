"""A PowerPoint deck."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from more_itertools import flatten

from journey_files.documents.model import Unread, UnreadableDocument
from journey_files.documents.office.drawing_text import box_paragraphs
from journey_files.documents.office.graphics import SMARTART, read_chart, smartart_paragraphs
from journey_files.documents.office.markup import A, Element, P, R, attribute, is_true, name_of
from journey_files.documents.office.package import OfficePackage
from journey_ingest.parsing.blocks import lines_of, stressed, with_code_joined
from journey_ingest.parsing.model import MAX_PAGES, NOTES_LABEL
from journey_ingest.parsing.office.slide_arrows import is_arrow, with_arrows
from journey_ingest.parsing.office.slide_frames import Span, frame_of
from journey_ingest.parsing.office.slide_order import Box, in_reading_order
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.prose.lists import cell_text
from journey_ingest.parsing.warnings import UNOPENED_PICTURE, UNREAD_PICTURE

_HEADERS_AND_FOOTERS = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_TITLE_DEPTH = 0.2
_MOST_TITLE_WORDS = 15
_MOST_PICTURES = 4


class Deck(NamedTuple):
    slides: list[str]
    """Their parts, in order. Hidden slides count, as they do in PowerPoint."""
    width: int
    height: int


def deck_in(package: OfficePackage) -> Deck:
    deck = next(iter(package.related("", "officeDocument")), "ppt/presentation.xml")
    root = package.required(deck)
    entries = root.findall(f"{P}sldIdLst/{P}sldId")
    if len(entries) > MAX_PAGES:
        raise UnreadableDocument(
            f"The deck has more slides than the limit of {MAX_PAGES:,}. Split it into parts."
        )
    width, height = (int(attribute(root, P + "sldSz", side) or 0) for side in ("cx", "cy"))
    relations = package.relations(deck)
    return Deck([relations[entry.get(R + "id", "")].target for entry in entries], width, height)


def slide_templates(package: OfficePackage, layout: str) -> list[Element]:
    roots = map(package.root, [layout, *package.related(layout, "slideMaster")])
    return [template for template in roots if template is not None]


def layout_of(package: OfficePackage, slide: str) -> str:
    return next(iter(package.related(slide, "slideLayout")), "")


def is_hidden_slide(root: Element) -> bool:
    return not is_true(root.get("show", "1"))


def read_slides(package: OfficePackage, outline: Outline) -> None:
    deck = deck_in(package)
    templates = cache(partial(slide_templates, package))
    outline.is_deck = True
    for number, part in enumerate(deck.slides, start=1):
        outline.progress(number - 1, len(deck.slides))
        outline.turn_to_slide(number)
        slide = _Slide(package, part, templates(layout_of(package, part)), outline)
        slide.read(deck)


class _Slide:
    def __init__(
        self, package: OfficePackage, part: str, templates: list[Element], outline: Outline
    ) -> None:
        self._templates = templates
        self._package = package
        self._part = part
        self._relations = package.relations(part)
        self._outline = outline

    def read(self, deck: Deck) -> None:
        root = self._package.required(self._part)
        if is_hidden_slide(root):
            self._outline.warn_here("hidden, and left out.")
            return
        for outer in root.findall(f"{P}cSld/{P}spTree/*"):
            if _is_off_slide(outer, deck) and any(text.text for text in outer.iter(A + "t")):
                self._outline.warn_here("text that lies off the slide is left out.")
        shapes = shapes_on(root, deck)
        title = _title(shapes, deck.height)
        if title is not None:
            self._outline.heading(1, " ".join(_lines(title)))
        has_text = self._read_text([shape for shape in shapes if shape is not title])
        pictures = [shape for shape in shapes if name_of(shape) == "pic"]
        large = [picture for picture in pictures if is_large(picture, deck)]
        backdrop = root.findall(f"{P}cSld/{P}bg//{A}blipFill") if title is None else []
        if not has_text and (pictures or backdrop):
            fills = [fill for picture in large for fill in picture.findall(P + "blipFill")]
            self._read_pictures(fills or backdrop, shapes, [] if title is None else _lines(title))
        elif large and not self._outline.keeps_pictures:
            self._outline.warn_here("pictures are not read.")
        if notes := self._notes():
            if title is not None and not has_text:
                self._outline.paragraph(" ".join(_lines(title)))
            for line in [NOTES_LABEL, *notes]:
                self._outline.paragraph(line)

    def _read_pictures(self, fills: list[Element], shapes: list[Element], title: list[str]) -> None:
        if not fills or not self._outline.reads_pictures:
            self._outline.warn_here(UNREAD_PICTURE)
            return
        from journey_ingest.parsing.office.slide_pictures import paint_covers, picture_in

        if len(fills) > _MOST_PICTURES:
            self._outline.warn_here(f"only the first {_MOST_PICTURES} pictures are read.")
        for fill in fills[:_MOST_PICTURES]:
            if (image := picture_in(self._package, self._relations, fill)) is None:
                self._outline.warn_here(UNOPENED_PICTURE)
                continue
            if (shape := fill.getparent()) is not None and shape in shapes:
                in_front = shapes[shapes.index(shape) + 1 :]
                paint_covers(image, frame_of(shape, self._templates), in_front)
            self._outline.picture(image, title)

    def _read_text(self, shapes: list[Element]) -> bool:
        """Whether there was any."""
        boxes = list(map(self._box, shapes))
        worded, unread = with_arrows(
            [box for box in boxes if box.lines or box.rows],
            [box for box in boxes if is_arrow(box.shape)],
        )
        if unread and worded:
            self._outline.warn_here("some drawn arrows are not read.")
        for box in in_reading_order(worded):
            for line in box.lines:
                (self._outline.code if line in box.code else self._outline.paragraph)(line)
            self._outline.table(box.rows)
            self._outline.emphasise(box.emphasis)
        return bool(worded)

    def _box(self, shape: Element) -> Box:
        box = Box(shape, frame_of(shape, self._templates))
        graphic = shape.find(f"{A}graphic/{A}graphicData/*")
        paragraphs = box_paragraphs(shape.find(P + "txBody"))
        if graphic is None:
            box.emphasis = [phrase for paragraph in paragraphs for phrase in stressed(paragraph)]
        elif name_of(graphic) == "tbl":
            box.rows = list(_table_rows(graphic))
        elif name_of(graphic) == "relIds":
            self._warn(SMARTART)
            paragraphs = smartart_paragraphs(self._related(graphic, "dm"))
        elif name_of(graphic) == "chart":
            box.lines, box.rows, shortfall = read_chart(self._related(graphic, "id"))
            if shortfall:
                self._warn(shortfall)
        else:
            self._warn("An embedded object, such as an old-style equation, is not read.")
        for paragraph in with_code_joined(paragraphs):
            box.lines += [paragraph.text] if paragraph.is_code else lines_of(paragraph)
            if paragraph.is_code:
                box.code.add(paragraph.text)
        in_cells = [part for body in shape.iter(A + "txBody") for part in box_paragraphs(body)]
        for paragraph in paragraphs + in_cells:
            for inline in paragraph.content:
                if isinstance(inline, Unread):
                    self._warn(inline.reason)
        return box

    def _warn(self, sentence: str) -> None:
        self._outline.warn_here(sentence[0].lower() + sentence[1:])

    def _related(self, graphic: Element, link: str) -> Element:
        return self._package.required(self._relations[graphic.get(R + link, "")].target)

    def _notes(self) -> list[str]:
        if not (pages := self._package.related(self._part, "notesSlide")):
            return []
        page = self._package.required(pages[0])
        outermost = page.findall(f"{P}cSld/{P}spTree/*")
        return [
            line for outer in outermost for shape in shown_shapes(outer) for line in _lines(shape)
        ]


def shapes_on(slide: Element, deck: Deck) -> list[Element]:
    """From the back to the front."""
    outermost = slide.findall(f"{P}cSld/{P}spTree/*")
    within = (outer for outer in outermost if not _is_off_slide(outer, deck))
    return list(flatten(map(shown_shapes, within)))


def shown_shapes(element: Element) -> Iterator[Element]:
    """The shapes that show, out of their groups, in the order in which they were made."""
    is_hidden = is_true(attribute(element, f"*/{P}cNvPr", "hidden"))
    if is_hidden or _role(element) in _HEADERS_AND_FOOTERS:
        return
    match name_of(element):
        case "grpSp":
            yield from flatten(map(shown_shapes, element))
        case "AlternateContent":
            # The fallback is a picture of the same thing.
            yield from flatten(map(shown_shapes, element.findall("{*}Choice[1]/*")))
        case "sp" | "cxnSp" | "pic" | "graphicFrame":
            yield element


def _role(shape: Element) -> str | None:
    return attribute(shape, f"*/{P}nvPr/{P}ph", "type")


def _lines(shape: Element) -> list[str]:
    return _box_lines(shape.find(P + "txBody"))


def is_large(picture: Element, deck: Deck) -> bool:
    """A smaller one is a logo or an icon. One with no size of its own fills a placeholder."""
    frame = frame_of(picture)
    return frame is None or not 0 < frame.area <= deck.width * deck.height / 10


def _is_off_slide(shape: Element, deck: Deck) -> bool:
    frame = frame_of(shape)
    if frame is None or not deck.width:
        return False
    is_beside = frame.across.gap_to(Span(0, deck.width)) > 0
    return is_beside or frame.down.gap_to(Span(0, deck.height)) > 0


def _title(shapes: list[Element], height: int) -> Element | None:
    """The title box, or else a short line at the top that stands over other text."""
    worded = [shape for shape in shapes if _lines(shape)]
    for shape in worded:
        if _role(shape) in ("title", "ctrTitle"):
            return shape
    placed = [
        (frame.down.start, shape)
        for shape in worded
        if (frame := frame_of(shape)) and next(shape.iterancestors(P + "grpSp"), None) is None
    ]
    if not placed or len(shapes) < 2:
        return None
    top, highest = min(placed, key=lambda pair: pair[0])
    lines = _lines(highest)
    short = len(lines) == 1 and len(lines[0].split()) <= _MOST_TITLE_WORDS
    return highest if short and top < _TITLE_DEPTH * height and lines[0][-1] != "." else None


def _box_lines(body: Element | None, in_cell: bool = False) -> list[str]:
    return [line for paragraph in box_paragraphs(body) for line in lines_of(paragraph, in_cell)]


def _table_rows(table: Element) -> Iterator[list[str]]:
    """A cell merged downward is repeated, so that each row can be quoted alone."""
    above: dict[int, str] = {}
    for row in table.findall(A + "tr"):
        for column, cell in enumerate(row.findall(A + "tc")):
            if is_true(cell.get("hMerge")):
                above[column] = ""
            elif not is_true(cell.get("vMerge")):
                above[column] = cell_text(_box_lines(cell.find(A + "txBody"), in_cell=True))
        yield [above.get(column, "") for column in range(len(row.findall(A + "tc")))]
