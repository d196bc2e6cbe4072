"""Word's automatic lists, made to show the labels that the items have."""

import re
from dataclasses import dataclass

from journey_contracts.rich_text import ListItem
from journey_files.documents.office.markup import W
from journey_files.text.list_numbers import list_number
from journey_item_bank.formats.xml_elements import Element, child

_COUNTED = re.compile(r"(?P<before>\(?)(?P<name>[1-9]\d{0,2}|[A-Za-z]{1,5})(?P<after>[.)]?)")
_SCHEMES = ("decimal", "lowerRoman", "upperRoman", "lowerLetter", "upperLetter")
_NUMBERS = {
    scheme: {list_number(number, scheme): number for number in range(1, most + 1)}
    for scheme, most in zip(_SCHEMES, (999, 39, 39, 26, 26), strict=True)
}
_INDENT = 425


@dataclass
class _OpenList:
    id: int
    scheme: str
    pattern: str
    number: int

    def shows_next(self, label: str) -> bool:
        following = list_number(self.number + 1, self.scheme)
        return re.sub(r"%\d", following, self.pattern) == label


class WordLists:
    def __init__(self, numbering: Element) -> None:
        self._numbering = numbering
        self._last_id = len(numbering)
        self._open: dict[int, _OpenList] = {}
        self._uncounted: dict[tuple[str, int], _OpenList] = {}

    def add(self, properties: Element, item: ListItem) -> None:
        self._open = {level: begun for level, begun in self._open.items() if level <= item.level}
        current = self._open.get(item.level)
        if current and current.shows_next(item.label):
            current.number += 1
        else:
            current = self._open[item.level] = self._begin(item)
        place = child(properties, "numPr")
        child(place, "ilvl", val=item.level)
        child(place, "numId", val=current.id)

    def end(self) -> None:
        self._open.clear()

    def finish(self) -> None:
        """Word wants every definition before the first list that uses one."""
        self._numbering[:] = [
            *self._numbering.findall(W + "abstractNum"),
            *self._numbering.findall(W + "num"),
        ]

    def _begin(self, item: ListItem) -> _OpenList:
        found = _COUNTED.fullmatch(item.label)
        schemes = [scheme for scheme in _SCHEMES if found and found["name"] in _NUMBERS[scheme]]
        if found and schemes:
            pattern = f"{found['before']}%{item.level + 1}{found['after']}"
            return self._define(item, schemes[0], pattern, _NUMBERS[schemes[0]][found["name"]])
        key = item.label, item.level
        if key not in self._uncounted:
            scheme = "bullet" if item.label in "•◦▪–" else "none"
            self._uncounted[key] = self._define(item, scheme, item.label, 1)
        return self._uncounted[key]

    def _define(self, item: ListItem, scheme: str, pattern: str, start: int) -> _OpenList:
        self._last_id += 1
        definition = child(self._numbering, "abstractNum", abstractNumId=self._last_id)
        level = child(definition, "lvl", ilvl=item.level)
        child(level, "start", val=start)
        child(level, "numFmt", val=scheme)
        child(level, "lvlText", val=pattern)
        child(level, "pPr/ind", left=_INDENT * (item.level + 2), hanging=_INDENT)
        instance = child(self._numbering, "num", numId=self._last_id)
        child(instance, "abstractNumId", val=self._last_id)
        return _OpenList(self._last_id, scheme, pattern, start)
