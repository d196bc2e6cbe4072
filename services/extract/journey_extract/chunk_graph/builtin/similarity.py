"""Which passages share a text's rarer words."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import nlargest

from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.book import BookPassage
from journey_text.words import words

Vector = dict[str, float]

# A search reads only this much of the index, so a whole book costs linear time.
_MOST_STEMS = 20
_MOST_NEIGHBOURS = 30
_MOST_RESULTS = 12
_STEM_LETTERS = 6


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str | None:
    """A word's first letters stand in for its stem, which serves for any language."""
    if word.isdigit() or cues.EMPTY_WORD.fullmatch(word) or (word.isascii() and len(word) < 2):
        return None
    ending = "s" if word.isascii() else "аеиоуыя"
    return (word.rstrip(ending) if len(word) > 3 else word)[:_STEM_LETTERS]


def stems(text: str) -> Counter[str]:
    return Counter(filter(None, map(_stem, words(text))))


class WordIndex:
    def __init__(self, passages: Sequence[BookPassage]) -> None:
        counts = [
            stems(f"{passage.title}\n{passage.prose}" if passage.prose else "")
            for passage in passages
        ]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for position, count in enumerate(counts):
            for stem in count:
                self._holders[stem].append(position)
        self._size = len(passages)
        self.vectors = [self._weighed(count) for count in counts]

    def vector(self, text: str) -> Vector:
        return self._weighed(stems(text))

    def nearest(self, vector: Vector, around: int, within: range) -> list[tuple[float, int]]:
        """Cosines and positions, best first. Of a common word's holders, the closest count."""
        rough: dict[int, float] = defaultdict(float)
        for stem in nlargest(_MOST_STEMS, vector, key=vector.__getitem__):
            for position in self._near(stem, around):
                if position in within:
                    rough[position] += vector[stem] * self.vectors[position][stem]
        best = nlargest(_MOST_RESULTS, rough, key=rough.__getitem__)
        return sorted(((cosine(vector, self.vectors[at]), at) for at in best), reverse=True)

    def _near(self, stem: str, around: int) -> Iterable[int]:
        holders = self._holders.get(stem, [])
        middle = bisect_left(holders, around)
        return holders[max(0, middle - _MOST_NEIGHBOURS) : middle + _MOST_NEIGHBOURS]

    def _weighed(self, count: Counter[str]) -> Vector:
        weights = {
            stem: (1 + math.log(times)) * math.log(1 + self._size / len(self._holders[stem]))
            for stem, times in count.items()
            if stem in self._holders
        }
        length = math.hypot(*weights.values())
        return {stem: weight / length for stem, weight in weights.items()}


def cosine(first: Vector, second: Vector) -> float:
    return sum(weight * second[stem] for stem, weight in first.items() if stem in second)


def coverage(query: Vector, passage: Vector) -> float:
    """The share of a short text's weight that lies in words which the passage has."""
    return sum(weight**2 for stem, weight in query.items() if stem in passage)
