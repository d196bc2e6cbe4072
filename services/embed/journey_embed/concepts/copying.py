"""Keeps the highest version of each concept, and of each chunk's links."""

from collections.abc import Sequence
from typing import TypeVar
from uuid import UUID

from journey_contracts.base import storable
from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_embed.concepts.naming import key_of
from journey_runtime import Work
from journey_runtime.read_models import BatchStatus, register_batch

State = TypeVar("State", ConceptChanged, ChunkLinked)

# Nobody types a longer name, and an index could not hold every one.
_LONGEST_KEY = 255


async def on_concept_changed(changes: list[ConceptChanged], work: Work) -> None:
    concepts = await _newer(work, changes)
    await work.db.execute("DELETE FROM concept_names WHERE concept = ANY($1)", list(concepts))
    await work.db.executemany(
        """
        WITH named AS (INSERT INTO concept_names (concept, key) SELECT $1, unnest($3::text[]))
        INSERT INTO concepts (id, counts_as) VALUES ($1, $2)
        ON CONFLICT (institution, id) DO UPDATE SET counts_as = $2
        """,
        [(key, each.merged_into or key, _keys(each)) for key, each in concepts.items()],
    )


async def on_chunk_linked(changes: list[ChunkLinked], work: Work) -> None:
    chunks = await _newer(work, changes)
    await work.db.execute("DELETE FROM links WHERE chunk = ANY($1)", list(chunks))
    await work.db.execute(
        """
        INSERT INTO links (chunk, concept, confidence, verified)
        SELECT chunk, concept, max(confidence), bool_or(verified)
        FROM jsonb_populate_recordset(NULL::links, $1) GROUP BY chunk, concept
        """,
        [link.model_dump() | {"chunk": key} for key, each in chunks.items() for link in each.links],
    )


async def _newer(work: Work, states: Sequence[State]) -> dict[UUID, State]:
    newer = {}
    for state in states:
        aggregate = UUID(state.key)
        if await register_batch(work, aggregate, state.version, 1, 1) is not BatchStatus.STALE:
            newer[aggregate] = state
    return newer


def _keys(concept: ConceptChanged) -> list[str]:
    if concept.gone and concept.merged_into is None:
        return []
    keys = {key_of(storable(name)) for name in (concept.name, *concept.aliases)}
    return [key for key in keys if 0 < len(key) <= _LONGEST_KEY]
