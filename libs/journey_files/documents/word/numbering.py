"""The labels of Word's automatic lists."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from journey_files.documents.office.markup import (
    VALUE,
    Element,
    W,
    attribute,
    is_switched_on,
    whole_number,
)
from journey_files.documents.word.styles import Styles
from journey_files.text.list_numbers import list_number

_DEEPEST = 8
_LONGEST_PATTERN = 255
# A custom format is stored as its first labels, such as "α, β, γ, ...".
_CUSTOM_SCHEMES = {"α": "lowerGreek", "Α": "upperGreek", "а": "russianLower", "А": "russianUpper"}
_CUSTOM_SCHEMES |= {"a": "lowerLetter", "A": "upperLetter", "0": "decimalZero"}


@dataclass(frozen=True)
class ListLevel:
    source: Element
    pattern: str
    scheme: str
    start: int
    is_restarted: bool
    """Whether its list begins anew, and does not go on from others of the same definition."""
    restarts_after: int
    """It begins anew after an item of a level above this one."""
    is_legal: bool
    """Whether the numbers of the levels above it are shown as digits."""


class ListLabel(NamedTuple):
    text: str
    depth: int
    level: ListLevel


class _List(NamedTuple):
    definition: str | None
    levels: dict[int, ListLevel]


class Numbering:
    """Counts list items as they come."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._entries = _by(root, "num", "numId")
        self._definitions = _by(root, "abstractNum", "abstractNumId")
        self._lists: dict[str | None, _List] = {}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def start_again(self) -> None:
        """Notes and page headers count apart from the body."""
        self._counts.clear()
        self._begun.clear()

    def next_label(self, paragraph: Element, style_id: str | None) -> ListLabel | None:
        """None outside a list."""
        list_id = self._setting(paragraph, style_id, "numId")
        if list_id not in self._entries:
            return None
        if list_id not in self._lists:
            self._lists[list_id] = self._read_list(self._entries[list_id])
        definition, levels = self._lists[list_id]
        depth = self._depth(paragraph, style_id, levels)
        if (level := levels.get(depth)) is None:
            return None
        counts = self._counts.setdefault(definition, {})
        for other, other_level in levels.items():
            if other < depth:
                counts.setdefault(other, other_level.start)
            elif other > depth < other_level.restarts_after:
                counts.pop(other, None)
        if level.is_restarted and (list_id, depth) not in self._begun:
            counts.pop(depth, None)
        self._begun.add((list_id, depth))
        counts[depth] = counts.get(depth, level.start - 1) + 1

        def number(place: re.Match[str]) -> str:
            shown_depth = int(place[1]) - 1
            shown = levels.get(shown_depth)
            if shown is None or shown.scheme in ("bullet", "none"):
                return ""
            scheme = "decimal" if level.is_legal else shown.scheme
            return list_number(counts.get(shown_depth, shown.start), scheme)

        return ListLabel(re.sub(r"%(\d)", number, level.pattern), depth, level)

    def _depth(self, paragraph: Element, style_id: str | None, levels: dict[int, ListLevel]) -> int:
        if (stated := self._setting(paragraph, style_id, "ilvl")) is not None:
            return whole_number(stated)
        for depth, level in levels.items():
            if style_id and attribute(level.source, W + "pStyle", VALUE) == style_id:
                return depth
        return 0

    def _setting(self, paragraph: Element, style_id: str | None, name: str) -> str | None:
        found = self._styles.of_paragraph(paragraph, style_id, f"{W}numPr/{W}{name}")
        return None if found is None else found.get(VALUE)

    def _read_list(self, entry: Element) -> _List:
        definition = attribute(entry, W + "abstractNumId", VALUE)
        if list_style := attribute(self._definitions.get(definition), W + "numStyleLink", VALUE):
            link = self._styles.find(list_style, f"{W}pPr/{W}numPr/{W}numId")
            linked = None if link is None else self._entries.get(link.get(VALUE))
            definition = attribute(linked, W + "abstractNumId", VALUE) or definition
        sources = _by(self._definitions.get(definition), "lvl", "ilvl")
        overrides = _by(entry, "lvlOverride", "ilvl")
        levels = {}
        for depth in range(_DEEPEST + 1):
            override = overrides.get(str(depth))
            own = None if override is None else override.find(W + "lvl")
            if (source := sources.get(str(depth)) if own is None else own) is not None:
                restart = attribute(override, W + "startOverride", VALUE)
                levels[depth] = _level(source, depth, restart)
        return _List(definition, levels)


def _level(source: Element, depth: int, restart: str | None) -> ListLevel:
    scheme = attribute(source, f".//{W}numFmt", VALUE) or "decimal"
    if scheme == "custom":
        sample = attribute(source, f".//{W}numFmt", W + "format") or ""
        scheme = _CUSTOM_SCHEMES.get(sample[:1], "decimal")
    # Word leaves out a start of 0, which only digits can show.
    lowest = 0 if scheme.startswith("decimal") else 1
    return ListLevel(
        source,
        pattern=(attribute(source, W + "lvlText", VALUE) or "")[:_LONGEST_PATTERN],
        scheme=scheme,
        start=whole_number(restart or attribute(source, W + "start", VALUE), lowest),
        is_restarted=restart is not None,
        restarts_after=whole_number(attribute(source, W + "lvlRestart", VALUE), depth),
        is_legal=is_switched_on(source.find(W + "isLgl")),
    )


def _by(parent: Element | None, tag: str, key: str) -> dict[str | None, Element]:
    children = [] if parent is None else parent.findall(W + tag)
    return {child.get(W + key): child for child in children}
