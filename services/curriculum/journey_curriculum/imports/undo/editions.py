"""Takes back an edition, and puts the one before it in force again. It goes whole, or stays."""

from journey_contracts.courses import MappedFramework
from journey_curriculum.frameworks.editions import FrameworkEdition, ImportedEdition
from journey_curriculum.frameworks.store import frameworks_in_force, publish_editions, put_edition
from journey_curriculum.ilos.rules import mapping_of, plan_under, under_edition
from journey_curriculum.imports.editions import EDITION, STRANDED, InForce, Stranding
from journey_curriculum.imports.undo.plans import ROLLED_OVER, restored
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import EntryState, IloRecord, Signature, changed
from journey_curriculum.plans.store import OFFERINGS, current_plans, load_plan, save_plan
from journey_files.imports.undo import REMOVED_SINCE, Undo
from journey_runtime import Work

_MOST_NAMED = 5


async def undo_edition(work: Work, undo: Undo) -> None:
    if not undo.of(EDITION):
        undo.keep_all(undo.changes, "It was settled before the edition was taken back.")
        return
    (stated,) = undo.of(EDITION)
    imported = ImportedEdition.model_validate(stated.after["own"])
    namesake = InForce.model_validate(stated.before).namesake
    if (await frameworks_in_force(work))[imported.framework] != imported:
        undo.keep_all(undo.changes, "Another edition has been imported since. Undo that first.")
        return
    plans = await current_plans(work, None)
    await put_edition(work, imported.id, namesake)
    earlier = (await frameworks_in_force(work))[imported.framework]
    if obstacle := await _obstacle(work, plans, imported, earlier):
        await put_edition(work, imported.id, imported)
        undo.keep_all(undo.changes, obstacle)
        return
    await publish_editions(work, MappedFramework(imported.framework))
    signature = Signature.now(work.actor)
    revised = {plan.offering.id: plan_under(plan, earlier, signature) for plan in plans}
    for change in undo.of(STRANDED):
        before, _ = change.states(Stranding)
        assert before is not None
        plan = revised.get(before.offering)
        if reason := _put_back(plan, before, signature) if plan else ROLLED_OVER:
            undo.keep(change, reason)
    for plan in plans:
        await save_plan(work, plan, revised[plan.offering.id])


async def _obstacle(
    work: Work, plans: list[Plan], imported: ImportedEdition, earlier: FrameworkEdition
) -> str | None:
    nodes = {imported.node(code) for code in imported.targets}
    current = {plan.offering.id for plan in plans}
    for offering in (await OFFERINGS.load(work)).values():
        closed_at = offering.rolled_over_at
        if offering.id not in current and closed_at and closed_at > imported.imported_at:
            plan = await load_plan(work, offering.course, offering.id)
            if plan.mapped_entries & nodes:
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


def _lost_under(ilo: IloRecord, imported: ImportedEdition, earlier: FrameworkEdition) -> list[str]:
    """The codes of its mappings that were accepted since the import, and would be stranded."""
    since = imported.imported_at
    surviving = {mapping.key for mapping in under_edition(ilo, earlier, since).accepted}
    lost = (mapping for mapping in ilo.accepted if mapping.key not in surviving)
    return [mapping.code for mapping in lost if mapping.decided and mapping.decided.at > since]


def _put_back(plan: Plan, before: Stranding, signature: Signature) -> str | None:
    ilo = plan.ilos.get(before.ilo)
    if ilo is None:
        return REMOVED_SINCE
    if ilo.text != before.ilo_text:
        return "Its ILO has been reworded since."
    existing = mapping_of(ilo, *before.mapping.key)
    if existing is None or existing.state is EntryState.REJECTED:
        return "It has been rejected since."
    others = tuple(mapping for mapping in ilo.mappings if mapping is not existing)
    plan.put(changed(ilo, mappings=(*others, restored(before.mapping, signature))))
    return None
