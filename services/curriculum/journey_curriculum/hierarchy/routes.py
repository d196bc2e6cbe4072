from collections.abc import Mapping
from uuid import UUID

from journey_contracts.formatting import edit_in_words
from journey_curriculum.hierarchy.schemas import NewUnit, Unit, UnitDetails, UnitKind, UnitPlace
from journey_curriculum.hierarchy.store import UNIT_LEVELS, UNITS, delete_unit_if_empty, save_units
from journey_curriculum.hierarchy.year_order import unit_order
from journey_curriculum.plans.access import audit
from journey_curriculum.plans.records import changed
from journey_curriculum.store import lock_curriculum
from journey_files.text.characters import fold_heading
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    ADMIN,
    MEMBER,
    ConditionalContext,
    Context,
    IdempotentContext,
    Routes,
)

routes = Routes("hierarchy")


@routes.post("/v1/units", ADMIN, status=201)
async def add_unit(body: NewUnit, ctx: IdempotentContext) -> UnitDetails:
    """A school, program, track, year of study, phase or block."""

    async def create(work: Work) -> UnitDetails:
        await lock_curriculum(work)
        return await _save_unit(work, Unit(id=ctx.new_id(), stated_by=work.actor, **dict(body)))

    return await ctx.idempotent(body, create)


@routes.get("/v1/units", MEMBER, during_exam=True)
async def list_units(ctx: Context) -> list[UnitDetails]:
    """The whole hierarchy above courses, each unit after its parent, and years in their order."""
    async with ctx.work() as work:
        units = [UnitDetails(**dict(unit)) for unit in (await UNITS.load(work)).values()]
    return sorted(units, key=lambda unit: (list(UnitKind).index(unit.kind), unit_order(unit)))


@routes.put("/v1/units/{unit}", ADMIN)
async def change_unit(unit: UUID, body: UnitPlace, ctx: ConditionalContext) -> UnitDetails:
    async with ctx.work() as work:
        await lock_curriculum(work)
        existing = found(await UNITS.get(work, unit), "unit")
        ctx.require_unchanged(UnitDetails(**dict(existing)).etag)
        return await _save_unit(work, changed(existing, stated_by=work.actor, **dict(body)))


@routes.delete("/v1/units/{unit}", ADMIN, status=204)
async def remove_unit(unit: UUID, ctx: Context) -> None:
    async with ctx.work() as work:
        await lock_curriculum(work)
        existing = found(await UNITS.get(work, unit), "unit")
        if not await delete_unit_if_empty(work, unit):
            raise Problem(409, "not-empty", f"Move what is in {existing.name} first.")
        await save_units(work, ())
        audit(work, f"{existing.kind}.removed", unit, name=existing.name)


async def _save_unit(work: Work, unit: Unit) -> UnitDetails:
    units = await UNITS.load(work)
    if above := UNIT_LEVELS[unit.kind].above:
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
    existing = units.get(unit.id)
    detail = edit_in_words(_facts(existing, units), _facts(saved, units)) if existing else "new"
    audit(work, f"{unit.kind}.stated", unit.id, None, detail, name=unit.name)
    return UnitDetails(**dict(saved))


def _facts(unit: Unit, units: Mapping[UUID, Unit]) -> dict[str, object]:
    parent = units[unit.parent].name if unit.parent else None
    return {"name": unit.name, "moved": parent, "place in the order": unit.position}
