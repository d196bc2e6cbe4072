"""What is drawn in a Word paragraph: pictures, text boxes, shapes, charts and embedded objects."""

from collections.abc import Callable
from dataclasses import dataclass, field

from journey_files.documents.model import (
    Block,
    Cell,
    Inline,
    Paragraph,
    Picture,
    TableBlock,
    Text,
    Unread,
    paragraphs,
)
from journey_files.documents.office.arrows import drawn_arrow
from journey_files.documents.office.graphics import SMARTART, read_chart, smartart_paragraphs
from journey_files.documents.office.markup import (
    A,
    Element,
    R,
    attribute,
    children,
    is_true,
    name_of,
    whole_number,
)
from journey_files.documents.office.package import OfficePackage
from journey_files.documents.office.picture_frames import picture_frame_of, vml_frame_of, vml_style
from journey_files.documents.pictures import PictureFrame
from journey_files.documents.word.colours import WHITE
from journey_files.documents.word.media import Media
from journey_files.documents.word.runs import Background

_OFFICE = "{urn:schemas-microsoft-com:office:office}"
_VML_SHAPES = ("shape", "rect", "roundrect", "oval", "line", "polyline", "curve", "arc", "image")
_INCH = 914_400
_LONGEST_LABEL = 2
_SHAPE = Unread("A drawn shape, such as an arrow, a ring or a cover, is not read.")
_OLD_EQUATION = Unread(
    "An equation from the old Equation Editor or MathType is not read. "
    "Convert it to Office Math in Word, or type it again."
)
_OBJECT = Unread("An embedded object is not read.")
_CHART = Unread("A chart is read as a table of its values.")
LABELLED = Unread("Text that stands on or beside a picture is read apart from it.")
_COMPOSED = Unread("Pictures that are grouped into one figure are read one by one.")
_ADRIFT = Unread("A floating picture or text box may belong with other text on its page.")


@dataclass
class Drawing:
    content: list[Inline] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    """Its text, which follows the paragraph."""
    is_floating: bool = False


class Drawings:
    def __init__(
        self,
        package: OfficePackage,
        part: str,
        media: Media | None,
        read_blocks: Callable[[Element, Background], list[Block]],
    ) -> None:
        self._package = package
        self._relations = package.relations(part)
        self._media = media
        self._read_blocks = read_blocks
        self._graphics_read: set[str] = set()

    def read(self, source: Element) -> Drawing:
        """`source` is a run's `drawing`, `pict` or `object`."""
        drawing = Drawing()
        self._gather(source, drawing, attribute(source, "*/{*}docPr", "descr") or "")
        pictures = sum(isinstance(inline, Picture) for inline in drawing.content)
        program = attribute(source, "{*}OLEObject", "ProgID")
        if program is not None and not (pictures and self._media):
            is_equation = program.startswith(("Equation", "MathType"))
            drawing.content = [_OLD_EQUATION if is_equation else _OBJECT]
        elif self._media:
            # A lecture is read without its pictures, so only their readers need these.
            if drawing.blocks and (pictures or _is_mere_label(drawing)):
                drawing.content.append(LABELLED)
            if pictures > 1:
                drawing.content.append(_COMPOSED)
            if (pictures or drawing.blocks) and _is_adrift(source):
                drawing.content.append(_ADRIFT)
        return drawing

    def _gather(self, element: Element, drawing: Drawing, alt: str) -> None:
        name = name_of(element)
        if _is_hidden(element) or name == "shapetype":
            return
        if name == "anchor" or vml_style(element).get("position") == "absolute":
            drawing.is_floating = True
        if name == "blipFill":
            link = attribute(element, A + "blip", R + "embed")
            link = link or attribute(element, A + "blip", R + "link")
            link = link or attribute(element, ".//{*}svgBlip", R + "embed")
            drawing.content.append(self._picture(link, picture_frame_of(element), alt))
        elif name in ("chart", "relIds"):
            self._read_graphic(element, drawing)
        elif name == "txbxContent":
            drawing.blocks += self._read_blocks(element, _ground_of_box(element))
        elif name in ("contentPart", "ink"):
            drawing.content.append(Unread("Handwriting is not read."))
        elif name in ("wsp", "sp", "cxnSp", "graphicData", *_VML_SHAPES):
            self._read_shape(element, drawing, alt)
        else:
            alt = attribute(element, "{*}nvPicPr/{*}cNvPr", "descr") or alt
            for child in children(element):
                self._gather(child, drawing, alt)

    def _read_shape(self, shape: Element, drawing: Drawing, alt: str) -> None:
        before = len(drawing.content), len(drawing.blocks)
        image = shape.find("{*}imagedata")
        if image is not None and (
            link := image.get(R + "id") or image.get(R + "href") or image.get(_OFFICE + "relid")
        ):
            alt = shape.get("alt", alt)
            drawing.content.append(self._picture(link, vml_frame_of(image, shape), alt))
        elif arrow := drawn_arrow(shape):
            # Where a floating arrow lies, and so what it points at, is not known.
            drawing.content.append(_SHAPE if drawing.is_floating else Text(arrow))
        elif word_art := attribute(shape, "{*}textpath", "string"):
            drawing.blocks.append(Paragraph([Text(word_art)]))
        for child in children(shape):
            self._gather(child, drawing, alt)
        if before == (len(drawing.content), len(drawing.blocks)) and not _is_rule(shape):
            drawing.content.append(_SHAPE)

    def _picture(self, link: str | None, frame: PictureFrame, alt: str) -> Inline:
        if self._media is None:
            return Picture("", None, alt)
        return self._media.picture(self._relations.get(link or ""), frame, alt)

    def _read_graphic(self, graphic: Element, drawing: Drawing) -> None:
        relation = self._relations.get(graphic.get(R + "id") or graphic.get(R + "dm") or "")
        # Word stores each one apart, so a second mention could only serve to swell the text.
        is_new = relation is not None and relation.target not in self._graphics_read
        root = self._package.root(relation.target) if relation and is_new else None
        if relation is None or root is None:
            drawing.content.append(Unread("A chart or diagram is missing from the file."))
            return
        self._graphics_read.add(relation.target)
        if name_of(graphic) == "relIds":
            drawing.content.append(Unread(SMARTART))
            drawing.blocks += smartart_paragraphs(root)
            return
        chart = read_chart(root)
        if chart.shortfall or self._media:
            drawing.content.append(Unread(chart.shortfall) if chart.shortfall else _CHART)
        drawing.blocks += [Paragraph([Text(title)]) for title in chart.titles]
        if chart.rows:
            rows = [[Cell([Paragraph([Text(text)])]) for text in row] for row in chart.rows]
            drawing.blocks.append(TableBlock(rows))


