from journey_contracts.standard_terms import ConceptGrounded
from journey_extract.duplicates import store
from journey_extract.duplicates.jobs import CompareGroundings
from journey_runtime import Work


async def on_concepts_grounded(groundings: list[ConceptGrounded], work: Work) -> None:
    await store.save_groundings(work, groundings)
    work.queue(CompareGroundings(concepts=tuple(grounding.concept for grounding in groundings)))
