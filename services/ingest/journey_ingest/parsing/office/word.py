"""A Word document, read from mammoth's model of it, with tracked changes taken as accepted."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import mammoth.docx
from lxml import etree
from mammoth import documents

from journey_contracts.scripts import lowered, raised
from journey_files.merged_cells import Cell, spread
from journey_ingest.parsing.lists import cell_text, starts_item, unwrapped, without_bullet
from journey_ingest.parsing.office.archive import Parts, packed
from journey_ingest.parsing.office.markup import W, parse_xml
from journey_ingest.parsing.office.word_graphics import spell_out_graphics
from journey_ingest.parsing.office.word_repairs import CONTENTS, HEADING, repair
from journey_ingest.parsing.office.word_styles import Numbering, Styles
from journey_ingest.parsing.outline import Outline

Node = Any
"""An element of mammoth's model, which has no types."""

_STORIES = re.compile(r"word/(?:document|footnotes|endnotes)\d*\.xml")
_HEADERS = re.compile(r"word/header\d*\.xml")
_PAGE_NUMBER = re.compile(r"(?:\bpage |^|(?<=  ))\d{1,3}(?: of \d+)?$", re.IGNORECASE)
_UNREAD = {
    b"<pic:pic": "Pictures are not read.",
    b"<v:imagedata": "Pictures are not read.",
    b"<o:OLEObject": "Embedded objects, such as old-style equations, are not read.",
    b"<w:altChunk": "An imported part is not read. Open the file in Word and save it again.",
}
# Below every styled heading.
_BOLD_HEADING_LEVEL = 10
_MOST_HEADING_WORDS = 12


def read_word(parts: Parts, outline: Outline) -> None:
    styles, lists = (parts.get(f"word/{name}.xml") for name in ("styles", "numbering"))
    styled = Styles(parse_xml(styles) if styles else None)
    numbering = Numbering(parse_xml(lists) if lists else None, styled)
    repaired = {}
    for name in filter(_STORIES.fullmatch, parts):
        for sign, warning in _UNREAD.items():
            if sign in parts[name]:
                outline.warn(warning)
        root = parse_xml(parts[name])
        spell_out_graphics(root, name, parts, outline)
        repair(root, styled, numbering)
        repaired[name] = etree.tostring(root)
    for line in _page_header(parts, styled, numbering):
        outline.paragraph(line)
    document = mammoth.docx.read(packed(parts | repaired)).value
    _Body(document.notes, outline).read(document.children)


def _page_header(parts: Parts, styles: Styles, numbering: Numbering) -> list[str]:
    """Given once, as it is often the only place that names the course. mammoth skips it."""
    lines = []
    for name in sorted(filter(_HEADERS.fullmatch, parts)):
        root = parse_xml(parts[name])
        repair(root, styles, numbering)
        etree.strip_elements(root, "{*}Fallback", W + "del")
        for paragraph in root.findall(W + "p"):
            pieces = paragraph.iter(W + "t", W + "tab", W + "br")
            text = "".join(piece.text or "" if piece.tag == W + "t" else " " for piece in pieces)
            if b"PAGE" in parts[name]:
                text = _PAGE_NUMBER.sub("", text.strip())
            lines.append(text)
    return list(dict.fromkeys(lines))


class _Body:
    def __init__(self, notes: Node, outline: Outline) -> None:
        self._notes = notes
        self._outline = outline
        self._cited: list[Node] = []

    def read(self, blocks: list[Node]) -> None:
        for block in blocks:
            if isinstance(block, documents.Table):
                self._read_table(block)
            elif isinstance(block, documents.Paragraph) and block.style_id != CONTENTS:
                self._read_paragraph(block)
            # A note follows what cites it, on lines of its own.
            cited, self._cited = self._cited, []
            for note in cited:
                for line in self._lines_within(self._notes.resolve(note).body):
                    self._outline.paragraph(line)

    def _read_paragraph(self, paragraph: Node) -> None:
        lines = self._lines(paragraph)
        role = paragraph.style_id or ""
        if role.startswith(HEADING):
            self._outline.heading(int(role.removeprefix(HEADING)), " ".join(lines))
        elif not role and len(lines) == 1 and _is_bold_heading(paragraph, lines[0]):
            self._outline.heading(_BOLD_HEADING_LEVEL, lines[0])
        else:
            for line in lines:
                self._outline.paragraph(without_bullet(line))
            self._outline.emphasise(_stressed(paragraph))

    def _read_table(self, table: Node) -> None:
        rows = [row.children for row in table.children if isinstance(row, documents.TableRow)]
        rows = [[cell for cell in row if isinstance(cell, documents.TableCell)] for row in rows]
        if all(len(row) == 1 for row in rows):
            # One column is a frame around ordinary text.
            self.read([block for row in rows for block in row[0].children])
        else:
            self._outline.table(spread([list(map(self._cell, row)) for row in rows]))

    def _cell(self, cell: Node) -> Cell:
        return Cell(cell_text(list(self._lines_within(cell.children))), cell.colspan, cell.rowspan)

    def _lines_within(self, blocks: list[Node]) -> Iterator[str]:
        for block in blocks:
            if isinstance(block, documents.Paragraph):
                yield from self._lines(block)
            elif isinstance(block, documents.TableRow):
                yield ", ".join(self._lines_within(block.children))
            else:
                yield from self._lines_within(getattr(block, "children", []))

    def _lines(self, paragraph: Node) -> list[str]:
        text = ""
        for level, runs in groupby(_runs(paragraph), key=lambda run: run.vertical_alignment):
            stretch = "".join(self._text(child) for run in runs for child in run.children)
            text += {"superscript": raised, "subscript": lowered}.get(level, str)(stretch)
        return [_tabs_as_cells(line) for line in unwrapped(text)]

    def _text(self, node: Node) -> str:
        if isinstance(node, documents.Text):
            return str(node.value).replace("\n", " ")
        if isinstance(node, documents.Break):
            return "\n"
        if isinstance(node, documents.Tab):
            return "\t"
        if isinstance(node, documents.NoteReference):
            self._cited.append(node)
        return "".join(map(self._text, getattr(node, "children", [])))


def _tabs_as_cells(line: str) -> str:
    """Tabs set out columns, except the one after a number that was typed by hand."""
    first, *others = re.split(r"\t\s*", line)
    if others and (starts_item(first + " A") or re.fullmatch(r"[\d.]+|.*:", first.strip())):
        first = f"{first} {others.pop(0)}"
    return " | ".join([first, *others])


def _runs(parent: Node) -> Iterator[Node]:
    for child in getattr(parent, "children", []):
        if isinstance(child, documents.Run):
            yield child
        else:
            yield from _runs(child)


def _stressed(paragraph: Node) -> Iterator[str]:
    for is_stressed, runs in groupby(
        _runs(paragraph), lambda run: bool(run.is_bold or run.is_italic)
    ):
        if is_stressed:
            yield "".join(getattr(child, "value", "") for run in runs for child in run.children)


def _is_bold_heading(paragraph: Node, text: str) -> bool:
    worded = [
        run
        for run in _runs(paragraph)
        if any(re.search(r"\w", getattr(child, "value", "")) for child in run.children)
    ]
    short = len(text.split()) <= _MOST_HEADING_WORDS and not text.endswith((".", ",", ";", "!"))
    return short and bool(worded) and all(run.is_bold for run in worded)
