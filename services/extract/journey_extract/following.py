"""The features, and how they all hear of a change."""

from collections.abc import AsyncIterator

from journey_contracts.base import Event
from journey_extract.chunk_graph import steps as chunk_graph
from journey_extract.features import Change
from journey_extract.identity import steps as identity
from journey_extract.structure import steps as structure
from journey_extract.syllabi import steps as syllabi
from journey_runtime import Work
from journey_runtime.read_models import published_state

FEATURES = (identity.feature, syllabi.feature, structure.feature, chunk_graph.feature)


async def follow(work: Work, change: Change) -> None:
    for feature in FEATURES:
        if feature.follow is not None:
            await feature.follow(work, change)


async def republish(work: Work) -> AsyncIterator[Event]:
    for source in (published_state, *(feature.republish for feature in FEATURES)):
        if source is not None:
            async for event in source(work):
                yield event
