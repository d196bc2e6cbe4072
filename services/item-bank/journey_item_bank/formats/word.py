"""Numbered questions in Word, and the layout that ExamSoft imports."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import docx
from docx.document import Document
from docx.image.exceptions import UnrecognizedImageError
from docx.oxml.ns import qn
from docx.shared import Inches
from docx.text.paragraph import Paragraph as WordParagraph
from lxml import etree

from journey_contracts.items import LETTERS, Image
from journey_contracts.scripts import lowered, raised
from journey_item_bank.formats import numbered
from journey_item_bank.formats.entries import Entry, Images, ItemFile, UnreadableItems, even
from journey_item_bank.formats.markup import ROMAN, Element
from journey_item_bank.formats.numbered import Paragraph, Picture

_VALUE = qn("w:val")
_MARKS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_WIDEST = Inches(5.5)
# python-docx raises the first two for a part that is not of the type that its name promises.
_DAMAGE = (
    *(AttributeError, TypeError, KeyError, ValueError, RuntimeError, EOFError),
    *(zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError),
)
_DAMAGED = "The Word file is damaged. Save it again as DOCX."


def read(data: bytes, file: ItemFile) -> None:
    try:
        document = docx.Document(io.BytesIO(data))
        body, paragraphs = document.element.body, _Paragraphs(document)
    except _DAMAGE:
        raise UnreadableItems(_DAMAGED) from None
    if body is None:
        raise UnreadableItems(_DAMAGED)
    if next(body.iter(qn("m:oMath"), qn("w:sym"), qn("w:object")), None) is not None:
        file.remarks.append("It has equations or symbols, which may be misread. Check those items.")
    numbered.read(paragraphs.within(body), file)


class _Paragraphs:
    def __init__(self, document: Document) -> None:
        self._parts = document.part.related_parts
        self._counts: Counter[tuple[str, int]] = Counter()
        self._styles = {it.get(qn("w:styleId")): it for it in document.styles.element}
        lists: Any = next(
            (it for it in self._parts.values() if "numbering" in it.content_type), None
        )
        definitions = [] if lists is None else list(lists.element)
        abstract = {it.get(qn("w:abstractNumId")): it for it in definitions}
        self._lists = {
            it.get(qn("w:numId")): abstract.get(_value(it, "w:abstractNumId"))
            for it in definitions
            if it.tag == qn("w:num")
        }

    def within(self, parent: Element) -> Iterator[Paragraph]:
        for element in parent:
            if element.tag == qn("w:p"):
                yield self._paragraph(element)
            elif element.tag == qn("w:tr"):
                cells = [list(self.within(cell)) for cell in element.iterfind(qn("w:tc"))]
                yield from _row(cells)
            elif element.tag in (qn("w:tbl"), qn("w:sdt"), qn("w:sdtContent"), qn("w:ins")):
                yield from self.within(element)

    def _paragraph(self, paragraph: Element) -> Paragraph:
        runs = (
            run
            for run in paragraph.iter(qn("w:r"), qn("m:r"))
            if next(run.iterancestors(qn("w:del"), qn("w:moveFrom"), _FALLBACK), None) is None
        )
        text = "".join(map(_text, runs))
        pictures = tuple(map(self._picture, paragraph.iter(qn("a:blip"))))
        label = self._label(paragraph)
        if label and text.lstrip().startswith("*"):
            return Paragraph(f"*{label}{text.lstrip()[1:]}", pictures)
        return Paragraph(label + text, pictures)

    def _picture(self, blip: Element) -> Picture:
        part = self._parts.get(blip.get(qn("r:embed")) or "")
        drawing = next(blip.iterancestors(qn("w:drawing")), blip)
        alt = next((it.get("descr") or "" for it in drawing.iter(qn("wp:docPr"))), "")
        return Picture(
            str(part.partname) if part else "linked image", part.blob if part else None, alt
        )

    def _label(self, paragraph: Element) -> str:
        """The number or the letter that Word itself puts before it."""
        style = self._styles.get(_value(paragraph, "w:pPr", "w:pStyle"))
        sources = [each for each in (paragraph, style) if each is not None]
        name = next(filter(None, (_value(it, "w:pPr", "w:numPr", "w:numId") for it in sources)), "")
        depth = _value(paragraph, "w:pPr", "w:numPr", "w:ilvl") or "0"
        listing = self._lists.get(name)
        levels = [] if listing is None else listing.iterfind(qn("w:lvl"))
        level = next((each for each in levels if each.get(qn("w:ilvl")) == depth), None)
        if level is None or not depth.isdecimal():
            return ""
        self._counts[name, int(depth)] += 1
        for deeper in range(int(depth) + 1, 9):
            self._counts[name, deeper] = 0
        start = _value(level, "w:start")
        count = self._counts[name, int(depth)] + (int(start) - 1 if start.isdecimal() else 0)
        style_of_number = _value(level, "w:numFmt")
        if style_of_number.endswith("Letter"):
            return f"{LETTERS[(count - 1) % len(LETTERS)]}. "
        if style_of_number.endswith("Roman"):
            return f"({ROMAN[(count - 1) % len(ROMAN)].upper()}) "
        return f"{count}. " if style_of_number.startswith("decimal") else ""


def _row(cells: Sequence[list[Paragraph]]) -> Iterator[Paragraph]:
    """A table may hold a question's data, or lay out the questions themselves."""
    filled = [cell for cell in cells if any(each.text.strip() or each.pictures for each in cell)]
    if len(filled) == 1 or any(len(cell) > 2 for cell in filled):
        yield from (paragraph for cell in filled for paragraph in cell)
        return
    texts = [" ".join(each.text.strip() for each in cell) for cell in cells]
    is_labelled = bool(texts) and len(texts[0]) <= 4 and texts[0].endswith((".", ")"))
    text = f"{texts[0]} {' | '.join(texts[1:])}" if is_labelled else " | ".join(texts)
    yield Paragraph(text, tuple(it for cell in cells for each in cell for it in each.pictures))


