"""Reading and writing XML."""

import base64

from lxml import etree

from journey_files.documents.office.markup import W
from journey_item_bank.formats.entries import UnreadableItems

Element = etree._Element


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


def new_root(space: str, tag: str, **other_spaces: str) -> Element:
    return etree.Element(f"{{{space}}}{tag}", nsmap={None: space, **other_spaces})  # type: ignore[dict-item]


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


def empty(element: Element, tag: str) -> None:
    """Puts an empty element in its place. The text after it stays."""
    tail = element.tail
    element.clear()
    element.tag = tag
    element.tail = tail


def decoded_base64(text: str | None) -> bytes | None:
    try:
        return base64.b64decode(text or "") or None
    except ValueError:
        return None


def number_or_zero(text: str | None) -> float:
    try:
        return float(text or 0)
    except ValueError:
        return 0


def child(parent: Element, path: str, space: str = W, /, **attributes: object) -> Element:
    """Like `add`, for Word, whose attributes are in their element's namespace."""
    for tag in path.split("/"):
        parent = etree.SubElement(parent, space + tag)
    for name, value in attributes.items():
        parent.set(space + name, str(value))
    return parent


def spaced(element: Element, text: str) -> None:
    element.text = text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
