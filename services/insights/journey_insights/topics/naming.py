"""Whether a title, an objective, a keyword or a name has a topic's words, in any order or form."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose.english import without_verb_ending


class TopicNames:
    def __init__(self, topic: str, folded_names: Iterable[str]) -> None:
        self._capitals = topic.removesuffix("s") if is_abbreviation(topic) else ""
        self._names = [_parts(name) for name in folded_names]
        self._synonyms = [name for name in self._names if name != _parts(fold(topic))]

    def are_in(self, text: str) -> bool:
        # "AIDS" is not "aids".
        names = self._names if self._capitals in text else self._synonyms
        return any(map(_words(text).issuperset, names))


def _parts(folded: str) -> frozenset[str]:
    """A single letter or digit stays with the word before it: "a vitamin" is not "vitamin A"."""
    words = list(map(without_verb_ending, folded.split()))
    pairs = (f"{before} {word}" for before, word in pairwise(words) if len(word) == 1)
    return frozenset([*words, *pairs])


@lru_cache(maxsize=30_000)
def _words(text: str) -> frozenset[str]:
    return _parts(fold(text))
