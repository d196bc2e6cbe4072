from journey_contracts.items import ItemChanged
from journey_extract.tested_concepts import store
from journey_extract.tested_concepts.jobs import EnterTestedConcepts, TestedConcept
from journey_runtime import Work


async def on_items_changed(items: list[ItemChanged], work: Work) -> None:
    named = {
        (item.course, target.concept): TestedConcept(
            course=item.course,
            id=target.concept,
            name=target.name,
            term=target.term,
            usmle=item.usmle,
        )
        for item in items
        for target in item.targets
        if target.term
    }
    known = await store.known_tests(work, {concept for _, concept in named}) if named else set()
    if new := tuple(concept for key, concept in named.items() if key not in known):
        work.queue(EnterTestedConcepts(concepts=new))
