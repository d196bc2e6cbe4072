"""The words of a title or a statement that say what it is about."""

import re
from collections import Counter
from functools import lru_cache

from journey_terminology.names import fold
from journey_terminology.prose.english import FUNCTION_WORDS

WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")

_stem = lru_cache(maxsize=100_000)(fold)


def content_words(text: str) -> list[str]:
    words = WORD.findall(text.casefold())
    return [word for word in words if word not in FUNCTION_WORDS and not word.isdigit()]


def stems(text: str, most: int | None = None) -> list[str]:
    """Each once, the most frequent first."""
    counted = Counter(_stem(word) for word in content_words(text) if len(word) < 60)
    return [stem for stem, _ in counted.most_common(most) if stem]


def keeps_meaning(old_title: str, new_title: str) -> bool:
    """Editions renumber, so a code alone doesn't say that an entry is the same one."""
    old = set(stems(old_title))
    new = set(stems(new_title))
    return not (old and new) or 3 * len(old & new) >= 2 * min(len(old), len(new))
