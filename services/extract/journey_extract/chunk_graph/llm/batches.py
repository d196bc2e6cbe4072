"""Cuts a book into batches at places that its text chooses.

An edit then changes the batches next to it, and the replies to all others are still in the cache.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

from journey_extract.chunk_graph.textbook.book import BookPassage

FEWEST_PASSAGES = 14
MOST_PASSAGES = 56


def batches(passages: Sequence[BookPassage]) -> list[Sequence[BookPassage]]:
    """A batch starts at each passage whose hash is the lowest in its neighbourhood."""
    hashes = [hashlib.sha256(passage.chunk.text.encode()).digest() for passage in passages]
    reach = FEWEST_PASSAGES
    starts = [
        at
        for at in range(reach, len(hashes) - reach + 1)
        if min(hashes[at - reach : at]) > hashes[at] == min(hashes[at : at + reach])
    ]
    runs = pairwise((0, *starts, len(hashes)))
    spans = [span for start, end in runs for span in _within_limit(hashes, start, end)]
    return [passages[start:end] for start, end in spans if start < end]


def _within_limit(hashes: Sequence[bytes], start: int, end: int) -> Iterator[tuple[int, int]]:
    if end - start <= MOST_PASSAGES:
        yield start, end
        return
    margin = (end - start) // 4
    cut = min(range(start + margin, end - margin), key=hashes.__getitem__)
    yield from _within_limit(hashes, start, cut)
    yield from _within_limit(hashes, cut, end)
