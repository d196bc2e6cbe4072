"""What a Word paragraph or run inherits from its styles."""

import re
from collections.abc import Iterable

from journey_files.documents.office.markup import (
    VALUE,
    Element,
    W,
    attribute,
    attributes,
    is_true,
    name_of,
)

Properties = dict[str, dict[str, str]]
"""A run's properties by their names, such as "b" or "color", each with its attributes."""

_DEEPEST_INHERITANCE = 20
_LEVELS = 9
# A character style that sets one of these turns off what the paragraph's style has turned on.
_TOGGLES = ("b", "bCs", "i", "iCs", "caps", "strike", "vanish")


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._by_id = {style.get(W + "styleId"): style for style in styles}
        usual = (style for style in styles if is_true(style.get(W + "default")))
        ids = (style.get(W + "styleId") for style in usual if style.get(W + "type") == "paragraph")
        self._normal = next(ids, None)
        defaults = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._defaults = overlaid({}, [defaults])
        self._chains: dict[str | None, list[Element]] = {None: []}
        self._inherited: dict[tuple[str | None, str | None], Properties] = {}
        self._found: dict[tuple[str | None, str], Element | None] = {}

    def id_of(self, paragraph: Element) -> str | None:
        return attribute(paragraph, f"{W}pPr/{W}pStyle", VALUE) or self._normal

    def name(self, style_id: str | None) -> str:
        return attribute(self._by_id.get(style_id), W + "name", VALUE) or style_id or ""

    def find(self, style_id: str | None, path: str) -> Element | None:
        """In the style, or in the nearest one that it is based on."""
        if (style_id, path) not in self._found:
            settings = (style.find(path) for style in self.chain(style_id))
            nearest = next((setting for setting in settings if setting is not None), None)
            self._found[style_id, path] = nearest
        return self._found[style_id, path]

    def of_paragraph(self, paragraph: Element, style_id: str | None, path: str) -> Element | None:
        own = paragraph.find(f"{W}pPr/{path}")
        return self.find(style_id, f"{W}pPr/{path}") if own is None else own

    def of_run(self, own: Element | None, paragraph_style: str | None) -> Properties:
        """`own` is the run's `rPr`, or that of a paragraph's mark."""
        character_style = attribute(own, W + "rStyle", VALUE)
        styles = paragraph_style, character_style
        if styles not in self._inherited:
            self._inherited[styles] = self._inherit(paragraph_style, character_style)
        return overlaid(self._inherited[styles], [own])

    def heading_level(self, paragraph: Element, style_id: str | None) -> int | None:
        """0 is the document's title."""
        if found := re.fullmatch(r"heading ?(\d)|title", self.name(style_id).lower()):
            return int(found[1] or 0)
        outline = self.of_paragraph(paragraph, style_id, W + "outlineLvl")
        level = _LEVELS if outline is None else int(outline.get(VALUE, "9"))
        return level + 1 if level < _LEVELS else None

    def chain(self, style_id: str | None) -> list[Element]:
        """The style, and then those that it is based on."""
        if style_id not in self._chains:
            chain: list[Element] = []
            style = self._by_id.get(style_id)
            while style is not None and len(chain) < _DEEPEST_INHERITANCE:
                chain.append(style)
                style = self._by_id.get(attribute(style, W + "basedOn", VALUE) or "")
            self._chains[style_id] = chain
        return self._chains[style_id]

    def _inherit(self, paragraph_style: str | None, character_style: str | None) -> Properties:
        outer, inner = (
            [style.find(W + "rPr") for style in reversed(self.chain(style_id))]
            for style_id in (paragraph_style, character_style)
        )
        of_paragraph = overlaid(self._defaults, outer)
        of_character = overlaid({}, inner)
        properties = overlaid(of_paragraph, inner)
        for name in _TOGGLES:
            if name in properties:
                is_set = is_on(of_paragraph, name) != is_on(of_character, name)
                properties[name] = {"val": str(int(is_set))}
        return properties


def overlaid(base: Properties, groups: Iterable[Element | None]) -> Properties:
    properties = dict(base)
    for group in groups:
        for setting in [] if group is None else group:
            name = name_of(setting)
            values = attributes(setting)
            if name == "rFonts":
                # Each script's font is inherited alone, and a theme's font is never a symbol font.
                values |= {key.removesuffix("Theme"): "" for key in values if key.endswith("Theme")}
                values = properties.get(name, {}) | values
            properties[name] = values
    return properties


def value(properties: Properties, name: str) -> str | None:
    return properties[name].get("val") if name in properties else None


def is_on(properties: Properties, name: str) -> bool:
    return name in properties and is_true(properties[name].get("val", "1"))
