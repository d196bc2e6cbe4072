"""Takes back an edition, and puts the one before it in force again. It goes whole, or stays."""

from uuid import UUID

from journey_contracts.courses import MappedFramework
from journey_contracts.graph import Patch
from journey_curriculum.evidence import publish_editions
from journey_curriculum.frameworks.editions import (
    EDITIONS,
    HeldEdition,
    OwnEdition,
    frameworks_in_force,
)
from journey_curriculum.frameworks.patches import edition_patch
from journey_curriculum.outcomes.rules import mapping_of, under_edition
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import EntryState, IloRecord, Signature
from journey_curriculum.plans.store import OFFERINGS, load_plan, save_plan
from journey_curriculum.storage import changed
from journey_curriculum.tables.editions import EDITION, STRANDED, Stranding, plan_under
from journey_curriculum.tables.undo_plans import ROLLED_OVER, restored
from journey_curriculum.tables.workspace import current_plans
from journey_files.imports.undo import REMOVED_SINCE, Undo
from journey_runtime import Work

_MOST_NAMED = 5


async def undo_edition(work: Work, undo: Undo) -> None:
    if not undo.of(EDITION):
        undo.keep_all(undo.changes, "It was settled before the edition was taken back.")
        return
    (stated,) = undo.of(EDITION)
    imported = OwnEdition.model_validate(stated.after["own"])
    namesake = stated.before["namesake"] and OwnEdition.model_validate(stated.before["namesake"])
    if (await frameworks_in_force(work))[imported.framework] != imported:
        undo.keep_all(undo.changes, "Another edition has been imported since. Undo that first.")
        return
    plans = await current_plans(work, None)
    await _shelve(work, imported.id, namesake)
    earlier = (await frameworks_in_force(work))[imported.framework]
    if obstacle := await _obstacle(work, plans, imported, earlier):
        await _shelve(work, imported.id, imported)
        undo.keep_all(undo.changes, obstacle)
        return
    await publish_editions(work, MappedFramework(imported.framework))
    signed = Signature.now(work.actor)
    revised = {plan.offering.id: plan_under(plan, earlier, signed) for plan in plans}
    for change in undo.of(STRANDED):
        before, _ = change.states(Stranding)
        assert before is not None
        plan = revised.get(before.offering)
        if reason := _put_back(plan, before, signed) if plan else ROLLED_OVER:
            undo.keep(change, reason)
    for held in plans:
        await save_plan(work, held, revised[held.offering.id])


async def _shelve(work: Work, key: UUID, edition: OwnEdition | None) -> None:
    if edition is None:
        await EDITIONS.delete(work, [key])
        work.project(Patch(aggregate=f"framework/{key}"))
    else:
        await EDITIONS.save(work, [edition])
        work.project(edition_patch(edition))


async def _obstacle(
    work: Work, plans: list[Plan], imported: OwnEdition, earlier: HeldEdition
) -> str | None:
    nodes = {imported.node(code) for code in imported.targets}
    current = {plan.offering.id for plan in plans}
    for offering in (await OFFERINGS.load(work)).values():
        closed_at = offering.rolled_over_at
        if offering.id not in current and closed_at and closed_at > imported.imported_at:
            plan = await load_plan(work, offering.course, offering.id)
            used = {mapping.node for ilo in plan.ilos.values() for mapping in ilo.accepted}
            used |= {tag.node or "" for slo in plan.slos.values() for tag in slo.ume if tag.holds}
            if used & nodes:
                return f"An earlier term of {plan.course.code} is mapped to this edition."
    lost = [
        f"{plan.course.code} {ilo.code} to {code}"
        for plan in plans
        for ilo in plan.ordered_ilos
        for code in _lost_under(ilo, imported, earlier)
    ]
    if lost:
        return (
            "ILOs have been mapped since to entries that the earlier edition lacks: "
            f"{', '.join(lost[:_MOST_NAMED])}. Take those mappings back first."
        )
    return None


def _lost_under(ilo: IloRecord, imported: OwnEdition, earlier: HeldEdition) -> list[str]:
    """The codes of its mappings that were accepted since the import, and would be stranded."""
    kept = {mapping.key for mapping in under_edition(ilo, earlier, imported.imported_at).accepted}
    return [
        mapping.code
        for mapping in ilo.accepted
        if mapping.key not in kept and mapping.decided and mapping.decided.at > imported.imported_at
    ]


def _put_back(plan: Plan, before: Stranding, signed: Signature) -> str | None:
    ilo = plan.ilos.get(before.ilo)
    if ilo is None:
        return REMOVED_SINCE
    if ilo.text != before.ilo_text:
        return "Its ILO has been reworded since."
    held = mapping_of(ilo, *before.mapping.key)
    if held is None or held.state is EntryState.REJECTED:
        return "It has been rejected since."
    others = tuple(mapping for mapping in ilo.mappings if mapping is not held)
    plan.put(changed(ilo, mappings=(*others, restored(before.mapping, signed))))
    return None
