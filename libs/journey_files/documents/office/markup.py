"""Finding one's way in Office XML."""

from collections.abc import Iterator

from lxml import etree

from journey_contracts.rich_text import Script

Element = etree._Element

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VALUE = W + "val"
SCRIPTS: dict[str | None, Script] = {"superscript": "superscript", "subscript": "subscript"}


def parse_xml(data: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(data, parser)


def children(element: Element | None) -> Iterator[Element]:
    """Where a thing is stored twice, for new programs and for old ones, only the new form."""
    for child in [] if element is None else element:
        if name_of(child) == "AlternateContent":
            yield from children(next(iter(child), None))
        else:
            yield child


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, path: str, name: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else found.get(name)


def attributes(element: Element | None) -> dict[str, str]:
    """By their names alone, as a format may have several namespaces for one word."""
    pairs = [] if element is None else element.items()
    return {str(name).rpartition("}")[2]: str(text) for name, text in pairs}


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def is_switched_on(setting: Element | None) -> bool:
    """In Word, a setting that is there is on, unless its value says otherwise."""
    return setting is not None and is_true(setting.get(VALUE, "1"))


def whole_number(value: str | None, default: int = 0) -> int:
    try:
        return int(float((value or "").removesuffix("%")))
    except (ValueError, OverflowError):
        return default
