"""What QTI 1.2's `material` elements show, as one piece of HTML."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from lxml import etree

from journey_files.documents.html import Fetch, parse_html
from journey_files.text.decoding import decode
from journey_item_bank.formats.entries import ItemFile
from journey_item_bank.formats.lms.item_html import Html, plain_html, typed_html
from journey_item_bank.formats.xml_elements import Element, empty

_TEXTS = ("mattext", "matemtext", "mat_formattedtext")
_FILES = ("matimage", "matapplication")
_MEDIA = ("mataudio", "matvideo", "matapplet")
_REFERENCES = ("matref", "material_ref")
_SHOWN = (*_TEXTS, *_FILES, *_MEDIA, *_REFERENCES, "matbreak")
# These run on in the line of the text around them.
_INLINE = ("matemtext", "matbreak")
# What stands in for other material, or is shown in another place.
_ELSEWHERE = ("altmaterial", "response_label", "hint")
_LONGEST_REFERRED = 64 * 1024


class Materials:
    """Those of one XML file, in which one may refer to another by its label."""

    def __init__(self, root: Element, fetch: Fetch, file: ItemFile) -> None:
        self._file = file
        self._fetch = fetch
        self._labelled = {
            element.get("label"): element
            for reference in root.iter("reference")
            for element in reference.iter("material", *_TEXTS, *_FILES)
        }

    def html(self, parts: Iterable[Element]) -> Html:
        markup = "".join(self._markup(part, follows_references=True) for part in parts)
        return Html(_with_blackboard_images(markup), self._fetch)

    def _markup(self, part: Element, follows_references: bool) -> str:
        pieces = []
        before = ""
        for element in [part] if part.tag in _SHOWN else _shown(part):
            runs_on = before in _INLINE or element.tag in _INLINE
            pieces.append("" if runs_on else "</div><div>")
            if element.tag not in _REFERENCES:
                pieces.append(self._piece(element))
            elif follows_references:
                pieces.append(self._referred(element.get("linkrefid", "")))
            before = element.tag
        return f"<div>{''.join(pieces)}</div>"

    def _referred(self, label: str) -> str:
        referred = self._labelled.get(label)
        markup = "" if referred is None else self._markup(referred, follows_references=False)
        return markup if 0 < len(markup) <= _LONGEST_REFERRED else _missing(label)

    def _piece(self, element: Element) -> str:
        address = element.get("uri", "")
        text = element.text or ""
        if element.tag == "matbreak":
            return "<br/>"
        if element.tag in _MEDIA:
            return "<embed/>"
        if element.tag in _FILES:
            source = f"data:;base64,{text.strip()}" if text.strip() else address
            alt = element.get("label", "") if element.tag == "matimage" else ""
            # Blackboard writes an empty one where nothing is attached.
            return source and f'<img src="{escape(source)}" alt="{escape(alt)}"/>'
        if len(element):
            return etree.tostring(element, encoding="unicode", method="html", with_tail=False)
        if address and not text.strip():
            stored = decode((self._fetch(address) or b"")[: _LONGEST_REFERRED + 1])
            if stored is None or not 0 < len(stored.text) <= _LONGEST_REFERRED:
                return _missing(address)
            self._file.warn_of_encoding(stored, address)
            text = stored.text
        markup = _text_html(element, text)
        return f"<em>{markup}</em>" if element.tag == "matemtext" else markup


def _shown(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag in _SHOWN:
            yield child
        elif child.tag not in _ELSEWHERE:
            yield from _shown(child)


def _text_html(element: Element, text: str) -> str:
    kind = (element.get("texttype") or element.get("type") or "").lower()
    if "html" in kind or (element.tag == "mat_formattedtext" and not kind):
        return text
    return typed_html(text) if kind == "smart_text" else plain_html(text)


def _missing(name: str) -> str:
    return f'<object data="{escape(name)}"></object>'


def _with_blackboard_images(markup: str) -> str | Element:
    """Blackboard Ultra writes an image in the text as a link."""
    if "data-bbfile" not in markup:
        return markup
    root = parse_html(markup)
    for link in root.iterfind(".//a[@data-bbfile]"):
        alt = re.search(r'"alternativeText":\s*"([^"]*)"', link.get("data-bbfile", ""))
        address = link.get("href", "")
        empty(link, "img")
        link.attrib.update({"src": address, "alt": alt[1] if alt else ""})
    return root
