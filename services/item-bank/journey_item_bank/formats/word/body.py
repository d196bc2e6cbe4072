"""Writes rich text into a Word file."""

import io
import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any
from uuid import UUID

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.image.exceptions import UnrecognizedImageError
from docx.oxml.shape import CT_Inline
from docx.shared import Emu, Inches, Pt

from journey_contracts.rich_text import (
    Formula,
    Inline,
    ListItem,
    Paragraph,
    PlacedImage,
    RichText,
    Table,
    TableCell,
    TextRun,
)
from journey_files.documents.office.markup import W
from journey_files.formulas import UnreadableFormula
from journey_files.text.characters import xml_safe
from journey_files.text.symbols import as_underlined
from journey_item_bank.formats.entries import Images
from journey_item_bank.formats.word.equations import Equations
from journey_item_bank.formats.word.lists import WordLists
from journey_item_bank.formats.word.styles import WordStyle
from journey_item_bank.formats.xml_elements import Element, child, spaced

_WIDEST = Inches(5.5)
_PIECES = re.compile(r"([\n\t])")


class WordBody:
    def __init__(self, images: Images) -> None:
        self._document: Any = docx.Document()
        self._document.core_properties.author = ""
        self._document.core_properties.comments = ""
        self._style_ids = self._add_styles()
        self._body: Element = self._document.element.body
        self._images = images
        self._pictures: dict[UUID, tuple[str, Any]] = {}
        self._picture_numbers = count(1)
        self._lists = WordLists(self._document.part.numbering_part.element)
        self._equations = Equations()

    def text(self, role: WordStyle, opening: str, blocks: RichText) -> None:
        """Its first paragraph has the role, and begins with the opening."""
        first = blocks[0] if blocks and isinstance(blocks[0], Paragraph) else None
        self.paragraph(role, [TextRun(text=opening), *(first.content if first else ())])
        was_table = False
        for block in blocks[1:] if first else blocks:
            if isinstance(block, ListItem):
                self._lists.add(self.paragraph(WordStyle.CONTINUED, block.content)[0], block)
            elif isinstance(block, Paragraph):
                self.paragraph(WordStyle.CONTINUED, block.content)
            else:
                # Word joins two tables that touch.
                if was_table:
                    self.paragraph(WordStyle.CONTINUED, ())
                self._table(block)
            was_table = isinstance(block, Table)
        self._lists.end()

    def paragraph(
        self, role: WordStyle | None, content: Iterable[Inline], parent: Element | None = None
    ) -> Element:
        paragraph = child(self._body if parent is None else parent, "p")
        if role:
            child(paragraph, "pPr/pStyle", val=self._style_ids[role])
        for inline in content:
            if isinstance(inline, PlacedImage):
                self._picture(paragraph, inline)
            elif isinstance(inline, Formula):
                self._formula(paragraph, inline)
            else:
                _run(paragraph, inline)
        return paragraph

    def columns(self, role: WordStyle, opening: str, cells: Sequence[str]) -> None:
        text = TextRun(text="\t".join((opening, *cells)), bold=role is WordStyle.COLUMNS)
        self.paragraph(role, [text])

    def saved(self) -> bytes:
        self._lists.finish()
        self._body.append(self._body[0])  # the page's settings come last
        settings = self._document.settings.element
        variables = child(settings, "docVars")
        self._equations.variables(variables)
        settings.find(W + "compat").addnext(variables)
        if len(variables) == 0:
            settings.remove(variables)
        saved = io.BytesIO()
        self._document.save(saved)
        return saved.getvalue()

    def _add_styles(self) -> dict[WordStyle, str]:
        styles = self._document.styles
        normal = styles["Normal"]
        normal.font.name = "Arial"
        normal.paragraph_format.space_after = Pt(4)
        ids = {}
        for role in WordStyle:
            style = styles.add_style(role.value, WD_STYLE_TYPE.PARAGRAPH)
            style.base_style = normal
            # What a teacher adds to the file is then read like any typed question.
            style.next_paragraph_style = normal
            ids[role] = style.style_id
        return ids

    def _formula(self, paragraph: Element, formula: Formula) -> None:
        try:
            self._equations.add(paragraph, formula.latex)
        except UnreadableFormula:
            _run(paragraph, TextRun(text=formula.text or formula.latex))

    def _picture(self, paragraph: Element, placed: PlacedImage) -> None:
        if placed.id not in self._pictures:
            try:
                data = io.BytesIO(self._images[placed.id].data)
                self._pictures[placed.id] = self._document.part.get_or_add_image(data)
            except UnrecognizedImageError:
                note = TextRun(text=f"[An image that Word can't hold. {placed.alt}]")
                self.paragraph(WordStyle.MISSING_IMAGE, [note], paragraph.getparent())
                return
        relation, image = self._pictures[placed.id]
        width, height = image.scaled_dimensions(Emu(min(image.width, _WIDEST)))
        number = next(self._picture_numbers)
        shape: Any = CT_Inline.new_pic_inline(number, relation, image.filename, width, height)
        shape.docPr.set("descr", xml_safe(placed.alt).replace("\r", ""))
        child(paragraph, "r/drawing").append(shape)

    def _table(self, table: Table) -> None:
        element = child(self._body, "tbl")
        properties = child(element, "tblPr")
        child(properties, "tblStyle", val="TableGrid")
        child(properties, "tblW", w=0, type="auto")
        grid = child(element, "tblGrid")
        hanging: dict[int, tuple[TableCell, int]] = {}
        width = 1
        for index, cells in enumerate(table.rows):
            row = child(element, "tr")
            if cells and all(cell.is_header for cell in cells):
                child(row, "trPr/tblHeader")
            hanging = {at: (cell, end) for at, (cell, end) in hanging.items() if end > index}
            width = max(width, self._row(row, cells, hanging, index))
        for _ in range(width):
            child(grid, "gridCol", w=_WIDEST.twips // width)

    def _row(
        self,
        row: Element,
        cells: Sequence[TableCell],
        hanging: dict[int, tuple[TableCell, int]],
        index: int,
    ) -> int:
        """`hanging` has the cells that reach down from above, and the row after each one's last."""
        waiting = list(reversed(cells))
        column = 0
        while waiting or any(start >= column for start in hanging) or column == 0:
            is_continued = column in hanging
            cell = hanging[column][0] if is_continued else waiting.pop() if waiting else TableCell()
            element = child(row, "tc")
            properties = child(element, "tcPr")
            if cell.columns > 1:
                child(properties, "gridSpan", val=cell.columns)
            if cell.rows > 1:
                child(properties, "vMerge", val="continue" if is_continued else "restart")
                hanging.setdefault(column, (cell, index + cell.rows))
            role = WordStyle.HEADER_CELL if cell.is_header else WordStyle.CONTINUED
            if cell.is_header:
                child(properties, "shd", val="clear", color="auto", fill="EDEDED")
            self.paragraph(role, () if is_continued else cell.content, element)
            column += cell.columns
        return column


def _run(paragraph: Element, text: TextRun) -> None:
    if not text.text:
        return
    run = child(paragraph, "r")
    if text.bold or text.italic or text.underline or text.script:
        properties = child(run, "rPr")
        for tag, is_on in (("b", text.bold), ("i", text.italic)):
            if is_on:
                child(properties, tag)
        if text.underline:
            child(properties, "u", val="single")
        if text.script:
            child(properties, "vertAlign", val=text.script)
    # A zero-width space keeps an underlined < from being read back as a typist's ≤.
    guard = "\u200b" if text.underline and as_underlined(text.text) != text.text else ""
    for piece in _PIECES.split(xml_safe(text.text).replace("\r", "") + guard):
        if piece in ("\n", "\t"):
            child(run, "br" if piece == "\n" else "tab")
        elif piece:
            spaced(child(run, "t"), piece)
