"""The abbreviations that a document defines for itself."""

import re
from collections.abc import Iterable

from journey_terminology.names import is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.subjects import abbreviates

_BRACKETED = re.compile(r" \((?P<inside>[^()\n]{2,60})\)")
_WORDS_BEFORE = re.compile(r"(?:[\w'’–-]+ )*[\w'’–-]+$")
_REACH = 90


def defined_abbreviations(texts: Iterable[str]) -> dict[str, str]:
    """Each short form with its long one. One that is defined in two ways keeps the first."""
    defined: dict[str, str] = {}
    for text in texts:
        for brackets in _BRACKETED.finditer(text):
            before = _WORDS_BEFORE.search(
                text[max(0, brackets.start() - _REACH) : brackets.start()]
            )
            if before and (pair := _definition(before[0].split(), brackets["inside"])):
                defined.setdefault(pair[0].removesuffix("s"), pair[1])
    return defined


def spelt_out(name: str, abbreviations: dict[str, str]) -> str:
    return " ".join(abbreviations.get(word.removesuffix("s"), word) for word in name.split())


def _definition(before: list[str], inside: str) -> tuple[str, str] | None:
    if not is_abbreviation(inside):
        return (before[-1], inside) if abbreviates(before[-1], inside) else None
    for count in range(1, min(len(before), len(inside) + 2) + 1):
        name = " ".join(before[-count:])
        if before[-count].lower() not in english.FUNCTION_WORDS and abbreviates(inside, name):
            return inside, name
    return None
