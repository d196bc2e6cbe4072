"""HTML as a browser would show it: a page, a platform's field, or what was pasted."""

import re

from lxml import etree

from journey_files.documents.html.clipboard import with_word_equations
from journey_files.documents.html.flow import Flow
from journey_files.documents.html.images import Fetch
from journey_files.documents.html.style_sheets import StyleSheet
from journey_files.documents.model import DocumentContent, UnreadableDocument

__all__ = ["Fetch", "parse_html", "read_html"]

_TOO_DEEP = "The web page's tags are nested too deeply to read. Print it to PDF."
_FOLDED = "Hidden text that a click may show was left out. To keep it, print the page to PDF."
_DEEPEST_NESTING = 256
_STRUCK = re.compile(
    r"(<(s|strike)(?:\s[^<>]*)?>)"
    r"([^<]*(?:<(?!/?(?:s|strike|t[dh]|table|script)\b)[^<]*)*)(?=</\2\s*>)",
    re.IGNORECASE,
)
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|[ou]l|h[1-6]|blockquote)(?:\s[^<>]*)?>", re.IGNORECASE)
# Where libxml2 reads otherwise than a browser. A parser that follows the standard to the letter
# can be made to take quadratic time and memory.
_REPAIRS = (
    (re.compile(r"\x00|</(?:body|html)\s*>", re.IGNORECASE), ""),  # it would drop all that follows
    (re.compile(r"</br\s*>", re.IGNORECASE), "<br>"),
    # It would end struck text at the start of a paragraph.
    (re.compile(r"<(?:s|strike|[biu])(?:\s[^<>]*)?>(?=\s*<p[\s>])", re.IGNORECASE), r"\g<0><span>"),
)


def read_html(source: str | etree._Element, fetch: Fetch | None = None) -> DocumentContent:
    """Reads what is inside an element, or a page or part of one. Raises `UnreadableDocument`.

    Nothing is asked of the network.
    """
    root = parse_html(source) if isinstance(source, str) else _within_depth(source)
    try:
        sheet = StyleSheet(root)
        blocks = Flow(sheet, fetch or (lambda address: None)).read(root)
    except RecursionError:
        raise UnreadableDocument(_TOO_DEEP) from None
    return DocumentContent(blocks, remarks=[_FOLDED] if sheet.folds_text else [])


def parse_html(source: str) -> etree._Element:
    # Without huge_tree, a picture in a data address would end the page at 10 MB.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    source = _STRUCK.sub(_struck_in_each_block, with_word_equations(source))
    for pattern, repair in _REPAIRS:
        source = pattern.sub(repair, source)
    markup = source.encode(errors="replace")
    root: etree._Element | None = etree.fromstring(markup, parser) if markup.strip() else None
    return etree.Element("html") if root is None else _within_depth(root)


def _struck_in_each_block(struck: re.Match[str]) -> str:
    """A browser carries a strike on into the next paragraph, where libxml2 would end it."""
    opening, name, inside = struck.groups()
    return opening + _BLOCK_TAG.sub(rf"</{name}>\g<0><{name}>", inside)


def _within_depth(root: etree._Element) -> etree._Element:
    level = [root]
    for _ in range(_DEEPEST_NESTING):
        if not (level := [child for parent in level for child in parent]):
            return root
    raise UnreadableDocument(_TOO_DEEP)
