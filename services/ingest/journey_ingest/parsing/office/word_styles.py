"""What a Word paragraph or run inherits from its styles, and the numbers of its lists."""

import re
from collections.abc import Iterator

from journey_files.counting import list_number
from journey_ingest.parsing.office.markup import Element, W, attribute

VALUE = W + "val"
_DEEPEST_INHERITANCE = 20
_LEVELS = 9


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._by_id = {style.get(W + "styleId"): style for style in styles}
        self._chains: dict[str | None, list[Element]] = {None: []}

    def of_paragraph(self, paragraph: Element, path: str) -> Element | None:
        styles = self._chain(attribute(paragraph, f"{W}pPr/{W}pStyle", VALUE))
        return next(_found([paragraph, *styles], f"{W}pPr/{path}"), None)

    def of_run(self, run: Element, paragraph: Element) -> dict[str, Element]:
        """Each property by its tag, taken from the nearest place that sets it."""
        holders = [
            *reversed(self._chain(attribute(paragraph, f"{W}pPr/{W}pStyle", VALUE))),
            *reversed(self._chain(attribute(run, f"{W}rPr/{W}rStyle", VALUE))),
            run,
        ]
        return {str(each.tag): each for group in _found(holders, W + "rPr") for each in group}

    def heading_level(self, paragraph: Element) -> int | None:
        """0 is the document's title."""
        name = self.name(paragraph)
        if found := re.fullmatch(r"heading ?(\d)|title", name):
            return int(found[1] or 0)
        outline = self.of_paragraph(paragraph, W + "outlineLvl")
        level = _LEVELS if outline is None else int(outline.get(VALUE, "9"))
        return level + 1 if level < _LEVELS else None

    def name(self, paragraph: Element) -> str:
        style = attribute(paragraph, f"{W}pPr/{W}pStyle", VALUE)
        return (attribute(self._by_id.get(style), W + "name", VALUE) or style or "").lower()

    def _chain(self, style_id: str | None) -> list[Element]:
        if style_id not in self._chains:
            chain: list[Element] = []
            style = self._by_id.get(style_id)
            while style is not None and len(chain) < _DEEPEST_INHERITANCE:
                chain.append(style)
                style = self._by_id.get(attribute(style, W + "basedOn", VALUE) or "")
            self._chains[style_id] = chain
        return self._chains[style_id]


def _found(holders: list[Element], path: str) -> Iterator[Element]:
    return (found for holder in holders if (found := holder.find(path)) is not None)


class Numbering:
    """Counts list items as they come."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = _by(root, "num", "numId")
        self._schemes = _by(root, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def next_label(self, paragraph: Element) -> str | None:
        """Such as "2.1", empty for a bullet, and None outside a list."""
        list_id, depth = (
            self._setting(paragraph, "numId"),
            int(self._setting(paragraph, "ilvl") or 0),
        )
        entry = self._lists.get(list_id)
        if entry is None:
            return None
        scheme_id = attribute(entry, W + "abstractNumId", VALUE)
        levels = _by(self._schemes.get(scheme_id), "lvl", "ilvl")
        override = _by(entry, "lvlOverride", "ilvl").get(str(depth))
        levels |= _by(override, "lvl", "ilvl")

        def setting(level: int, name: str) -> str:
            return attribute(levels.get(str(level)), W + name, VALUE) or ""

        counts = self._counts.setdefault(scheme_id, {})
        for deeper in [level for level in counts if level > depth]:
            del counts[deeper]
        counts[depth] = counts.get(depth, int(setting(depth, "start") or 1) - 1) + 1
        restart = attribute(override, W + "startOverride", VALUE)
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart)
        self._begun.add((list_id, depth))
        if setting(depth, "numFmt") in ("bullet", "none"):
            return ""

        def number(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            count = counts.get(level, int(setting(level, "start") or 1))
            return list_number(count, setting(level, "numFmt"))

        return re.sub(r"%(\d)", number, setting(depth, "lvlText"))

    def _setting(self, paragraph: Element, name: str) -> str | None:
        found = self._styles.of_paragraph(paragraph, f"{W}numPr/{W}{name}")
        return None if found is None else found.get(VALUE)


def _by(parent: Element | None, tag: str, key: str) -> dict[str | None, Element]:
    children = [] if parent is None else parent.findall(W + tag)
    return {child.get(W + key): child for child in children}
