"""The order of a program's years of study."""

import re
from collections.abc import Sequence

_NUMBERS = (
    "first one i freshman",
    "second two ii sophomore",
    "third three iii junior",
    "fourth four iv senior",
    "fifth five v",
    "sixth six vi",
    "seventh seven vii",
    "eighth eight viii",
)
_NUMBER_OF = {word: number for number, words in enumerate(_NUMBERS, 1) for word in words.split()}


def likely_place(name: str, others: Sequence[str]) -> int:
    """Where a new year goes until an admin moves it: by the number in its name, or else last."""
    own = _number_in(name)
    for place, other in enumerate(others):
        number = _number_in(other)
        if own is not None and number is not None and number > own:
            return place
    return len(others)


def _number_in(name: str) -> int | None:
    for word in re.findall(r"(?<![0-9])[0-9]{1,2}(?![0-9])|[a-z]+", name.casefold()):
        if word.isdigit():
            return int(word)
        if word in _NUMBER_OF:
            return _NUMBER_OF[word]
    return None
