from journey_contracts.concepts import ConceptChanged
from journey_contracts.items import ItemChanged
from journey_generation.item_design import store
from journey_generation.item_design.proficiency import project
from journey_items.misconceptions import MISCONCEPTIONS
from journey_runtime import Work


async def on_concepts_changed(changes: list[ConceptChanged], work: Work) -> None:
    await store.lock_design(work)
    await store.save_concepts(work, changes)
    await project(work, {change.concept for change in changes})


async def on_items_changed(changes: list[ItemChanged], work: Work) -> None:
    await store.lock_design(work)
    touched = set()
    for change in changes:
        aimed_at = {option.misconception for option in change.content.options}
        if categories := [category for category in MISCONCEPTIONS if category in aimed_at]:
            touched |= {change.concept, await store.save_misconceptions(work, change, categories)}
    if concepts := {concept for concept in touched if concept}:
        await project(work, concepts)
