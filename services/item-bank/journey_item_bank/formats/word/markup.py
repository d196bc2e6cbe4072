from lxml import etree

from journey_item_bank.formats.markup import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def child(parent: Element, path: str, space: str = W, /, **attributes: object) -> Element:
    """Adds a chain of elements, and returns the last. Its attributes are in their namespace."""
    for tag in path.split("/"):
        parent = etree.SubElement(parent, space + tag)
    for name, value in attributes.items():
        parent.set(space + name, str(value))
    return parent


def spaced(element: Element, text: str) -> None:
    element.text = text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
