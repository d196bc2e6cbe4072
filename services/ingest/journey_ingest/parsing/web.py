"""A web page, as a browser would show it, without its menus."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, islice

from lxml import etree, html
from lxml.html import HtmlElement

from journey_contracts.scripts import lowered, raised
from journey_files.counting import list_number
from journey_files.merged_cells import Cell, spread
from journey_files.symbols import as_drawn
from journey_ingest.parsing.lists import cell_text, unwrapped, without_bullet
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.parsed import Unreadable
from journey_ingest.parsing.web_math import formula_text

_UNSEEN_TAGS = {
    *("head", "title", "script", "style", "template", "noscript", "del", "s", "strike", "nav"),
    *("footer", "button", "select", "textarea", "svg", "dialog", "iframe", "object"),
}
_UNSEEN_ROLES = {"navigation", "banner", "contentinfo", "search", "doc-noteref"}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.I)
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "dl", "blockquote", "section", "article", "main", "aside"),
    *("header", "figure", "figcaption", "caption", "details", "summary", "address", "center"),
    *("form", "fieldset", "legend", "hr", "ul", "ol", "tr", "td", "th", "body"),
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_STRESSED_TAGS = {"b", "strong", "i", "em", "dfn"}
_STRESSED_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)|font-style\s*:\s*italic", re.I)
_SHIFTED_STYLE = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.I)
_FONT_STYLE = re.compile(r"font-family\s*:\s*[\"']?([^;,\"']+)", re.I)
_COUNTED_AS = {"a": "alphaLc", "A": "alphaUc", "i": "romanLc", "I": "romanUc"}
_NOT_THE_DOCUMENT = re.compile(
    r"\b(?:(?:sign|log)[ -]?(?:in|on)|40[134]|50[023]|not found|forbidden|access denied"
    r"|unauthori[sz]ed|session (?:has )?expired|redirecting|enable javascript)\b",
    re.IGNORECASE,
)
_MOST_WORDS_OF_A_NOTICE = 150


def read_web_page(source: str, outline: Outline) -> None:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        root = html.document_fromstring(source.encode(), parser)
    except etree.ParserError:
        return
    if any("depth" in error.message for error in parser.error_log):
        raise Unreadable("The web page's tags are nested too deeply to read. Print it to PDF.")
    _refuse_notice(root)
    if root.find(".//img") is not None:
        outline.warn("Pictures are not read.")
    main = root.findall(".//main") or root.findall(".//*[@role='main']")
    _Page(outline).read(main[0] if len(main) == 1 else root)


def _refuse_notice(root: HtmlElement) -> None:
    """A download that went wrong saves such a page under the document's name."""
    shown = (word for line in _lines_of(root) for word in line.split())
    if next(islice(shown, _MOST_WORDS_OF_A_NOTICE, None), None):
        return
    titles = [each.text_content() for each in root.iter("title", "h1")] or islice(
        _lines_of(root), 1
    )
    if root.xpath("//input[@type='password']") or _NOT_THE_DOCUMENT.search(" ".join(titles)):
        raise Unreadable(
            "The file is an HTML sign-in or error page, not the document. "
            "Download the document itself, or print the page to PDF."
        )


class _Page:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline

    def read(self, element: HtmlElement) -> None:
        for piece in _Flow(apart=True).through(element):
            if isinstance(piece, _Paragraph):
                for line in piece.lines:
                    self._outline.paragraph(without_bullet(line))
                self._outline.emphasise(piece.stressed)
            elif piece.tag == "table":
                self._read_table(piece)
            elif piece.tag == "pre":
                for line_end in piece.iter("br"):
                    line_end.tail = "\n" + (line_end.tail or "")
                self._outline.code(piece.text_content())
            else:
                self._outline.heading(_HEADINGS[piece.tag], " ".join(_lines_of(piece)).rstrip("¶"))

    def _read_table(self, table: HtmlElement) -> None:
        rows = [
            [cell for cell in row.xpath("td | th") if not _is_unseen(cell)]
            for row in table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")
            if not _is_unseen(row)
        ]
        if all(len(row) < 2 for row in rows) or table.xpath(".//table | .//h1 | .//h2"):
            # It only lays the page out.
            table.tag = "div"
            self.read(table)
            return
        for caption in table.findall("caption"):
            self.read(caption)
        self._outline.table(spread([list(map(_cell, row)) for row in rows]))


