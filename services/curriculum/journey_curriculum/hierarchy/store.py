from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from journey_contracts.graph import Edge, Node, Patch, Ref
from journey_curriculum.hierarchy.schemas import Unit, UnitKind
from journey_curriculum.hierarchy.year_order import years_in_order
from journey_curriculum.plans.patches import node
from journey_curriculum.store import RecordTable
from journey_runtime import Work


class UnitLevel(NamedTuple):
    label: str
    edge: str
    """The edge that leads to it in the graph."""
    above: UnitKind | None


UNIT_LEVELS = {
    UnitKind.SCHOOL: UnitLevel("School", "HAS_SCHOOL", None),
    UnitKind.PROGRAM: UnitLevel("Program", "HAS_PROGRAM", UnitKind.SCHOOL),
    UnitKind.TRACK: UnitLevel("ProgramTrack", "HAS_TRACK", UnitKind.PROGRAM),
    UnitKind.YEAR: UnitLevel("AcademicYear", "HAS_YEAR", UnitKind.PROGRAM),
    UnitKind.PHASE: UnitLevel("CurricularPhase", "HAS_PHASE", UnitKind.YEAR),
    UnitKind.BLOCK: UnitLevel("Block", "HAS_BLOCK", UnitKind.PHASE),
}
UNITS = RecordTable("units", Unit)


async def save_units(work: Work, units: Collection[Unit]) -> None:
    """With them go the years of study that have to move."""
    stored = await UNITS.load(work)
    years = [year for year in years_in_order(stored, units) if year != stored.get(year.id)]
    units = [*(unit for unit in units if unit.kind is not UnitKind.YEAR), *years]
    await UNITS.save(work, units)
    institution = Ref("Institution", str(work.institution))
    patches = [Patch(aggregate="institution", nodes=(Node(ref=institution),))] if units else []
    for unit in units:
        label, edge_type, above = UNIT_LEVELS[unit.kind]
        ref = Ref(label, str(unit.id))
        start = Ref(UNIT_LEVELS[above].label, str(unit.parent)) if above else institution
        edge = Edge(start=start, type=edge_type, end=ref, properties={"stated_by": unit.stated_by})
        stated = node(ref, name=unit.name, position=unit.position)
        patches.append(Patch(aggregate=f"unit/{unit.id}", nodes=(stated,), edges=(edge,)))
    await work.project_changed(patches)


async def delete_unit_if_empty(work: Work, unit: UUID) -> bool:
    query = """
        DELETE FROM units WHERE id = $1
        AND NOT EXISTS (SELECT FROM units WHERE parent = $1)
        AND NOT EXISTS (SELECT FROM courses WHERE $1 IN (block, track)) RETURNING true
    """
    if is_deleted := bool(await work.db.fetchval(query, unit)):
        work.project(Patch(aggregate=f"unit/{unit}"))
    return is_deleted
