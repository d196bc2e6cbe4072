"""The units above the courses of a table, and the order of its years of study."""

import re
from collections.abc import Iterable, Mapping
from uuid import UUID, uuid4

from journey_curriculum.hierarchy.schemas import Unit, UnitKind
from journey_curriculum.hierarchy.store import UNITS, save_units
from journey_curriculum.plans.records import changed
from journey_files.imports.changes import Cells, Changes
from journey_files.spreadsheets.tables import Column, Row
from journey_files.text.characters import fold_heading
from journey_runtime import Work

LEVELS = {
    UnitKind.SCHOOL: Column("School", "College"),
    UnitKind.PROGRAM: Column("Program", "Programme,Degree"),
    UnitKind.YEAR: Column("Year", "Year of study,Program year,Class year"),
    UnitKind.PHASE: Column("Phase", "Curricular phase"),
    UnitKind.BLOCK: Column("Block", "Module,Unit"),
}
TRACK = Column("Track", "Program track")
YEAR_ORDER = Column("Year order", "Year position,Order of year")

_PLACE = re.compile(r"0*([1-9][0-9]{0,2})(?:[.,]0*)?")


class Hierarchy:
    def __init__(self, units: dict[UUID, Unit], actor: str) -> None:
        self._units = units
        self._actor = actor
        self._stored = dict(units)
        self._first_rows: dict[UUID, int] = {}
        self._places: dict[UUID, tuple[int, Row]] = {}

    def place(
        self, row: Row, block: UUID | None, track: UUID | None
    ) -> tuple[UUID | None, UUID | None]:
        """The course's block and track. A level that the row leaves out stays as it was."""
        if not any(row[column] for column in (*LEVELS.values(), TRACK, YEAR_ORDER)):
            return block, track
        old_path = path_to(self._units, block)
        path: dict[UnitKind, UUID] = {}
        parent = None
        for kind, column in LEVELS.items():
            name = row[column] or (old_path[kind].name if kind in old_path else None)
            parent = path[kind] = self._unit(row, kind, name, parent)
        if row[TRACK]:
            track = self._unit(row, UnitKind.TRACK, row[TRACK], path[UnitKind.PROGRAM])
        if row[YEAR_ORDER]:
            self._order(row, self._units[path[UnitKind.YEAR]])
        return parent, track

    async def save(self, work: Work, changes: Changes) -> None:
        added = [unit for key, unit in self._units.items() if key not in self._stored]
        await save_units(work, added)
        stated = [
            changed(self._units[key], position=place) for key, (place, _) in self._places.items()
        ]
        await save_years(work, stated)
        for key, unit in (await UNITS.load(work)).items():
            if unit != self._stored.get(key):
                changes.record(
                    *(f"{unit.kind}s", self._stored.get(key), unit, self._cells),
                    key=key,
                    label=unit.name,
                    row=self._first_rows.get(key, 0),
                )

    def _cells(self, unit: Unit) -> Cells:
        return {
            "In": unit.parent and self._units[unit.parent].name,
            YEAR_ORDER.heading: unit.position,
        }

    def _order(self, row: Row, year: Unit) -> None:
        written = _PLACE.fullmatch(row[YEAR_ORDER])
        if written is None:
            row.fault(YEAR_ORDER, f'"{row[YEAR_ORDER]}" is no place in an order. Give 1, 2, 3…')
            return
        place = int(written[1])
        for key, (taken, first) in self._places.items():
            other = self._units[key]
            if other.parent == year.parent and (key == year.id) != (taken == place):
                row.fault(YEAR_ORDER, f"Row {first.number} gives {other.name} the place {taken}.")
        self._places.setdefault(year.id, (place, row))
        self._first_rows.setdefault(year.id, row.number)

    def _unit(self, row: Row, kind: UnitKind, name: str | None, parent: UUID | None) -> UUID:
        beside = [
            unit for unit in self._units.values() if (unit.kind, unit.parent) == (kind, parent)
        ]
        # An institution's only school or program goes without saying.
        if name is None and len(beside) == 1 and kind in (UnitKind.SCHOOL, UnitKind.PROGRAM):
            return beside[0].id
        wanted = name or f"Unnamed {kind}"
        for unit in beside:
            if fold_heading(unit.name) == fold_heading(wanted):
                return unit.id
        if name is None:
            row.remark(LEVELS[kind], f'No {kind} is given, so "{wanted}" stands in its place.')
        unit = Unit(id=uuid4(), kind=kind, name=wanted, parent=parent, stated_by=self._actor)
        self._units[unit.id] = unit
        self._first_rows[unit.id] = row.number
        return unit.id


def path_to(units: Mapping[UUID, Unit], unit: UUID | None) -> dict[UnitKind, Unit]:
    return {units[unit].kind: units[unit], **path_to(units, units[unit].parent)} if unit else {}


async def save_years(work: Work, years: Iterable[Unit]) -> None:
    """Each makes room as it takes its place, so the first must come first."""
    for year in sorted(years, key=lambda year: year.position or 0):
        await save_units(work, [year])
