"""A report as a Word document, with real styles so that it can be edited and navigated."""

import io
from datetime import UTC
from typing import Any, NamedTuple

import docx
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph
from lxml import etree

from journey_insights.reports import blocks

# A reader's Word won't have the PDF's fonts.
_SERIF = "Georgia"
_SANS = "Calibri"
_UPRIGHT_HEADING_HEIGHT = 64


class _Style(NamedTuple):
    name: str
    size: float
    before: float
    after: float
    colour: str = "000000"
    font: str = _SANS
    bold: bool = False
    indent: float = 0


_STYLES = {
    "title": _Style("Title", 22, 0, 6, blocks.NAVY, _SERIF, bold=True),
    "subtitle": _Style("Subtitle", 13, 0, 12, blocks.GREY),
    "h1": _Style("Heading 1", 15, 16, 6, blocks.NAVY, _SERIF, bold=True),
    "h2": _Style("Heading 2", 11.5, 12, 5, blocks.NAVY, _SERIF, bold=True),
    "h3": _Style("Heading 3", 10, 10, 2, blocks.NAVY, bold=True),
    "body": _Style("Normal", 10, 0, 6),
    "note": _Style("Note", 8.5, 4, 2, blocks.GREY),
    "warning": _Style("Warning", 10, 10, 6, bold=True),
    "entry": _Style("Objective", 9, 4, 0, indent=10),
    "detail": _Style("Objective evidence", 8, 0, 0, blocks.GREY, indent=22),
    "cell": _Style("Table text", 9, 2, 2),
    "dense": _Style("Heatmap text", 6.5, 1.5, 1.5),
    "footer": _Style("Footer", 8, 0, 0, blocks.GREY),
}


def as_docx(document: blocks.ReportDocument) -> bytes:
    word = docx.Document()
    about = word.core_properties
    about.title = blocks.printable(document.title)
    about.author = blocks.printable(document.author)
    about.created = about.modified = document.issued_at.astimezone(UTC)
    about.comments = about.last_modified_by = ""
    styles = {key: _define(word, spec) for key, spec in _STYLES.items()}
    _lay_out_pages(word, document.footer)
    # Adding at the end searches the whole body, and adding before a paragraph does not.
    end = word.add_paragraph()
    is_first = True
    for block in document.blocks:
        if isinstance(block, blocks.ReportTable):
            end._p.addprevious(_table(word, block, styles))
            continue
        paragraph = end.insert_paragraph_before()
        _write(paragraph, styles[block.style], block.text)
        if block.style == "h1":
            paragraph.paragraph_format.page_break_before = not is_first
            is_first = False
    saved = io.BytesIO()
    word.save(saved)
    return saved.getvalue()


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _shading(tone: str) -> Any:
    return _element("w:shd", val="clear", color="auto", fill=blocks.TONES[tone])


def _define(word: WordDocument, spec: _Style) -> str:
    styles: Any = word.styles
    is_new = spec.name not in styles
    style = styles.add_style(spec.name, WD_STYLE_TYPE.PARAGRAPH) if is_new else styles[spec.name]
    # The template's theme fonts, borders and tabs would win over ours.
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs"):
        inherited.getparent().remove(inherited)
    if spec.name == "Warning":
        style.element.get_or_add_pPr().append(_shading("yellow"))
    font = style.font
    layout = style.paragraph_format
    font.name = spec.font
    font.size = Pt(spec.size)
    font.bold = spec.bold
    font.color.rgb = RGBColor.from_string(spec.colour.upper())
    layout.space_before = Pt(spec.before)
    layout.space_after = Pt(spec.after)
    layout.left_indent = Pt(spec.indent)
    layout.line_spacing = 1.0
    layout.keep_with_next = spec.name.startswith("Heading") or spec.name == "Objective"
    return str(style.style_id)


def _lay_out_pages(word: WordDocument, footer: str) -> None:
    page = word.sections[0]
    page.page_width = Inches(8.5)
    page.page_height = Inches(11)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(0.75)
    page.footer_distance = Inches(0.4)
    line = page.footer.paragraphs[0]
    line.paragraph_format.tab_stops.add_tab_stop(Pt(blocks.TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    for words, field in ((f"{blocks.printable(footer)}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        line.add_run(words)
        number = _element("w:fldSimple", instr=field)
        number.append(line.add_run("1")._r)
        line._p.append(number)


def _write(paragraph: Paragraph, style: str, text: str, bold: bool = False) -> None:
    """python-docx's own setters look the style up, and take the text a character at a time."""
    properties = etree.SubElement(paragraph._p, qn("w:pPr"))
    etree.SubElement(properties, qn("w:pStyle"), {qn("w:val"): style})
    run = etree.SubElement(paragraph._p, qn("w:r"))
    if bold:
        etree.SubElement(etree.SubElement(run, qn("w:rPr")), qn("w:b"))
    for number, line in enumerate(blocks.printable(text).split("\n")):
        if number:
            etree.SubElement(run, qn("w:br"))
        etree.SubElement(run, qn("w:t"), {qn("xml:space"): "preserve"}).text = line


def _table(word: WordDocument, grid: blocks.ReportTable, styles: dict[str, str]) -> Any:
    table: Any = word.add_table(len(grid.rows), len(grid.widths))
    table.autofit = False
    borders = _element("w:tblBorders")
    margins = _element("w:tblCellMar")
    for side in ("top", "left", "bottom", "right", "insideH", "insideV"):
        borders.append(_element(f"w:{side}", val="single", sz="4", color=blocks.RULE))
    for side in ("left", "right"):
        margins.append(_element(f"w:{side}", w="30" if grid.is_dense else "90", type="dxa"))
    layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    layout.addprevious(borders)
    layout.addnext(margins)
    for column, width in zip(table.columns, grid.widths, strict=True):
        column.width = Pt(width)
    for row, boxes in zip(table.rows, grid.rows, strict=True):
        if max(len(box.text) for box in boxes) <= 900:
            row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
        for at, (cell, box) in enumerate(zip(row.cells, boxes, strict=True)):
            cell.width = Pt(grid.widths[at])
            paragraph = cell.paragraphs[0]
            style = styles["dense" if grid.is_dense else "cell"]
            _write(paragraph, style, box.text, bold=box.tone == "head")
            if box.tone:
                cell._tc.get_or_add_tcPr().append(_shading(box.tone))
            if grid.is_dense and at and boxes is grid.rows[0]:
                cell._tc.get_or_add_tcPr().append(_element("w:textDirection", val="btLr"))
            if grid.is_dense:
                cell._tc.get_or_add_tcPr().append(_element("w:vAlign", val="center"))
                paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER if at else None
            if boxes is grid.rows[0]:
                paragraph.paragraph_format.keep_with_next = True
    if grid.is_dense:
        table.rows[0].height = Pt(_UPRIGHT_HEADING_HEIGHT)
    table.rows[0]._tr.get_or_add_trPr().append(_element("w:tblHeader"))
    return table._tbl
