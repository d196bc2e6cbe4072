"""What an objective or a question is about: its topic, and the concepts that it names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from uuid import UUID

from journey_contracts.outlines import AliasedConcept
from journey_terminology.bloom.clauses import first_verb
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose.stems import WORD

_MOST_WORDS_IN_A_NAME = 8


def opens_with_verb(text: str) -> bool:
    return first_verb(WORD.findall(text.casefold())[:1]) == 0


def topic_of(objective: str) -> str:
    """Without the opening verb, which says how deeply and not about what."""
    rest = objective.partition(" ")[2].strip()
    return rest if rest and opens_with_verb(objective) else objective


class ConceptNames:
    def __init__(self, concepts: Iterable[AliasedConcept]) -> None:
        self._folded: dict[str, list[UUID]] = defaultdict(list)
        # Folded, AS and ALL would be everyday words.
        self._abbreviations: dict[str, list[UUID]] = defaultdict(list)
        for concept in concepts:
            for name in (concept.name, *concept.aliases):
                if is_abbreviation(name):
                    self._abbreviations[name.removesuffix("s")].append(concept.id)
                else:
                    self._folded[fold(name)].append(concept.id)

    def within(self, text: str) -> Iterator[UUID]:
        """The longest name wins, so "heart failure" does not name the heart."""
        words = fold(text).split()
        covered = set()
        start = 0
        while start < len(words):
            ends = range(min(start + _MOST_WORDS_IN_A_NAME, len(words)), start, -1)
            end = next((end for end in ends if " ".join(words[start:end]) in self._folded), None)
            if end is not None:
                yield from self._folded[" ".join(words[start:end])]
                covered.update(words[start:end])
            start = end or start + 1
        for word in WORD.findall(text):
            if fold(word) not in covered:
                yield from self._abbreviations.get(word.removesuffix("s"), ())
