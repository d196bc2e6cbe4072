"""Which bold or italic phrases are worth keeping: short ones that stand out from their line."""

import re
from collections.abc import Sequence

from journey_files.text.characters import tidy

MOST_PHRASES_IN_A_LINE = 200
_MOST_WORDS = 8
_MOST_CHARACTERS = 80
_LONGEST_ENDING = 2
_LIST_LABEL = re.compile(r"\(?\w{1,4}[.)] ")


def as_phrase(text: str) -> str:
    """Without the punctuation around it. Empty if it is too long or too short to be a term."""
    phrase = tidy(text).strip(' .,;:!?"“”«»–—-')
    short = len(phrase) <= _MOST_CHARACTERS and len(phrase.split()) <= _MOST_WORDS
    return phrase if short and _letters(phrase) > 1 else ""


def as_written(phrase: str, line: str) -> str | None:
    """The phrase in whole words of the line. A plural's ending is often left out of the bold."""
    start = line.find(phrase)
    while start >= 0:
        end = start + len(phrase)
        last = end + _LONGEST_ENDING
        while end <= last and _goes_on_a_word(line[end : end + 1]):
            end += 1
        if end <= last and not _goes_on_a_word(line[start - 1 : start]):
            return line[start:end]
        start = line.find(phrase, end)
    return None


def standing_out(phrases: Sequence[str], line: str) -> Sequence[str]:
    """Nothing stands out in a line that is bold throughout."""
    if not phrases:
        return ()
    label = _LIST_LABEL.match(line)
    words = line[label.end() :] if label else line
    return phrases if sum(map(_letters, phrases)) < _letters(words) else ()


def _goes_on_a_word(character: str) -> bool:
    """Only in scripts with letter case, as the others may set no spaces between words."""
    return character.lower() != character.upper()


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))
