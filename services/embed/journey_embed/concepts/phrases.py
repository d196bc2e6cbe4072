"""Which concepts a query names."""

from collections.abc import Collection
from typing import NamedTuple

from journey_contracts.base import storable
from journey_contracts.concepts import ConceptChanged
from journey_embed.words import words_of
from journey_terminology.names import fold

_MOST_PIECES = 12
# Nobody types a longer name, and an index could not hold every one.
_LONGEST_KEY = 255


class Phrase(NamedTuple):
    key: str
    start: int
    end: int
    share: float
    """How much of the query it is, in words that are more than grammar."""


def key_of(name: str) -> str:
    # In lower case first, as people type "aids" and "cns".
    return fold(name.lower())


def name_keys(concept: ConceptChanged) -> list[str]:
    if concept.gone and concept.merged_into is None:
        return []
    keys = {key_of(storable(name)) for name in (concept.name, *concept.aliases)}
    return [key for key in keys if 0 < len(key) <= _LONGEST_KEY]


def phrases_of(query: str) -> list[Phrase]:
    """Each run of words that could be a name. The whole query is one, even if it is "AS"."""
    pieces = key_of(query).split()
    counts = [bool(words_of(piece)) for piece in pieces]
    total = sum(counts)
    whole_query = Phrase(key_of(query), 0, len(pieces), 1)
    parts = [
        Phrase(" ".join(pieces[start:end]), start, end, sum(counts[start:end]) / total)
        for start in range(len(pieces))
        for end in range(start + 1, min(start + _MOST_PIECES, len(pieces)) + 1)
        if any(counts[start:end])
    ]
    return [whole_query, *parts]


def longest(phrases: list[Phrase], known: Collection[str]) -> list[Phrase]:
    """Of known names that overlap, the longer: "heart attack" does not ask for the heart."""
    chosen = []
    taken: set[int] = set()
    for phrase in sorted(phrases, key=lambda phrase: phrase.start - phrase.end):
        places = range(phrase.start, phrase.end)
        if phrase.key in known and taken.isdisjoint(places):
            chosen.append(phrase)
            taken.update(places)
    return chosen
