"""A web page, as a browser would show it, without its menus."""

import re

from lxml import etree

from journey_files.documents.html import parse_html, read_html
from journey_files.documents.model import DocumentContent, UnreadableDocument, paragraphs
from journey_ingest.parsing.blocks import add_blocks
from journey_ingest.parsing.outline import Outline

_MENU_TAGS = {"nav", "footer", "dialog"}
_MENU_ROLES = {"navigation", "banner", "contentinfo", "search", "doc-noteref"}
_NOT_THE_DOCUMENT = re.compile(
    r"\b(?:(?:sign|log)[ -]?(?:in|on)|40[134]|50[023]|not found|forbidden|access denied"
    r"|unauthori[sz]ed|session (?:has )?expired|redirecting|enable javascript)\b",
    re.IGNORECASE,
)
_MOST_WORDS_OF_A_NOTICE = 150


def read_web_page(source: str, outline: Outline) -> None:
    root = parse_html(source)
    _hide_menus(root)
    document = read_html(root)
    _refuse_notice(root, document)
    add_blocks(document.blocks, outline, bold_headings=False)
    for remark in document.remarks:
        outline.warn(remark)


def _hide_menus(root: etree._Element) -> None:
    for element in root.iter():
        is_menu = element.tag in _MENU_TAGS or element.get("role") in _MENU_ROLES
        is_permalink = element.tag == "a" and "".join(map(str, element.itertext())).strip() == "¶"
        if is_menu or is_permalink or element.get("aria-hidden") == "true":
            element.set("hidden", "")
    main = root.findall(".//main") or root.findall(".//*[@role='main']")
    if len(main) == 1:
        _hide_all_but(main[0])


def _hide_all_but(kept: etree._Element) -> None:
    """It stays in its page, where style sheets apply to it."""
    for parent in kept.iterancestors():
        parent.text = None
        parent.attrib.pop("hidden", "")
        for child in parent:
            child.tail = None
            if child is not kept:
                child.set("hidden", "")
        kept = parent


def _refuse_notice(root: etree._Element, document: DocumentContent) -> None:
    """A download that went wrong saves such a page under the document's name."""
    lines = []
    words = 0
    for paragraph in paragraphs(document.blocks):
        lines.append(paragraph.text)
        words += len(lines[-1].split())
        if words > _MOST_WORDS_OF_A_NOTICE:
            return
    titles = ["".join(map(str, title.itertext())) for title in root.iter("title", "h1")]
    asks_password = root.find(".//input[@type='password']") is not None
    if asks_password or _NOT_THE_DOCUMENT.search(" ".join(titles or lines[:1])):
        raise UnreadableDocument(
            "The file is an HTML sign-in or error page, not the document. "
            "Download the document itself, or print the page to PDF."
        )
