from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum
from uuid import UUID

from pydantic import Field, computed_field

from journey_contracts.base import Model, Name
from journey_contracts.formatting import edit_in_words, natural_order
from journey_contracts.graph import Edge, Node, Patch, Ref
from journey_curriculum.plans.access import audit
from journey_curriculum.plans.patches import node
from journey_curriculum.school.years import likely_place
from journey_curriculum.storage import Record, Shelf, changed, lock_curriculum
from journey_files.text.characters import fold_heading
from journey_runtime import Job, JobRun, Problem, Work, found
from journey_runtime.http import (
    ADMIN,
    MEMBER,
    ConditionalContext,
    Context,
    IdempotentContext,
    Routes,
    etag_of,
)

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
    position: int | None = Field(default=None, ge=1, le=1000)
    """Of a year of study in its program, from 1. The others make room. Without it a year stays
    where it is, and a new one goes by the number in its name, or else last."""


class NewUnit(UnitPlace):
    kind: UnitKind


class Unit(Record, NewUnit):
    stated_by: str


class UnitDetails(Unit):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.name, self.parent, self.position)


class OrderYears(Job):
    """A migration queues it, for the years of study that were stored with no order."""


UNITS = Shelf("units", Unit)


@routes.post("/v1/units", ADMIN, status=201)
async def add_unit(body: NewUnit, ctx: IdempotentContext) -> UnitDetails:
    """A school, program, track, year of study, phase or block."""

    async def create(work: Work) -> UnitDetails:
        await lock_curriculum(work)
        return await _place(work, Unit(id=ctx.new_id(), stated_by=work.actor, **dict(body)))

    return await ctx.idempotent(body, create)


@routes.get("/v1/units", MEMBER, during_exam=True)
async def list_units(ctx: Context) -> list[UnitDetails]:
    """The whole hierarchy above courses, each unit after its parent, and years in their order."""
    async with ctx.work() as work:
        units = [UnitDetails(**dict(unit)) for unit in (await UNITS.load(work)).values()]
    return sorted(units, key=lambda unit: (list(UnitKind).index(unit.kind), _stored_order(unit)))


@routes.put("/v1/units/{unit}", ADMIN)
async def change_unit(unit: UUID, body: UnitPlace, ctx: ConditionalContext) -> UnitDetails:
    async with ctx.work() as work:
        await lock_curriculum(work)
        held = found(await UNITS.get(work, unit), "unit")
        ctx.require_unchanged(UnitDetails(**dict(held)).etag)
        return await _place(work, changed(held, stated_by=work.actor, **dict(body)))


@routes.delete("/v1/units/{unit}", ADMIN, status=204)
async def remove_unit(unit: UUID, ctx: Context) -> None:
    query = """
        SELECT EXISTS (SELECT FROM units WHERE parent = $1)
            OR EXISTS (SELECT FROM courses WHERE $1 IN (block, track))
    """
    async with ctx.work() as work:
        await lock_curriculum(work)
        held = found(await UNITS.get(work, unit), "unit")
        if await work.db.fetchval(query, unit):
            raise Problem(409, "not-empty", f"Move what is in {held.name} first.")
        await UNITS.delete(work, [unit])
        work.project(Patch(aggregate=f"unit/{unit}"))
        await save_units(work, ())
        audit(work, f"{held.kind}.removed", unit, name=held.name)


def require_kind(units: Mapping[UUID, Unit], unit: UUID | None, kind: UnitKind) -> None:
    if unit is None or unit not in units or units[unit].kind is not kind:
        raise Problem(422, "wrong-unit", f"Choose one of the institution's {kind}s.")


async def save_units(work: Work, units: Collection[Unit]) -> None:
    """With them go the years of study that have to move."""
    stored = await UNITS.load(work)
    years = [year for year in _years_in_order(stored, units) if year != stored.get(year.id)]
    units = [*(unit for unit in units if unit.kind is not UnitKind.YEAR), *years]
    await UNITS.save(work, units)
    institution = Ref("Institution", str(work.institution))
    patches = [Patch(aggregate="institution", nodes=(Node(ref=institution),))] if units else []
    for unit in units:
        label, edge_type, above = _LEVELS[unit.kind]
        ref = Ref(label, str(unit.id))
        start = Ref(_LEVELS[above][0], str(unit.parent)) if above else institution
        edge = Edge(start=start, type=edge_type, end=ref, properties={"stated_by": unit.stated_by})
        stated = node(ref, name=unit.name, position=unit.position)
        patches.append(Patch(aggregate=f"unit/{unit.id}", nodes=(stated,), edges=(edge,)))
    await work.project_changed(patches)


def _years_in_order(stored: Mapping[UUID, Unit], saved: Collection[Unit]) -> Iterator[Unit]:
    """Every year of study, numbered from 1 within its program."""
    given = {unit.id: unit for unit in saved if unit.kind is UnitKind.YEAR}
    programs: dict[UUID | None, list[Unit]] = defaultdict(list)
    for held in sorted(stored.values(), key=_stored_order):
        year = given.get(held.id, held)
        has_place = held.position is not None and year.position in (None, held.position)
        if has_place and year.parent == held.parent:
            programs[year.parent].append(given.pop(held.id, held))
        elif held.kind is UnitKind.YEAR:
            given[held.id] = year
    for year in given.values():
        beside = programs[year.parent]
        likely = likely_place(year.name, [other.name for other in beside])
        beside.insert(year.position - 1 if year.position else likely, year)
    for years in programs.values():
        yield from (changed(year, position=place) for place, year in enumerate(years, 1))


def _stored_order(unit: Unit) -> tuple[int, list[tuple[int, str]]]:
    return unit.position or 0, natural_order(unit.name)


async def order_years(job: OrderYears, run: JobRun) -> None:
    async with run.finish() as work:
        await lock_curriculum(work)
        await save_units(work, ())


async def _place(work: Work, unit: Unit) -> UnitDetails:
    units = await UNITS.load(work)
    if above := _LEVELS[unit.kind][2]:
        if unit.parent not in units or units[unit.parent].kind is not above:
            raise Problem(422, "wrong-unit", f"A {unit.kind} goes under a {above}. Choose one.")
    elif unit.parent is not None:
        raise Problem(422, "wrong-unit", "A school goes directly under the institution.")
    if unit.position is not None and unit.kind is not UnitKind.YEAR:
        raise Problem(422, "wrong-unit", "Only a year of study has a place in an order.")
    for other in units.values():
        is_beside = other.id != unit.id and (other.kind, other.parent) == (unit.kind, unit.parent)
        if is_beside and fold_heading(other.name) == fold_heading(unit.name):
            raise Problem(409, "name-taken", f"There is a {unit.kind} {other.name} there already.")
    await save_units(work, [unit])
    saved = found(await UNITS.get(work, unit.id), "unit")
    held = units.get(unit.id)
    detail = edit_in_words(_facts(held, units), _facts(saved, units)) if held else "new"
    audit(work, f"{unit.kind}.stated", unit.id, None, detail, name=unit.name)
    return UnitDetails(**dict(saved))


def _facts(unit: Unit, units: Mapping[UUID, Unit]) -> dict[str, object]:
    parent = units[unit.parent].name if unit.parent else None
    return {"name": unit.name, "moved": parent, "place in the order": unit.position}
