"""The words of objectives and titles, as they are compared."""

import re
from collections import Counter
from functools import lru_cache

from journey_files.tables import folded
from journey_terminology.bloom.clauses import first_verb
from journey_terminology.names import fold
from journey_terminology.prose.english import FUNCTION_WORDS

WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")

_stem = lru_cache(maxsize=100_000)(fold)


def text_key(text: str) -> str:
    """Two statements that differ only in case, spacing or the last full stop are one."""
    return folded(text).rstrip(".;")


def content_words(text: str) -> list[str]:
    words = WORD.findall(text.casefold())
    return [word for word in words if word not in FUNCTION_WORDS and not word.isdigit()]


def stems(text: str, most: int | None = None) -> list[str]:
    """Each once, the most frequent first."""
    counted = Counter(_stem(word) for word in content_words(text) if len(word) < 60)
    return [stem for stem, _ in counted.most_common(most) if stem]


def opens_with_verb(text: str) -> bool:
    return first_verb(WORD.findall(text.casefold())[:1]) == 0


def topic_of(objective: str) -> str:
    """Without the opening verb, which says how deeply and not about what."""
    rest = objective.partition(" ")[2].strip()
    return rest if rest and opens_with_verb(objective) else objective
