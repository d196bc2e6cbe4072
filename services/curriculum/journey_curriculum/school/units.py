from collections.abc import Collection, Mapping
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model, Name
from journey_contracts.graph import Edge, Node, Patch, Ref
from journey_curriculum.plans.access import audit
from journey_curriculum.storage import Record, Shelf, changed, lock_curriculum
from journey_files.tables import folded
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.problems import Problem, found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN, MEMBER
from journey_runtime.work import Work

routes = Routes("hierarchy")


class UnitKind(StrEnum):
    SCHOOL = "school"
    PROGRAM = "program"
    TRACK = "track"
    YEAR = "year"
    PHASE = "phase"
    BLOCK = "block"


# Each kind's label in the graph, the edge that leads to it, and the kind above it.
_LEVELS = {
    UnitKind.SCHOOL: ("School", "HAS_SCHOOL", None),
    UnitKind.PROGRAM: ("Program", "HAS_PROGRAM", UnitKind.SCHOOL),
    UnitKind.TRACK: ("ProgramTrack", "HAS_TRACK", UnitKind.PROGRAM),
    UnitKind.YEAR: ("AcademicYear", "HAS_YEAR", UnitKind.PROGRAM),
    UnitKind.PHASE: ("CurricularPhase", "HAS_PHASE", UnitKind.YEAR),
    UnitKind.BLOCK: ("Block", "HAS_BLOCK", UnitKind.PHASE),
}


class UnitPlace(Model):
    name: Name
    parent: UUID | None = None
    """School, program, year, phase and block nest in that order. A track is in a program."""


class NewUnit(UnitPlace):
    kind: UnitKind


class Unit(Record, NewUnit):
    stated_by: str


UNITS = Shelf("units", Unit)


@routes.post("/v1/units", ADMIN, status=201)
async def add_unit(body: NewUnit, call: CreatingCall) -> Unit:
    """A school, program, track, year of study, phase or block."""

    async def create(work: Work) -> Unit:
        await lock_curriculum(work)
        return await _place(work, Unit(id=call.new_id(), stated_by=work.actor, **dict(body)))

    return await call.once(body, create)


@routes.get("/v1/units", MEMBER, during_exam=True)
async def list_units(call: Call) -> list[Unit]:
    """The whole hierarchy above courses, each unit after its parent."""
    async with call.work() as work:
        units = (await UNITS.load(work)).values()
    return sorted(units, key=lambda unit: (list(UnitKind).index(unit.kind), folded(unit.name)))


@routes.put("/v1/units/{unit}", ADMIN)
async def change_unit(unit: UUID, body: UnitPlace, call: Call) -> Unit:
    async with call.work() as work:
        await lock_curriculum(work)
        held = found(await UNITS.get(work, unit), "unit")
        return await _place(work, changed(held, stated_by=work.actor, **dict(body)))


@routes.delete("/v1/units/{unit}", ADMIN, status=204)
async def remove_unit(unit: UUID, call: Call) -> None:
    query = """
        SELECT EXISTS (SELECT FROM units WHERE parent = $1)
            OR EXISTS (SELECT FROM courses WHERE $1 IN (block, track))
    """
    async with call.work() as work:
        await lock_curriculum(work)
        held = found(await UNITS.get(work, unit), "unit")
        if await work.db.fetchval(query, unit):
            raise Problem(409, "not-empty", f"Move what is in {held.name} first.")
        await UNITS.delete(work, [unit])
        work.project(Patch(aggregate=f"unit/{unit}"))
        audit(work, f"{held.kind}.removed", unit, detail=held.name)


def require_kind(units: Mapping[UUID, Unit], unit: UUID | None, kind: UnitKind) -> None:
    if unit is None or unit not in units or units[unit].kind is not kind:
        raise Problem(422, "wrong-unit", f"Give the id of one of the institution's {kind}s.")


async def save_units(work: Work, units: Collection[Unit]) -> None:
    await UNITS.save(work, units)
    institution = Ref("Institution", str(work.institution))
    patches = [Patch(aggregate="institution", nodes=(Node(ref=institution),))] if units else []
    for unit in units:
        label, edge_type, above = _LEVELS[unit.kind]
        ref = Ref(label, str(unit.id))
        start = Ref(_LEVELS[above][0], str(unit.parent)) if above else institution
        edge = Edge(start=start, type=edge_type, end=ref, properties={"stated_by": unit.stated_by})
        node = Node(ref=ref, properties={"name": unit.name})
        patches.append(Patch(aggregate=f"unit/{unit.id}", nodes=(node,), edges=(edge,)))
    await work.project_changed(patches)


async def _place(work: Work, unit: Unit) -> Unit:
    units = await UNITS.load(work)
    if above := _LEVELS[unit.kind][2]:
        require_kind(units, unit.parent, above)
    elif unit.parent is not None:
        raise Problem(422, "wrong-unit", "A school has no parent.")
    for other in units.values():
        is_beside = other.id != unit.id and (other.kind, other.parent) == (unit.kind, unit.parent)
        if is_beside and folded(other.name) == folded(unit.name):
            raise Problem(409, "name-taken", f"There is a {unit.kind} {other.name} there already.")
    await save_units(work, [unit])
    audit(work, f"{unit.kind}.stated", unit.id, detail=unit.name)
    return unit
