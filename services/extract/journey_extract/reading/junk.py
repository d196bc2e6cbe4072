"""Names that are no concept, whoever proposed them: labels, citations, people, places and noise."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from journey_contracts.documents import Chunk
from journey_extract.reading.proposal import ConceptName
from journey_terminology.identity import identify
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.phrases import words
from journey_terminology.vocabulary_store import Vocabulary

_CITATION_OR_NOISE = re.compile(r"\b(?:19|20)\d\d[a-z]?\b|\bet al\b|[=|~_@©®{}\\]")
_NUMBERED = re.compile(r"(?P<noun>[^\W\d]+)\.? #?\d[\d.]*[a-z]?(?: (?:of|in) .*)?")
_PLACES_AND_ORGANISATIONS = ("Z", "N03.540")
_CHEMICALS = {Kind.HORMONE, Kind.NEUROTRANSMITTER, Kind.DRUG}
_SEEN_TOO_OFTEN_TO_BE_MISREAD = 3
_SHORTEST_TYPO = 8


class JunkFilter:
    """Judges names by the vocabulary, and by how one document writes their words."""

    def __init__(self, chunks: Sequence[Chunk], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._lower_case: set[str] = set()
        self._capitalised_in_prose: set[str] = set()
        self._typed: Counter[str] = Counter()
        self._transcribed: Counter[str] = Counter()
        for chunk in chunks:
            for line in chunk.text.splitlines():
                for before, word in pairwise(line.split()):
                    if before.isalpha() and word[0].isupper():
                        self._capitalised_in_prose.update(words(word.lower()))
            for line in (chunk.heading, *chunk.text.splitlines()):
                self._lower_case.update(word for word in words(line) if word.islower())
                if chunk.transcribed_by:
                    self._transcribed.update(fold(line).split())
                else:
                    self._typed.update(fold(line).split())

    def is_junk(self, named: ConceptName) -> bool:
        name = named.name
        if (listed := self._vocabulary.find(name)) and listed.is_under(*_PLACES_AND_ORGANISATIONS):
            return True
        if named.term:
            return english.is_everyday(name) and english.is_adjective(name)  # "Same" is not SAMe.
        return (
            bool(_CITATION_OR_NOISE.search(name))
            or self._is_a_label(name)
            or self._is_a_proper_name(name)
            or self._is_several_names(name)
            or _is_a_clause(name)
            or any(self._is_misread(word) or self._is_mistyped(word) for word in fold(name).split())
        )

    def is_always_capitalised(self, name: str) -> bool:
        """Of its first word, even in the middle of a sentence."""
        lowered = next(iter(words(name.lower())), "")
        return lowered in self._capitalised_in_prose and lowered not in self._lower_case

    def _is_a_label(self, name: str) -> bool:
        """True of "Reaction 10" and "Step 3 of glycolysis", but not of "Aquaporin 2"."""
        numbered = _NUMBERED.fullmatch(name)
        if numbered is None or self._vocabulary.candidates(name):
            return False
        return english.is_everyday(numbered["noun"])

    def _is_a_proper_name(self, name: str) -> bool:
        """An eponym is not one, as it has a common noun: Starling's law, the space of Disse."""
        *earlier, last = [word for word in words(name) if word != "s"] or [name]
        if is_abbreviation(last) or english.is_everyday(last) or not last.isalpha():
            return False
        if "of" in earlier and earlier[0].lower() in self._lower_case:
            return False
        is_unknown = identify(name, self._vocabulary).kind is Kind.OTHER
        return is_unknown and self.is_always_capitalised(last)

    def _is_several_names(self, name: str) -> bool:
        """A diagram's labels run together in its text: "Cortisol Aldosterone"."""
        terms = [self._vocabulary.find(word) for word in name.split()]
        kinds = {term.kind if term else Kind.OTHER for term in terms}
        return len(terms) > 1 and kinds <= _CHEMICALS and not self._vocabulary.candidates(name)

    def _is_misread(self, word: str) -> bool:
        """It was read from a picture, and neither the typed text nor any dictionary has it."""
        if word in self._typed or not 0 < self._transcribed[word] < _SEEN_TOO_OFTEN_TO_BE_MISREAD:
            return False
        return not (self._is_known(word) or word.isdigit())

    def _is_mistyped(self, word: str) -> bool:
        """It is used once, and one letter too many parts it from a term: "thryroid"."""
        if len(word) < _SHORTEST_TYPO or self._typed[word] != 1 or self._is_known(word):
            return False
        shorter = (word[:at] + word[at + 1 :] for at in range(2, len(word) - 2))
        return any(map(self._vocabulary.find, shorter))

    def _is_known(self, word: str) -> bool:
        is_listed = self._vocabulary.candidates(word) or self._vocabulary.begins_a_name(word)
        return bool(is_listed) or english.is_everyday(word)


def _is_a_clause(name: str) -> bool:
    """A slide's title is often a claim: "Aldosterone regulates mineral balance"."""
    for before, word in pairwise(["", *name.split()[:-1]]):
        can_describe = english.can_be_noun(word) or english.can_be_adjective(word)
        if english.verb_base(word) and (english.is_plural(before) or not can_describe):
            return True
    return False
