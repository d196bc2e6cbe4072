"""An element's name, classes and numbers, whether an HTML or an XML parser made it."""

import re

from lxml import etree

Element = etree._Element


def tag_of(element: Element) -> str:
    """In lower case, with no namespace or prefix. It is empty for a comment."""
    tag: object = element.tag
    if not isinstance(tag, str):
        return ""
    name = tag.rpartition("}")[2].lower()
    # Word's <o:p> is no paragraph, but <m:math> is MathML.
    return "math" if name.endswith(":math") else name


def classes_of(element: Element) -> set[str]:
    return set(element.get("class", "").lower().split())


def number_in(element: Element, attribute: str) -> int | None:
    found = re.match(r"\s*([+-]?[0-9]{1,9})", element.get(attribute, ""))
    return int(found[1]) if found else None


def text_in(element: Element) -> str:
    return "".join(map(str, element.itertext()))
