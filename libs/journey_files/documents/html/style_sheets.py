"""The CSS that applies to an element, from its own `style` and the page's `style` elements."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

from journey_files.documents.html.markup import Element, tag_of, text_in
from journey_files.documents.model import UnreadableDocument

Declarations = Mapping[str, str]
"""Values by their property. One that is important has a "!" before its property."""

_PROPERTIES = {
    *("display", "visibility", "opacity", "position", "top", "bottom", "left", "white-space"),
    *("font-family", "font-weight", "font-style", "font-size", "vertical-align", "color"),
    *("text-decoration", "background", "list-style", "content"),
    *("mso-hide", "mso-list", "mso-element", "mso-special-character", "mso-tab-count"),
}
_READ_AS = {
    "text-decoration-line": "text-decoration",
    "background-color": "background",
    "background-image": "background",
    "list-style-type": "list-style",
}
_FONT = re.compile(
    r"(?P<before>.*?)(?<!\S)(?P<size>[\d.]+[a-z%]+|0|[a-z-]*(?:small|medium|large)r?)"
    r"(?: ?/ ?\S+)? (?P<family>.+)",
    re.IGNORECASE,
)
_LONGEST_VALUE = 300
_FOR_SCREENS = re.compile(r"(?:only )?(?:screen|all)?|.*\b(?:screen|all) ?,.*|.*, ?(?:screen|all)")
# Each of these looks at all of an element's siblings or descendants.
_SLOW_SELECTOR = re.compile(r"~(?!=)|:has\(|-of-type|\bof\b")
_MOST_WORDS_OF_A_CONTROL = 5
_MOST_RULES = 20_000
_MOST_STEPS_FOR_AN_ELEMENT = 5000
_TOO_INTRICATE = "The web page's style sheet is too intricate to read. Print the page to PDF."


class StyleSheet:
    def __init__(self, root: Element) -> None:
        self._matched: dict[tuple[Element, str | None], dict[str, str]] = {}
        sheets = []
        has_scripts = False
        for element in root.iter("{*}style", "{*}script"):
            if tag_of(element) == "script":
                has_scripts = True
            elif _is_for_screens(element.get("media", "")):
                sheets.append(text_in(element))
        rules = [rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet))]
        if len(rules) > _MOST_RULES:
            raise UnreadableDocument(_TOO_INTRICATE)
        if rules:
            self._match(root, rules)
        self.folds_text = False
        """Whether it hides text that a script may show."""
        if has_scripts:
            self._unfold()

    def of(self, element: Element) -> Declarations:
        matched = self._matched.get((element, None), {})
        own = _own_style(element)
        return _settled(matched | dict(own)) if matched or own else own

    def before(self, element: Element) -> Declarations:
        """Those of its `::before`."""
        return _settled(self._matched.get((element, "before"), {}))

    def _unfold(self) -> None:
        """A deck's script shows the slides that its style sheet hides, and fades text in."""
        for (element, pseudo_element), matched in self._matched.items():
            css = _settled(matched)
            fades_in = css.get("opacity") == "0"
            is_hidden = css.get("display") == "none" or css.get("visibility") == "hidden"
            if pseudo_element or not (fades_in or is_hidden):
                continue
            if (fades_in and css.get("display") != "none") or _is_slide(element):
                for name in ("display", "visibility", "opacity"):
                    matched.pop(name, None)
                    matched.pop("!" + name, None)
            elif len(text_in(element).split()) > _MOST_WORDS_OF_A_CONTROL:
                self.folds_text = True

    def _match(self, root: Element, rules: Iterable[tuple[Any, Declarations]]) -> None:
        steps = 0

        class Counted(cssselect2.ElementWrapper):  # type: ignore[misc]
            """A selector with many descendants in it can take for ever to fail."""

            @property
            def ancestors(self) -> Any:
                nonlocal steps
                steps += 1
                if steps > _MOST_STEPS_FOR_AN_ELEMENT:
                    raise UnreadableDocument(_TOO_INTRICATE)
                return super().ancestors

        matcher = cssselect2.Matcher()
        for selector, declarations in rules:
            matcher.add_selector(selector, declarations)
        for wrapper in Counted.from_html_root(root).iter_subtree():
            steps = 0
            for _, _, pseudo_element, declarations in matcher.match(wrapper):
                key = (wrapper.etree_element, pseudo_element)
                self._matched.setdefault(key, {}).update(declarations)


def _is_slide(element: Element) -> bool:
    is_section = tag_of(element) in ("section", "article", "slide")
    return is_section or next(element.iter("{*}h1", "{*}h2", "{*}h3"), None) is not None


def _own_style(element: Element) -> Declarations:
    style = element.get("style") or ""
    # One that holds a picture is too large to keep.
    return _remembered(style) if len(style) < 2000 else _declarations(style)


def _settled(declarations: Declarations) -> Declarations:
    important = {name[1:]: value for name, value in declarations.items() if name[0] == "!"}
    return {**declarations, **important}


def _is_for_screens(media: str) -> bool:
    """A query about the window's width has no answer here, so its rules are not applied."""
    return bool(_FOR_SCREENS.fullmatch(" ".join(media[:_LONGEST_VALUE].lower().split())))


def _rules(nodes: Iterable[Any]) -> Iterator[tuple[Any, Declarations]]:
    for node in nodes:
        if node.type == "at-rule" and node.lower_at_keyword == "media" and node.content:
            if _is_for_screens(tinycss2.serialize(node.prelude)):
                yield from _rules(tinycss2.parse_rule_list(node.content))
        elif node.type == "qualified-rule" and (declarations := _declarations(node.content)):
            yield from ((selector, declarations) for selector in _selectors(node.prelude))


def _selectors(prelude: list[Any]) -> list[Any]:
    if _SLOW_SELECTOR.search(tinycss2.serialize(prelude)):
        return []
    try:
        return list(cssselect2.compile_selector_list(prelude))
    except (cssselect2.SelectorError, SyntaxError, MemoryError):  # it compiles them to Python
        return []


def _declarations(source: str | list[Any]) -> Declarations:
    found = {}
    for node in tinycss2.parse_blocks_contents(source, skip_comments=True):
        if node.type != "declaration":
            continue
        name = _READ_AS.get(node.lower_name, node.lower_name)
        if name not in _PROPERTIES and name != "font":
            continue
        value = tinycss2.serialize(node.value).strip()[:_LONGEST_VALUE]
        if node.lower_name == "background-image" and value == "none":
            continue
        values = _font(value) if name == "font" else {name: value}
        for name, value in values.items():
            is_shown = name in ("content", "list-style")
            found["!" * node.important + name] = value if is_shown else value.lower()
    return found


_remembered = lru_cache(maxsize=1024)(_declarations)


def _font(shorthand: str) -> dict[str, str]:
    if not (font := _FONT.fullmatch(" ".join(shorthand.lower().split()))):
        return {}
    weight = re.search(r"bold|\d00", font["before"])
    return {
        "font-weight": weight[0] if weight else "normal",
        "font-style": "italic" if re.search("italic|oblique", font["before"]) else "normal",
        "font-size": font["size"],
        "font-family": font["family"],
    }
