"""Items are plain text with images attached. Most formats hold HTML."""

import base64
import binascii
import html
import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from lxml import etree

from journey_contracts.items import Image
from journey_contracts.scripts import lowered, raised
from journey_files.characters import fraction
from journey_item_bank.formats.entries import Draft, UnreadableItems, even
from journey_terminology.prose.english import word_set

Element = etree._Element
# Gives the bytes of the file that an address names, if they came with the questions.
Fetch = Callable[[str], bytes | None]

_PARAGRAPHS = word_set("p div blockquote pre table ul ol h1 h2 h3 h4 h5 h6 prompt")
_LINES = frozenset({"tr", "li", "caption", "dt", "dd"})
_UNSEEN = frozenset({"script", "style", "head", "annotation", "annotation-xml"})
_MEDIA = frozenset({"audio", "video", "iframe", "embed"})
_FORMULAS: dict[str, Callable[[str, str], str]] = {
    "mfrac": fraction,
    "msup": lambda base, power: base + raised(power),
    "msub": lambda base, index: base + lowered(index),
}
ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
# Stand-ins for breaks that two neighbouring elements may both ask for.
_PARAGRAPH, _LINE = "\x01", "\x02"


def parse_xml(data: bytes, name: str = "The file") -> Element:
    """Without namespaces, which every system spells in its own way."""
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableItems(f"{name} is not well-formed XML, at line {error.lineno}.") from None
    if next(root.iter(etree.Entity), None) is not None:
        raise UnreadableItems(f"{name} uses XML entities of its own. Export it without them.")
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return root


def xml_file(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8")


def add(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Adds a chain of elements in the parent's namespace, and returns the last."""
    space = parent.tag[: parent.tag.rfind("}") + 1]
    for tag in path.split("/"):
        parent = etree.SubElement(parent, space + tag)
    parent.text = text
    for name, value in attributes.items():
        parent.set(name, value)
    return parent


def decoded_base64(text: str | None) -> bytes | None:
    try:
        return base64.b64decode(text or "") or None
    except (binascii.Error, ValueError):
        return None


class Prose:
    """Gathers the text and the images of one stem, option or rationale."""

    def __init__(self, draft: Draft, fetch: Fetch, omit: Iterable[str] = ()) -> None:
        self._draft = draft
        self._fetch = fetch
        self._omit = _UNSEEN | set(omit)
        self._pieces: list[str] = []
        self.images: list[Image] = []

    @property
    def text(self) -> str:
        joined = re.sub(r"[ \x01\x02]*\x01[ \x01\x02]*", "\n\n", "".join(self._pieces))
        return even(re.sub(r"[ \x02]*\x02[ \x02]*", "\n", joined))

    def plain(self, text: str) -> "Prose":
        self._pieces += [text.replace(_PARAGRAPH, "").replace(_LINE, ""), _PARAGRAPH]
        return self

    def html(self, markup: str) -> "Prose":
        parser = etree.HTMLParser(remove_comments=True, remove_pis=True, encoding="utf-8")
        root = etree.fromstring(f"<html><body>{markup}</body></html>".encode(), parser)
        return self.element(root)

    def element(self, element: Element) -> "Prose":
        self._pieces += [self._inside(element), _PARAGRAPH]
        return self

    def image(self, address: str, alt: str = "", data: bytes | None = None) -> None:
        if address.startswith("data:"):
            address, data = "embedded image", decoded_base64(address.partition("base64,")[2])
        address = unquote(address.partition("?")[0])
        self.images += self._draft.attach(address, data or self._fetch(address), alt)

    def _inside(self, element: Element) -> str:
        def flat(text: str | None) -> str:
            return text or "" if element.tag == "pre" else re.sub(r"[\s\x01\x02]+", " ", text or "")

        return flat(element.text) + "".join(self._whole(it) + flat(it.tail) for it in element)

    def _whole(self, element: Element) -> str:
        tag = element.tag
        if tag in self._omit:
            return ""
        if tag in ("img", "object"):
            self.image(element.get("src") or element.get("data") or "", element.get("alt") or "")
            return " "
        if tag in _MEDIA or "@@PLUGINFILE@@" in (element.get("href") or ""):
            self._draft.remarks.append("A sound, a video or a linked file was left out.")
        if tag == "math":
            self._draft.remarks.append("A formula was read as plain text. Check it.")
        if tag == "tr":
            cells = (re.sub(r"[\s\x01\x02]+", " ", self._inside(it)).strip() for it in element)
            return _LINE + " | ".join(cells) + _LINE
        if tag in _FORMULAS and len(element) == 2:
            return _FORMULAS[tag](*(self._whole(each).strip() for each in element))
        text = self._inside(element)
        if tag == "msqrt":
            return f"√({text.strip()})"
        if tag in ("sup", "sub"):
            return raised(text) if tag == "sup" else lowered(text)
        if tag == "li":
            return f"{_LINE}{_bullet(element)} {text.strip(_PARAGRAPH + ' ')}{_LINE}"
        if tag == "br":
            return "\n"
        mark = _PARAGRAPH if tag in _PARAGRAPHS else _LINE if tag in _LINES else ""
        return mark + text + mark


def _bullet(entry: Element) -> str:
    """Options may refer to the entries of a numbered list."""
    listing = entry.getparent()
    if listing is None or listing.tag != "ol":
        return "•"
    place, style = listing.index(entry), listing.get("type") or "1"
    if style in ("i", "I") and place < len(ROMAN):
        return f"{ROMAN[place].upper() if style == 'I' else ROMAN[place]}."
    return f"{chr(ord(style) + place)}." if style in ("a", "A") else f"{place + 1}."


def as_html(text: str, images: Iterable[tuple[str, str]] = ()) -> str:
    """Well-formed as XML too. Each image is its address and its description."""
    paragraphs = [html.escape(each).replace("\n", "<br/>") for each in even(text).split("\n\n")]
    paragraphs += [
        f'<img src="{html.escape(address)}" alt="{html.escape(even(alt))}"/>'
        for address, alt in images
    ]
    return "".join(f"<p>{each}</p>" for each in paragraphs if each)
