"""Exams as teachers save them. In the text, <b>, <i>, <u>, <mark>, <red> and <sup> format it."""

import io
import re
from functools import cache
from typing import NamedTuple

import docx
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor

from journey_contracts.items import LETTERS
from journey_item_bank.formats.detection import read_items
from tests.harness.questions import png

_TAG = re.compile(r"(</?(?:b|i|u|mark|red|blue|sup|picture)>)")
_COLOURS = {"red": RGBColor(0xC0, 0, 0), "blue": RGBColor(0, 0x40, 0xC0)}


class Listed(NamedTuple):
    """A paragraph of an automatic list, whose labels Word draws."""

    text: str
    level: int = 0
    list: str = "questions"
    schemes: tuple[str, ...] = ("decimal", "lowerLetter", "upperRoman")
    start: int = 1


class Heading(NamedTuple):
    text: str


@cache
def _blank():
    """Without the template's many styles, which take most of the time to read."""
    document = docx.Document()
    for style in list(document.styles):
        if style.name not in ("Normal", "Heading 1"):
            style.delete()
    return _saved(document)


def _saved(document):
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def word(*blocks):
    """A block is a paragraph, or a table as a list of rows. A cell may be a tuple of blocks."""
    document = docx.Document(io.BytesIO(_blank()))
    lists = {}
    for block in blocks:
        _add(document, document, block, lists)
    return _saved(document)


def _add(document, parent, block, lists):
    if isinstance(block, list):
        table = parent.add_table(len(block), max(map(len, block)))
        for row, contents in zip(table.rows, block, strict=True):
            for cell, content in zip(row.cells, contents, strict=False):
                for inner in content if type(content) is tuple else (content,):
                    _add(document, cell, inner, lists)
                if len(cell.paragraphs) > 1:
                    cell._tc.remove(cell.paragraphs[0]._p)
        return
    paragraph = parent.add_paragraph(style="Heading 1" if isinstance(block, Heading) else None)
    if isinstance(block, Listed):
        numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
        numbering.get_or_add_ilvl().val = block.level
        numbering.get_or_add_numId().val = _list_id(document, block, lists)
    tags = set()
    for piece in _TAG.split(block if isinstance(block, str) else block.text):
        if piece == "<picture>":
            paragraph.add_run().add_picture(io.BytesIO(png()))
        elif _TAG.fullmatch(piece):
            tags ^= {piece.strip("</>")}
        elif piece:
            _format(paragraph.add_run(piece).font, tags)


def _format(font, tags):
    font.bold = "b" in tags or None
    font.italic = "i" in tags or None
    font.underline = "u" in tags or None
    font.superscript = "sup" in tags or None
    font.highlight_color = WD_COLOR_INDEX.YELLOW if "mark" in tags else None
    for colour in tags & _COLOURS.keys():
        font.color.rgb = _COLOURS[colour]


def _list_id(document, item, lists):
    if item.list not in lists:
        id = lists[item.list] = 100 + len(lists)
        levels = "".join(
            f'<w:lvl w:ilvl="{level}"><w:start w:val="{1 if level else item.start}"/>'
            f'<w:numFmt w:val="{scheme}"/>'
            f'<w:lvlText w:val="{"•" if scheme == "bullet" else f"%{level + 1}."}"/></w:lvl>'
            for level, scheme in enumerate(item.schemes)
        )
        numbering = document.part.numbering_part.element
        definition = (
            f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{id}">{levels}</w:abstractNum>'
        )
        numbering.insert(0, parse_xml(definition))
        instance = f'<w:num {nsdecls("w")} w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>'
        numbering.append(parse_xml(instance))
    return lists[item.list]


SAVED = {
    "paragraphs": lambda text: word(*text.split("\n")),
    "line breaks": lambda text: word(*(it for part in text.split("\n\n") for it in (part, ""))),
    "plain text": lambda text: text.encode(),
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


def read(*blocks):
    return read_items(word(*blocks))


def keys(file):
    """Each question's key, or a dash if it has none."""
    return "".join(
        "".join(LETTERS[at] for at, option in enumerate(entry.item.options) if option.correct)
        or "-"
        for entry in file.entries
    )


def options(entry):
    return [option.text for option in entry.item.options]
