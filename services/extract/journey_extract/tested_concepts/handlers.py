from journey_contracts.items import ItemChanged, ItemStatus
from journey_extract.tested_concepts import store
from journey_extract.tested_concepts.jobs import EnterTestedConcepts, TestedConcept
from journey_runtime import Work


async def on_items_changed(items: list[ItemChanged], work: Work) -> None:
    versions = await store.keep_newest(work, items)
    uses = {
        store.ConceptUse(item.item, item.item_version, item.course, target.concept): TestedConcept(
            id=target.concept, name=target.name, term=target.term, usmle=item.usmle
        )
        for item in versions
        if item.status in (ItemStatus.DRAFT, ItemStatus.APPROVED)
        for target in item.targets
        if target.term
    }
    before = await store.replace_uses(work, versions, uses)
    # Only the job, under the register's lock, can tell whether a use is the first or the last.
    new = {concept.id: concept for use, concept in uses.items() if use not in before}
    dropped = {use.concept for use in before - uses.keys()}
    if new or dropped:
        work.queue(EnterTestedConcepts(concepts=tuple(new.values()), dropped=tuple(dropped)))
