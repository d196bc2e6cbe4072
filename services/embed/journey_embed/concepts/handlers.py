"""Keeps the highest version of each concept, and of each chunk's links."""

from collections.abc import Sequence
from typing import TypeVar
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_embed.concepts import store
from journey_runtime import Work
from journey_runtime.read_models import BatchArrival, register_batch

State = TypeVar("State", ConceptChanged, ChunkLinked)


async def on_concept_changed(changes: list[ConceptChanged], work: Work) -> None:
    await store.save_concepts(work, await _newer(work, changes))


async def on_chunk_linked(changes: list[ChunkLinked], work: Work) -> None:
    await store.save_links(work, await _newer(work, changes))


async def _newer(work: Work, states: Sequence[State]) -> dict[UUID, State]:
    newer = {}
    for state in states:
        aggregate = UUID(state.key)
        if await register_batch(work, aggregate, state.version, 1, 1) is not BatchArrival.STALE:
            newer[aggregate] = state
    return newer
