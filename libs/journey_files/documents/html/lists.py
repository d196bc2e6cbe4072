"""The labels that a browser draws before a list's items."""

import re

from journey_files.documents.html.markup import Element, number_in, tag_of
from journey_files.documents.html.style_sheets import Declarations
from journey_files.documents.html_writer import BULLET, LIST_TYPES
from journey_files.text.list_numbers import list_number

_BULLETS = {"disc", "circle", "square", "disclosure-open", "disclosure-closed"}
_NO_SCHEME = re.compile(r"url\([^)]*\)|\b(?:inside|outside|inherit|initial|unset|revert)\b", re.I)
_CONTENT = re.compile(r'"(?P<text>[^"]*)"|counter\([^,)]*(?:, *(?P<scheme>[\w-]+))? *\)')


class ListCounter:
    """One list, whose items are counted as they are met."""

    def __init__(self, element: Element, css: Declarations, items: int) -> None:
        is_ordered = tag_of(element) == "ol"
        is_reversed = is_ordered and element.get("reversed") is not None
        start = number_in(element, "start")
        self._scheme = _scheme(element, css) or ("decimal" if is_ordered else "disc")
        self._step = -1 if is_reversed else 1
        self._number = start if start is not None else items if is_reversed else 1

    def label(self, item: Element, css: Declarations, before: Declarations) -> str:
        """`before` is the CSS of the item's `::before`, with which Google Docs numbers a list."""
        value = number_in(item, "value")
        number = self._number if value is None else value
        self._number = number + self._step
        scheme = _scheme(item, css) or self._scheme
        if scheme == "none":
            return _drawn(before.get("content", ""), number)
        if scheme.startswith('"'):
            return _drawn(scheme, number)
        return BULLET if scheme in _BULLETS else list_number(number, scheme) + "."


def as_label(text: str) -> str:
    """Bullets of every shape are one. Word's second is an "o" in Courier."""
    text = " ".join(text.split())
    is_bullet = text == "o" or (len(text) == 1 and not text.isalnum() and text not in "↑↓+−")
    return BULLET if is_bullet else text


def _scheme(element: Element, css: Declarations) -> str | None:
    declared = css.get("list-style", "")
    if declared.startswith('"'):
        return declared
    # Of "none", one may be about the picture, as in "lower-alpha none".
    words = _NO_SCHEME.sub("", declared).lower().split()
    if words:
        return next((word for word in words if word != "none"), "none")
    kind = element.get("type", "").strip()
    return LIST_TYPES.get(kind) or (kind.lower() if kind.lower() in {*_BULLETS, "none"} else None)


def _drawn(content: str, number: int) -> str:
    parts = (
        list_number(number, part["scheme"] or "") if part["text"] is None else part["text"]
        for part in _CONTENT.finditer(content)
    )
    return as_label("".join(parts))
