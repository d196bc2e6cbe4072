"""Chunks' ids. All that people confirm and cite hangs on them, so they outlast what they can.

In another file a chunk keeps its id if it keeps its text. In the same file, read by a newer
parser, it keeps its id as long as it is recognisably the same passage.
"""

import hashlib
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk
from journey_ingest.parsing.model import ParsedChunk

_WORD = re.compile(r"\w+")
# Of the shorter chunk's pairs of words.
_LEAST_SHARED = 0.3
_FEWEST_MOVED = 4
_MOST_SUCCESSORS = 8
# A pair that is in more chunks tells nothing, and would make the comparison quadratic.
_COMMON = 20

# As hashes, which take far less memory.
Pairs = frozenset[int]


def ids_for_new_file(
    document: UUID, parsed: Sequence[ParsedChunk], earlier: Sequence[Chunk] = ()
) -> list[Chunk]:
    inherited = _with_equal(lambda chunk: chunk.text, parsed, earlier)
    return _with_ids(document, parsed, earlier, inherited, {})


def ids_for_same_file(
    document: UUID, parsed: Sequence[ParsedChunk], earlier: Sequence[Chunk]
) -> list[Chunk]:
    inherited = _with_equal(lambda chunk: (chunk.slide, chunk.page, chunk.text), parsed, earlier)
    unchanged = {chunk.id for chunk in inherited.values()}
    changed = {chunk: _pairs(chunk) for chunk in earlier if chunk.id not in unchanged}
    if not changed:
        return _with_ids(document, parsed, earlier, inherited, {})
    index = _Index(parsed)
    _add_most_alike(inherited, changed, index)
    _add_last_of_slides(inherited, list(changed), parsed)
    places = {chunk.id: position for position, chunk in inherited.items()}
    moved: dict[int, list[UUID]] = defaultdict(list)
    for chunk, pairs in changed.items():
        lost = pairs - index.pairs[places[chunk.id]] if chunk.id in places else pairs
        for position, shared in index.holding(lost).most_common(_MOST_SUCCESSORS):
            if shared >= min(_FEWEST_MOVED, len(lost), len(index.pairs[position])):
                moved[position] += [chunk.id, *chunk.formerly]
    return _with_ids(document, parsed, earlier, inherited, moved)


def _pairs(chunk: Chunk | ParsedChunk) -> Pairs:
    """Within lines, as their order may change, and with the slide, which can't."""
    pairs: set[str] = set()
    for line in chunk.text.casefold().splitlines():
        words = _WORD.findall(line)
        pairs.update(words if len(words) == 1 else map(" ".join, pairwise(words)))
    return frozenset(hash((chunk.slide, pair)) for pair in pairs)


class _Index:
    def __init__(self, parsed: Sequence[ParsedChunk]) -> None:
        self.pairs = [_pairs(chunk) for chunk in parsed]
        self._positions: dict[int, list[int]] = defaultdict(list)
        for position, pairs in enumerate(self.pairs):
            for pair in pairs:
                self._positions[pair].append(position)

    def holding(self, pairs: Pairs) -> Counter[int]:
        """How many of the pairs each chunk has, by its position."""
        holders = (self._positions.get(pair, ()) for pair in pairs)
        rare = (positions for positions in holders if len(positions) <= _COMMON)
        return Counter(sorted(position for positions in rare for position in positions))


def _with_equal(
    key: Callable[[Chunk | ParsedChunk], Hashable],
    parsed: Sequence[ParsedChunk],
    earlier: Sequence[Chunk],
) -> dict[int, Chunk]:
    """By position, the earlier chunk whose id a chunk takes."""
    free: dict[Hashable, deque[Chunk]] = defaultdict(deque)
    for chunk in earlier:
        free[key(chunk)].append(chunk)
    return {
        position: equals.popleft()
        for position, chunk in enumerate(parsed)
        if (equals := free.get(key(chunk)))
    }


def _add_most_alike(
    inherited: dict[int, Chunk], changed: dict[Chunk, Pairs], index: _Index
) -> None:
    matches = []
    for chunk, pairs in changed.items():
        for position, _ in index.holding(pairs).most_common(_COMMON):
            other = index.pairs[position]
            shared = len(pairs & other)
            if shared >= _LEAST_SHARED * min(len(pairs), len(other)):
                matches.append((shared / len(pairs | other), chunk, position))
    taken = set()
    for _, chunk, position in sorted(matches, key=lambda match: -match[0]):
        if position not in inherited and chunk.id not in taken:
            inherited[position] = chunk
            taken.add(chunk.id)


def _add_last_of_slides(
    inherited: dict[int, Chunk], changed: Sequence[Chunk], parsed: Sequence[ParsedChunk]
) -> None:
    """A short slide may share few words with what an older parser made of it."""
    taken = {chunk.id for chunk in inherited.values()}
    left = {chunk.slide: chunk for chunk in reversed(changed) if chunk.id not in taken}
    for position, chunk in enumerate(parsed):
        if position not in inherited and chunk.slide is not None and chunk.slide in left:
            inherited[position] = left.pop(chunk.slide)


def _with_ids(
    document: UUID,
    parsed: Sequence[ParsedChunk],
    earlier: Sequence[Chunk],
    inherited: dict[int, Chunk],
    moved: dict[int, list[UUID]],
) -> list[Chunk]:
    """A new id comes from the text and its occurrence, so a passage that comes back has its own."""
    taken = {chunk.id for chunk in earlier}
    seen: Counter[str] = Counter()

    def new_id(text: str) -> UUID:
        text_hash = hashlib.sha256(text.encode()).hexdigest()
        while True:
            seen[text_hash] += 1
            if (fresh := derived_id(document, text_hash, seen[text_hash])) not in taken:
                return fresh

    chunks = []
    for position, chunk in enumerate(parsed):
        before = inherited.get(position)
        key = before.id if before else new_id(chunk.text)
        formerly = {*(before.formerly if before else ()), *moved.get(position, ())} - {key}
        fields = chunk.model_dump()
        chunks.append(Chunk(id=key, position=position, formerly=tuple(sorted(formerly)), **fields))
    return chunks
