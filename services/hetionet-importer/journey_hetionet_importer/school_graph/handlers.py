from datetime import timedelta

from journey_contracts.standard_terms import ConceptGrounded
from journey_hetionet_importer.school_graph import store
from journey_hetionet_importer.school_graph.jobs import ImportShare
from journey_runtime import Work

_GATHERING = timedelta(seconds=1)


async def on_concepts_grounded(groundings: list[ConceptGrounded], work: Work) -> None:
    await work.lock("concepts")
    await store.save_groundings(work, groundings)
    await work.queue_unless_waiting(ImportShare(), delay=_GATHERING)
