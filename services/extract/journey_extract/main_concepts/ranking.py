"""Orders a document's concepts by what the whole of it is about, and picks the main ones.

It reads only names and the text, so it serves the built-in reader and a language model alike.
The weights are round numbers that were set by looking at lectures. They rank, and mean no more.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple

from journey_contracts.documents import Chunk, DocumentKind
from journey_extract.main_concepts.usage import Key, Usage, usage_of
from journey_extract.reading.builtin.confidence import is_commonplace
from journey_extract.reading.junk import JunkFilter
from journey_extract.reading.proposal import EXPLAINED, SET_APART, Proposal
from journey_extract.syllabi.reader import read_syllabus
from journey_school.vectors import Matrix
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word
from journey_terminology.prose import english
from journey_terminology.prose.phrases import EMPTY_WORDS, words
from journey_terminology.vocabulary_store import Vocabulary

_MOST_IN_A_LECTURE = 25
# A book is not taught in an hour, so its share grows with its length.
_WORDS_FOR_EACH_IN_A_BOOK = 250
_BOOKS = (DocumentKind.TEXTBOOK, DocumentKind.CLINICAL_GUIDE)
# Only those with a chance are compared by meaning: this many for each place.
_RIVALS = 3
_MOST_AIMS = 200
_WEIGHT_OF_MEANING = 0.5
_RECURS = 3
_A_SECTION = 0.03
# Many terms are named after "cell" and after "insulin", but only the first is too broad to teach.
_SPECIFIC_KINDS = (Kind.DISEASE, Kind.DRUG, Kind.HORMONE)


class ConceptPlace(NamedTuple):
    rank: int
    is_main: bool


class Ranking(Generic[Key]):
    """Takes each concept's proposals with the best first. Embed `texts`, and then ask `places`."""

    def __init__(
        self,
        concepts: Mapping[Key, Sequence[Proposal]],
        chunks: Sequence[Chunk],
        kind: DocumentKind,
        vocabulary: Vocabulary,
    ) -> None:
        self._names = {key: proposals[0].name for key, proposals in concepts.items()}
        objectives = [objective.text for objective in read_syllabus(chunks, kind).objectives]
        titles = (title for chunk in chunks for title in chunk.heading.split(" > ") if title)
        self._aims = list(dict.fromkeys(objectives or titles))[:_MOST_AIMS]
        usage = usage_of(concepts, chunks, objectives)
        # How many names have each word: "cell" and "hormone" are parts of many.
        sharing = Counter(word for name in self._names.values() for word in fold(name).split())
        self._scores = {
            key: _score(proposals[0], usage[key], sharing) for key, proposals in concepts.items()
        }
        junk = JunkFilter(chunks, vocabulary)
        self._taught = {
            key
            for key, (best, *_) in concepts.items()
            if _is_taught(best, usage[key], kind, vocabulary) and not junk.is_junk(best)
        }
        self._most = _most_main_concepts(chunks, kind)
        is_contested = len(self._taught) > self._most and self._aims
        rivals = min(len(self._taught), _RIVALS * self._most) if is_contested else 0
        self._rivals = self._ordered(self._scores)[:rivals]

    @property
    def texts(self) -> list[str]:
        """Empty if there is room for all that the document teaches."""
        names = [self._names[key] for key in self._rivals]
        return [*names, *self._aims] if names else []

    def places(self, vectors: Matrix | None) -> dict[Key, ConceptPlace]:
        """By rank. With no vectors, meaning plays no part."""
        scores = dict(self._scores)
        if vectors is not None:
            for key, closeness in self._closeness(vectors).items():
                scores[key] += _WEIGHT_OF_MEANING * closeness
        return {
            key: ConceptPlace(rank, is_main=rank <= self._most and key in self._taught)
            for rank, key in enumerate(self._ordered(scores), start=1)
        }

    def _closeness(self, vectors: Matrix) -> dict[Key, float]:
        """To the nearest objective, in standard deviations, as each model has its own scale."""
        names = vectors[: len(self._rivals)]
        nearest = (names @ vectors[len(self._rivals) :].T).max(axis=1)
        deviations = (nearest - nearest.mean()) / (nearest.std() or 1)
        return dict(zip(self._rivals, deviations.tolist(), strict=True))

    def _ordered(self, scores: Mapping[Key, float]) -> list[Key]:
        return sorted(
            scores, key=lambda key: (key not in self._taught, -scores[key], self._names[key])
        )


def _most_main_concepts(chunks: Sequence[Chunk], kind: DocumentKind) -> int:
    if kind not in _BOOKS:
        return _MOST_IN_A_LECTURE
    length = sum(len(chunk.text.split()) for chunk in chunks)
    return max(_MOST_IN_A_LECTURE, length // _WORDS_FOR_EACH_IN_A_BOOK)


def _is_taught(best: Proposal, usage: Usage, kind: DocumentKind, vocabulary: Vocabulary) -> bool:
    """Without this, a short note would be filled up with whatever it names."""
    if best.confidence >= EXPLAINED:
        return True
    if kind is DocumentKind.SYLLABUS or _is_vague(best):
        return False
    term = vocabulary.term(best.term) if best.term else None
    if term and term.kind not in _SPECIFIC_KINDS and is_commonplace(best.name, term):
        return usage.titled >= _A_SECTION
    is_set_apart = best.confidence >= SET_APART and not _is_a_plain_word(best.name)
    return is_set_apart or usage.uses >= _RECURS or bool(usage.titled or usage.objectives)


def _is_vague(best: Proposal) -> bool:
    """True of "Regulation", "Hypothalamic", "Main organs" and "Cortisol levels"."""
    if best.term:
        return False
    is_empty = not EMPTY_WORDS.isdisjoint((*fold(best.name).split()[:1], head_word(best.name)))
    return is_empty or _is_a_plain_word(best.name) or english.is_adjective(best.name.split()[-1])


def _is_a_plain_word(name: str) -> bool:
    return len(words(name)) == 1 and english.is_everyday(name)


def _score(best: Proposal, usage: Usage, sharing: Counter[str]) -> float:
    breadth = 0.5 + math.log(sharing[fold(best.name)] or 1) if _is_a_plain_word(best.name) else 0
    return (
        0.75 * math.log1p(usage.uses)
        + 1.25 * math.log1p(50 * usage.titled)
        + math.log1p(usage.objectives)
        + 0.5 * usage.is_emphasised
        + 0.75 * (best.confidence >= EXPLAINED)
        + 0.25 * bool(best.term)
        - breadth
    )
