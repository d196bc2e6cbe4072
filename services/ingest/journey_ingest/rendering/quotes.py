"""Finds a quote among a slide's words."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from journey_ingest.rendering.model import PlacedWord

_WORD = re.compile(r"[^\W_]+")
# Fewer words in a row may be alike by chance.
_FEWEST_WORDS = 4
_LONGEST_GAP = 3


def _plain_words(text: str) -> list[str]:
    """Ligatures, superscripts and accents are not written alike in a passage and in a PDF."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return _WORD.findall("".join(sign for sign in decomposed if not unicodedata.combining(sign)))


def quoted_words(words: Sequence[PlacedWord], quotes: Iterable[str]) -> list[int]:
    """Their indexes. Each line is sought alone, as a slide's boxes have no fixed order."""
    plain = ["".join(_plain_words(word.text)) for word in words]
    found: set[int] = set()
    for quote in quotes:
        for line in filter(None, map(_plain_words, quote.splitlines())):
            found.update(_spelled_alike(plain, line) or _mostly_alike(plain, line))
    return sorted(found)


def _spelled_alike(words: Sequence[str], line: Sequence[str]) -> range:
    """By letters, since a word may be split in one place and whole in the other."""
    starts = list(accumulate(map(len, words), initial=0))
    boundaries = set(starts)
    for match in re.finditer(re.escape("".join(line)), "".join(words)):
        if {match.start(), match.end()} <= boundaries:
            return range(bisect_right(starts, match.start()) - 1, bisect_left(starts, match.end()))
    return range(0)


def _mostly_alike(words: Sequence[str], line: Sequence[str]) -> Iterator[int]:
    """For a line that has lost a footnote's mark, or that runs on to the next page."""
    blocks = SequenceMatcher(a=words, b=line, autojunk=False).get_matching_blocks()
    runs: list[list[int]] = []
    for block in blocks:
        if not runs or block.a - runs[-1][-1] > _LONGEST_GAP + 1:
            runs.append([])
        runs[-1] += range(block.a, block.a + block.size)
    for run in runs:
        if len(run) >= _FEWEST_WORDS:
            yield from range(run[0], run[-1] + 1)
