"""A table's cell may hold HTML, as platforms save it, or plain text such as "Na <135"."""

import re
from html.entities import html5
from typing import NamedTuple

from journey_contracts.rich_text import spread
from journey_files.documents.html import read_html
from journey_files.documents.html_writer import BULLET
from journey_files.documents.model import (
    Block,
    Cell,
    Paragraph,
    Picture,
    Unread,
    UnreadableDocument,
    inlines,
    paragraphs,
)
from journey_files.text.characters import tidy

_NAMES = """
    a abbr article aside audio b big blockquote body br caption center cite code col colgroup dd del
    details dfn div dl dt em embed figcaption figure font footer h[1-6] head header hr html i iframe
    img ins kbd li link mark meta o:p object ol p pre q s samp script section small source span
    strike strong style sub summary sup svg table tbody td tfoot th thead tr tt u ul var video wbr
    math semantics annotation m[inos] mtext mrow mfrac msqrt mroot msub msup msubsup munder mover
    munderover mfenced menclose mstyle mspace mpadded mphantom mtable mtr mtd mmultiscripts
    mprescripts none title main nav label button select option picture
"""
_ATTRIBUTE = r"""[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)"""
_FLAG = r"hidden|reversed|open|nowrap|border|controls|allowfullscreen|alt|data-[\w-]+"
# "<b and Na >" is no tag, as its words are no attributes, and "<LLN>" has no tag's name.
_TAG = re.compile(
    rf"<(?:(?:{'|'.join(_NAMES.split())})|[a-z][\w:-]*(?=\s+[\w:-]+=[\"']))"
    rf"(?:\s+(?:{_ATTRIBUTE}|{_FLAG})){{0,30}}\s*/?>|</[a-z][\w:-]*\s*>",
    re.IGNORECASE,
)
_TAG_OR_BRACKET = re.compile(rf"{_TAG.pattern}|<!--|<!\[|<!doctype|<\?xml|<", re.IGNORECASE)
_SURE_SIGN = re.compile(r"<(?:/|(?:p|br|li|img|div)\b)", re.IGNORECASE)
_LAYS_OUT = re.compile(r"<(?:p|div|br|li|t[dh]|h[1-6]|pre|blockquote|math)[\s/>]", re.IGNORECASE)
_NO_PICTURE = "A picture was left out."
_ENTITY = re.compile(r"&(#\d{1,7};|#x[\da-fA-F]{1,6};|[a-zA-Z][a-zA-Z\d]{1,30};)")


class ShownText(NamedTuple):
    text: str
    remarks: tuple[str, ...] = ()


def escape_stray_brackets(source: str) -> str:
    """A browser would take "<LLN and Na >" for a tag, and show none of it."""
    return _TAG_OR_BRACKET.sub(lambda found: "&lt;" if found[0] == "<" else found[0], source)


def html_in_cell(text: str) -> list[Block] | None:
    """None for text with no tag or entity in it. Raises `UnreadableDocument`."""
    if not _is_html(text):
        return None
    if not _LAYS_OUT.search(text):
        text = text.replace("\n", "<br>")
    return read_html(escape_stray_brackets(text)).blocks


def shown_text(source: str) -> ShownText:
    """HTML as lines of plain text. Any other text stays as it is."""
    try:
        blocks = html_in_cell(source)
    except UnreadableDocument:
        return ShownText(source, ("Its HTML is too intricate to read, so it is kept as it is.",))
    if blocks is None:
        return ShownText(source)
    lines = [tidy(line) for block in blocks for line in _lines(block, is_alone=len(blocks) == 1)]
    text = "\n".join(filter(None, lines))
    if source.startswith("&lt;") and text.endswith(">") and _is_html(text):
        return shown_text(text)  # the platform escaped its own HTML
    lost = (inline for inline in inlines(blocks) if isinstance(inline, Unread | Picture))
    remarks = (part.reason if isinstance(part, Unread) else _NO_PICTURE for part in lost)
    return ShownText(text, tuple(dict.fromkeys(remarks)))


def _is_html(source: str) -> bool:
    if "<" in source and any(_SURE_SIGN.match(tag[0]) for tag in _TAG.finditer(source)):
        return True
    return any(name[0] == "#" or name in html5 for name in _ENTITY.findall(source))


def _lines(block: Block, is_alone: bool) -> list[str]:
    if not isinstance(block, Paragraph):
        return [" | ".join(row) for row in spread(list(map(_spanning, row)) for row in block.rows)]
    is_numbered = block.label and block.label.text != BULLET and not is_alone
    label = f"{block.label.text} " if block.label and is_numbered else ""
    return (label + block.text).split("\n")


def _spanning(cell: Cell) -> tuple[str, int, int]:
    return " ".join(part.text for part in paragraphs(cell.blocks)), cell.columns, cell.rows
