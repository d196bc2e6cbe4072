"""Carries links, with their verdicts, and relations over to a newer reading of the same file."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.documents import Chunk
from journey_extract.carry_over import link_moves, store
from journey_extract.carry_over.link_moves import EarlierChunk
from journey_extract.concepts.link_store import links_of_chunks
from journey_extract.concepts.links import PassageLink
from journey_runtime import Work


async def carry_over(work: Work, document: UUID, version: int) -> set[UUID]:
    """Call it before older chunks are dropped. Returns the chunks whose links may have changed."""
    earlier = {chunk.id: chunk for chunk in await store.outdated_chunks(work, document, version)}
    if not earlier:
        return set()
    successors: dict[UUID, list[Chunk]] = defaultdict(list)
    for chunk in await store.successors_of(work, document, version, earlier):
        predecessors = [key for key in (chunk.id, *chunk.formerly) if key in earlier]
        for key in predecessors:
            successors[key].insert(0 if key == chunk.id else len(successors[key]), chunk)
        if link_moves.is_mostly_known(chunk, [earlier[key] for key in predecessors]):
            await store.take_reading(work, chunk.id, predecessors)
        elif chunk.id in earlier:
            await store.mark_unread(work, chunk.id)
    touched = {*successors, *(chunk.id for chunks in successors.values() for chunk in chunks)}
    links = await links_of_chunks(work, touched)
    moved = await asyncio.to_thread(_moved, links, earlier, successors)
    await store.replace_links(work, touched, moved)
    for relation in await store.relations_in(work, successors):
        location = link_moves.locate_quote(relation.quote, successors[relation.chunk])
        await store.move_relation(work, relation, location)
    return touched


def _moved(
    links: Sequence[PassageLink],
    earlier: Mapping[UUID, EarlierChunk],
    successors: Mapping[UUID, Sequence[Chunk]],
) -> list[tuple[UUID, PassageLink]]:
    """Each with the chunk that it comes from."""
    origins = {}
    for link in links:
        candidates = successors.get(link.chunk)
        for now in (
            link_moves.moved(link, earlier[link.chunk], candidates) if candidates else [link]
        ):
            origins[now] = link.chunk
    return [(origins[link], link) for link in link_moves.one_per_concept(list(origins))]
