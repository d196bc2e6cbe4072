"""Checks that what Claude quotes is really in the source."""

import re
from collections.abc import Iterator, Sequence

# "Lisinopril inhibits ACE" is about as short as a statement gets.
_FEWEST_WORDS = 3
# Below this, a quote that is only part of a sentence is more likely a name than a statement.
_FEWEST_WORDS_OF_A_PART = 8
# What may stand between sentences, bullets or table cells.
_BREAK = re.compile(r"[\n.!?:;|•)]")
_SPACE = re.compile(r"\s+")
_STRAIGHT = str.maketrans("‘’‚‛“”„‟", "''''" + '""""')


def find_quote(quote: str, text: str) -> str | None:
    """The quote in the text's own letters, or None if it isn't there or is too short to teach.

    Only spacing and the shape of quotation marks may differ. Case, signs and dashes carry
    meaning in medicine.
    """
    words = quote.translate(_STRAIGHT).split()
    length = sum(any(letter.isalnum() for letter in word) for word in words)
    if length < _FEWEST_WORDS:
        return None
    for start, end in _places(words, text.translate(_STRAIGHT)):
        before = text[:start]
        found = text[start:end]
        after = text[end:]
        # A match inside a word would find "typical" in "atypical".
        if _runs_on(before, found) or _runs_on(found, after):
            continue
        if length >= _FEWEST_WORDS_OF_A_PART or _stands_alone(before, found, after):
            return found
    return None


def _places(words: Sequence[str], text: str) -> Iterator[tuple[int, int]]:
    """A pattern for each quote would take far longer to compile than this takes to search."""
    start = -1
    while (start := text.find(words[0], start + 1)) >= 0:
        end = start + len(words[0])
        for word in words[1:]:
            space = _SPACE.match(text, end)
            if not (space and text.startswith(word, space.end())):
                break
            end = space.end() + len(word)
        else:
            yield start, end


def _runs_on(left: str, right: str) -> bool:
    return left[-1:].isalnum() and right[:1].isalnum()


def _stands_alone(before: str, found: str, after: str) -> bool:
    starts = _breaks_off(before[::-1]) or not found[0].isalnum()
    return starts and (_breaks_off(after) or found.endswith((".", "!", "?", "|")))


def _breaks_off(text: str) -> bool:
    """Whether the text ends or has a break before its first word."""
    gap = re.split(r"[^\W_]", text, maxsplit=1)[0]
    return gap == text or _BREAK.search(gap) is not None
