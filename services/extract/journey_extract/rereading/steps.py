"""Carries links, with their verdicts, and relations over to a newer reading of the same file."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.documents import Chunk
from journey_extract.concepts.links import Link
from journey_extract.concepts.store import links_of_chunks
from journey_extract.rereading import store
from journey_extract.rereading.moving import (
    EarlierChunk,
    home_of,
    is_mostly_known,
    moved,
    one_for_each,
)
from journey_runtime import Work


async def carry_over(work: Work, document: UUID, version: int) -> set[UUID]:
    """Call it before older chunks are dropped. Returns the chunks whose links may have changed."""
    earlier = {chunk.id: chunk for chunk in await store.outdated_chunks(work, document, version)}
    if not earlier:
        return set()
    heirs: dict[UUID, list[Chunk]] = defaultdict(list)
    for chunk in await store.heirs_of(work, document, version, earlier):
        forebears = [key for key in (chunk.id, *chunk.formerly) if key in earlier]
        for key in forebears:
            heirs[key].insert(0 if key == chunk.id else len(heirs[key]), chunk)
        if is_mostly_known(chunk, [earlier[key] for key in forebears]):
            await store.take_reading(work, chunk.id, forebears)
        elif chunk.id in earlier:
            await store.mark_unread(work, chunk.id)
    touched = {*heirs, *(chunk.id for chunks in heirs.values() for chunk in chunks)}
    links = await links_of_chunks(work, touched)
    await store.replace_links(work, touched, await asyncio.to_thread(_moved, links, earlier, heirs))
    for relation in await store.relations_in(work, heirs):
        await store.move_relation(work, relation, home_of(relation.quote, heirs[relation.chunk]))
    return touched


def _moved(
    links: Sequence[Link],
    earlier: Mapping[UUID, EarlierChunk],
    heirs: Mapping[UUID, Sequence[Chunk]],
) -> list[tuple[UUID, Link]]:
    """Each with the chunk that it comes from."""
    origins = {}
    for link in links:
        successors = heirs.get(link.chunk)
        for now in moved(link, earlier[link.chunk], successors) if successors else [link]:
            origins[now] = link.chunk
    return [(origins[link], link) for link in one_for_each(list(origins))]