def _value(element: Element, *path: str) -> str:
    found = element.find("/".join(map(qn, path)))
    return "" if found is None else found.get(_VALUE) or ""


def _text(run: Element) -> str:
    letters = (qn("w:t"), qn("m:t"))
    text = "".join(it.text or "" if it.tag in letters else _MARKS.get(it.tag, "") for it in run)
    shift = {"superscript": raised, "subscript": lowered}.get(_value(run, "w:rPr", "w:vertAlign"))
    return shift(text) if shift else text


def write(entries: Sequence[Entry], images: Images) -> bytes:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.styles["Normal"].font.name = "Arial"
    # Adding a paragraph at the end searches the whole body, and adding one before another does not.
    end = document.add_paragraph()

    def paragraph(text: str, attached: Sequence[Image] = ()) -> None:
        made = end.insert_paragraph_before(even(text))
        for image in attached:
            _add_picture(made, image, images)

    for number, entry in enumerate(entries, 1):
        item = entry.item
        fields = {"Folder": entry.category, "Title": entry.title, "Category": ",".join(entry.tags)}
        stated = " ".join(f"{name}: {value}" for name, value in fields.items() if value)
        paragraph(f"{numbered.without_numbering(stated)} {number}. {item.stem}", item.images)
        if rationale := item.rationale or item.keyed[0].reason:
            paragraph(f"~ {rationale}")
        for letter, option in zip(LETTERS.lower(), item.options, strict=False):
            paragraph(f"{'*' * option.correct}{letter}. {option.text}", option.images)
        paragraph("")
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _add_picture(paragraph: WordParagraph, image: Image, images: Images) -> None:
    try:
        shape = paragraph.add_run("\n").add_picture(io.BytesIO(images[image.id].data))
    except UnrecognizedImageError:
        paragraph.add_run(even(f"[An image that Word can't hold. {image.alt}]"))
        return
    shape._inline.docPr.set("descr", even(image.alt))
    if shape.width > _WIDEST:
        shape.width, shape.height = _WIDEST, Inches(_WIDEST.inches * shape.height / shape.width)
