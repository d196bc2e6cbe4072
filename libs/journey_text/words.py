"""Words in any script."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache

import regex

# These scripts put no spaces between words, so a word may begin or end at any character.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"

_TYPOGRAPHY = str.maketrans("‐‑‒–−’ʼ", "-----''", "\N{SOFT HYPHEN}\N{WORD JOINER}")
_WORD = regex.compile(rf"(?V1){UNSPACED}{{1,2}}|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+")
_SPACED_LETTER = rf"[\w--{UNSPACED}]"


@lru_cache(maxsize=100_000)
def folded(text: str) -> str:
    """Without the differences of case, encoding and typography. Accents and endings stay."""
    lower = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    # The Turkish İ folds to an i with a second dot.
    return lower.replace("i\N{COMBINING DOT ABOVE}", "i").translate(_TYPOGRAPHY)


def words(text: str) -> list[str]:
    """Folded. In a script without spaces, two characters stand in for a word."""
    return [folded(word) for word in _WORD.findall(text)]


def any_phrase(by_language: Mapping[str, str]) -> str:
    """A pattern for `regex.V1` that matches any of these patterns, as whole words."""
    return rf"(?<!{_SPACED_LETTER})(?:{'|'.join(by_language.values())})(?!{_SPACED_LETTER})"