@dataclass(slots=True)
class _Paragraph:
    parts: list[str] = field(default_factory=list)
    stressed: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        return unwrapped("".join(self.parts))


class _Flow:
    """Cuts running text into paragraphs. Headings, tables and code may be handed over `apart`."""

    def __init__(self, apart: bool) -> None:
        self._apart = apart
        self._open = _Paragraph()
        self._label = ""

    def through(self, element: HtmlElement) -> Iterator[_Paragraph | HtmlElement]:
        yield from self._inside(element, None)
        yield from self._end()

    def _inside(self, parent: HtmlElement, font: str | None) -> Iterator[_Paragraph | HtmlElement]:
        named = _FONT_STYLE.search(parent.get("style", ""))
        font = named[1] if named else parent.get("face", font)
        numbers = count(_number(parent.get("start"), 1))
        self._write(parent.text, font)
        for child in parent:
            if not _is_unseen(child):
                if child.tag == "li" and parent.tag == "ol":
                    yield from self._end()
                    scheme = _COUNTED_AS.get(parent.get("type", ""), "")
                    self._label = list_number(next(numbers), scheme) + ". "
                yield from self._element(child, font)
            self._write(child.tail, font)

    def _element(
        self, element: HtmlElement, font: str | None
    ) -> Iterator[_Paragraph | HtmlElement]:
        tag, style = element.tag, element.get("style", "")
        if tag in _BLOCKS or tag in _HEADINGS or tag in ("table", "pre"):
            yield from self._end()
            if self._apart and tag not in _BLOCKS:
                yield element
            else:
                yield from self._inside(element, font)
                yield from self._end()
            self._label = "" if tag == "li" else self._label
        elif tag == "br":
            self._open.parts.append("\n")
        elif tag == "math":
            self._write(formula_text(element), None)
        else:
            paragraph, start = self._open, len(self._open.parts)
            yield from self._inside(element, font)
            shifted = _SHIFTED_STYLE.search(style)
            if shift := {"sup": raised, "sub": lowered}.get(shifted[1].lower() if shifted else tag):
                paragraph.parts[start:] = [shift("".join(paragraph.parts[start:]))]
            elif tag in _STRESSED_TAGS or _STRESSED_STYLE.search(style):
                paragraph.stressed.append("".join(paragraph.parts[start:]))

    def _write(self, text: str | None, font: str | None) -> None:
        if text and text.strip() and self._label:
            self._open.parts.append(self._label)
            self._label = ""
        if text:
            self._open.parts.append(as_drawn(re.sub(r"\s+", " ", text), font))

    def _end(self) -> Iterator[_Paragraph]:
        ended, self._open = self._open, _Paragraph()
        if ended.parts:
            yield ended


def _lines_of(element: HtmlElement) -> Iterator[str]:
    pieces = _Flow(apart=False).through(element)
    return (line for piece in pieces if isinstance(piece, _Paragraph) for line in piece.lines)


def _cell(cell: HtmlElement) -> Cell:
    columns, rows = (_number(cell.get(name), 1) for name in ("colspan", "rowspan"))
    return Cell(cell_text(list(_lines_of(cell))), columns, rows)


def _number(value: str | None, otherwise: int) -> int:
    return int(value) if value and re.fullmatch(r"\s*[0-9]{1,4}\s*", value) else otherwise


def _is_unseen(element: HtmlElement) -> bool:
    return (
        element.tag in _UNSEEN_TAGS
        or element.get("hidden") is not None
        or element.get("aria-hidden") == "true"
        or element.get("role") in _UNSEEN_ROLES
        or bool(_UNSEEN_STYLE.search(element.get("style", "")))
    )
