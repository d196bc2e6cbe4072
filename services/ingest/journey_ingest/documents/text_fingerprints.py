"""Whether two files are versions of one document, judged by the pairs of words that they share."""

import heapq
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise

from journey_ingest.parsing.model import ParsedChunk

# The lowest hashes of a text's word pairs: a fair sample, and the same one for every text.
Fingerprint = frozenset[int]
SAMPLE_SIZE = 2000

_WORD = re.compile(r"\w+")
_MOST = 0.5
# An excerpt of a document is not its next version.
_SOME = 0.2


def fingerprint_of(chunks: Iterable[ParsedChunk]) -> Fingerprint:
    lowest: set[int] = set()
    for chunk in chunks:
        lowest.update(_hashed_pairs(f"{chunk.heading}\n{chunk.text}"))
        if len(lowest) > 10 * SAMPLE_SIZE:
            lowest = set(heapq.nsmallest(SAMPLE_SIZE, lowest))
    return frozenset(heapq.nsmallest(SAMPLE_SIZE, lowest))


def _hashed_pairs(text: str) -> Iterator[int]:
    for first, second in pairwise(_WORD.findall(text.casefold())):
        yield zlib.crc32(f"{first} {second}".encode())


def share_in(part: Fingerprint, other: Fingerprint) -> float:
    """How much of the one text is also in the other, from 0 to 1."""
    # Above the highest hash of a full sample, it is not known what that text holds.
    known_up_to = max(other) if len(other) == SAMPLE_SIZE else 2**32
    comparable = {pair for pair in part if pair <= known_up_to}
    return len(comparable & other) / len(comparable) if comparable else 0


def is_revision(earlier: Fingerprint, later: Fingerprint) -> bool:
    """It keeps most of the earlier text, or is mostly a fair part of it."""
    retained = share_in(earlier, later)
    return retained >= _MOST or (retained >= _SOME and share_in(later, earlier) >= _MOST)
