"""The features that add to a document once it is read, and that follow changes to concepts."""

from collections.abc import AsyncIterator

from journey_contracts.base import Event
from journey_extract.chunk_graph import hooks as chunk_graph
from journey_extract.concept_structure import jobs as structure
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_extract.duplicates import hooks as duplicates
from journey_extract.syllabi import hooks as syllabi
from journey_runtime import Work
from journey_runtime.read_models import published_state

FEATURES = (duplicates.feature, syllabi.feature, structure.feature, chunk_graph.feature)


async def follow(work: Work[Deps], change: ConceptChange) -> None:
    for feature in FEATURES:
        if feature.follow is not None:
            await feature.follow(work, change)


async def republish(work: Work) -> AsyncIterator[Event]:
    for source in (published_state, *(feature.republish for feature in FEATURES)):
        if source is not None:
            async for event in source(work):
                yield event
