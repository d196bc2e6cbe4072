"""Compares phrases by the roots of their words, so that "inhibits" meets "inhibitor"."""

from functools import lru_cache

from journey_terminology.names import fold
from journey_terminology.prose import english
from journey_terminology.prose.phrases import EMPTY_WORDS

_ROOT_LENGTH = 5


def content_words(phrase: str) -> list[str]:
    """Folded, without the words that only hold a sentence together or that fit any subject."""
    telling = (word for word in phrase.split() if word.lower().strip(",.;:()") not in _IDLE)
    return [word for word in fold(" ".join(telling)).split() if word not in _IDLE and len(word) > 1]


def root(word: str) -> str:
    return word[:_ROOT_LENGTH].removesuffix("e")


@lru_cache(maxsize=20_000)
def roots(phrase: str) -> frozenset[str]:
    return frozenset(map(root, content_words(phrase)))


_IDLE = english.FUNCTION_WORDS | EMPTY_WORDS
