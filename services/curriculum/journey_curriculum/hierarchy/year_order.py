"""The order of a program's years of study."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from uuid import UUID

from journey_contracts.formatting import natural_order
from journey_curriculum.hierarchy.schemas import Unit, UnitKind
from journey_curriculum.plans.records import changed

_NUMBERS = (
    "first one i freshman",
    "second two ii sophomore",
    "third three iii junior",
    "fourth four iv senior",
    "fifth five v",
    "sixth six vi",
    "seventh seven vii",
    "eighth eight viii",
)
_NUMBER_OF = {word: number for number, words in enumerate(_NUMBERS, 1) for word in words.split()}


def likely_place(name: str, others: Sequence[str]) -> int:
    """Where a new year goes until an admin moves it: by the number in its name, or else last."""
    new_number = _number_in(name)
    for place, other in enumerate(others):
        number = _number_in(other)
        if new_number is not None and number is not None and number > new_number:
            return place
    return len(others)


def _number_in(name: str) -> int | None:
    for word in re.findall(r"(?<![0-9])[0-9]{1,2}(?![0-9])|[a-z]+", name.casefold()):
        if word.isdigit():
            return int(word)
        if word in _NUMBER_OF:
            return _NUMBER_OF[word]
    return None


def years_in_order(stored: Mapping[UUID, Unit], saved: Collection[Unit]) -> Iterator[Unit]:
    """Every year of study, numbered from 1 within its program."""
    given = {unit.id: unit for unit in saved if unit.kind is UnitKind.YEAR}
    programs: dict[UUID | None, list[Unit]] = defaultdict(list)
    for unit in sorted(stored.values(), key=unit_order):
        year = given.get(unit.id, unit)
        has_place = unit.position is not None and year.position in (None, unit.position)
        if has_place and year.parent == unit.parent:
            programs[year.parent].append(given.pop(unit.id, unit))
        elif unit.kind is UnitKind.YEAR:
            given[unit.id] = year
    for year in given.values():
        beside = programs[year.parent]
        likely = likely_place(year.name, [other.name for other in beside])
        beside.insert(year.position - 1 if year.position else likely, year)
    for years in programs.values():
        yield from (changed(year, position=place) for place, year in enumerate(years, 1))


def unit_order(unit: Unit) -> tuple[int, list[tuple[int, str]]]:
    return unit.position or 0, natural_order(unit.name)