def _is_hidden(element: Element) -> bool:
    names = [*element.findall("{*}docPr"), *element.findall("{*}cNvPr")]
    names += element.findall("{*}nvPicPr/{*}cNvPr")
    is_hidden = any(is_true(name.get("hidden")) for name in names)
    return is_hidden or vml_style(element).get("visibility") == "hidden"


def _is_rule(shape: Element) -> bool:
    """A level line with no arrowhead, or what holds only one, says nothing."""
    if name_of(shape) == "graphicData":
        return len(shape) > 0 and name_of(shape[0]) in ("wsp", "pic", "wgp")
    outline = attribute(shape, f"{{*}}spPr/{A}prstGeom", "prst")
    size = shape.find(f"{{*}}spPr/{A}xfrm/{A}ext")
    if outline in ("line", "straightConnector1") and size is not None:
        # A shorter one may strike a word out, or underline the key.
        is_level = whole_number(size.get("cy")) < _INCH / 20
        return is_level and whole_number(size.get("cx")) > 4 * _INCH
    return shape.get(_OFFICE + "hr") is not None


def _is_mere_label(drawing: Drawing) -> bool:
    text = "".join(paragraph.text.strip() for paragraph in paragraphs(drawing.blocks))
    return drawing.is_floating and 0 < len(text) <= _LONGEST_LABEL


def _is_adrift(source: Element) -> bool:
    """Whether it is placed on the page, or far from its paragraph."""
    position = source.find("{*}anchor/{*}positionV")
    if position is None:
        return False
    offset = whole_number(position.findtext("{*}posOffset"))
    follows_text = position.get("relativeFrom") in ("paragraph", "line")
    return not (follows_text and -_INCH / 4 <= offset <= _INCH)


def _ground_of_box(text: Element) -> Background:
    """A box without a fill of its own may lie over anything."""
    shape = next(text.iterancestors("{*}wsp", *(f"{{*}}{name}" for name in _VML_SHAPES)), text)
    if shape.find(f"{{*}}spPr/{A}noFill") is not None or shape.get("filled", "t")[:1] == "f":
        return Background(None)
    fill = shape.find(f"{{*}}spPr/{A}solidFill/*")
    if fill is None:
        is_coloured = "white" not in shape.get("fillcolor", "white")
        return Background(None, is_filled=is_coloured or shape.find("{*}style") is not None)
    is_white = len(fill) == 0 and fill.get("val") in (WHITE, "bg1", "lt1")
    return Background() if is_white else Background(None, is_filled=True)
