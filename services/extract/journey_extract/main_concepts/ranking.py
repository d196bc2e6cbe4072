"""Orders a document's concepts by what the whole of it is about, and picks the main ones.

It reads only names and the text, so it serves the built-in reader and a language model alike.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple

from journey_contracts.documents import Chunk, DocumentKind
from journey_extract.main_concepts.scores import WEIGHT_OF_MEANING, score, signs_of
from journey_extract.main_concepts.taught import is_taught
from journey_extract.main_concepts.usage import Key, usage_of
from journey_extract.reading.junk import JunkFilter
from journey_extract.reading.proposal import Proposal
from journey_extract.syllabi.reader import read_syllabus
from journey_school.vectors import Matrix
from journey_terminology.name_conflicts import contrast
from journey_terminology.names import fold, has_name
from journey_terminology.vocabulary_store import Vocabulary

_MOST_IN_A_LECTURE = 25
# A book is not taught in an hour, so its share grows with its length.
_WORDS_FOR_EACH_IN_A_BOOK = 250
_BOOKS = (DocumentKind.TEXTBOOK, DocumentKind.CLINICAL_GUIDE)
# Only those with a chance are compared by meaning: this many for each place.
_RIVALS = 3
_COSINE_OF_REWORDINGS = 0.92
_COSINE_OF_SHORT_FORMS = 0.7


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
        self._best = {key: proposals[0] for key, proposals in concepts.items()}
        objectives = [objective.text for objective in read_syllabus(chunks, kind).objectives]
        titles = (title for chunk in chunks for title in chunk.heading.split(" > ") if title)
        self._aims = list(dict.fromkeys((*objectives, *titles)))
        usage = usage_of(concepts, chunks, objectives)
        sharing = Counter(word for best in self._best.values() for word in fold(best.name).split())
        junk = JunkFilter(chunks, vocabulary)
        self._scores: dict[Key, float] = {}
        self._taught: set[Key] = set()
        for key, best in self._best.items():
            term = vocabulary.term(best.term) if best.term else None
            signs = signs_of(concepts[key], usage[key], term, sharing[fold(best.name)])
            self._scores[key] = score(signs)
            if is_taught(best, usage[key], term, kind) and not junk.is_junk(best):
                self._taught.add(key)
        self._most = _most_main_concepts(chunks, kind)
        is_contested = len(self._taught) > self._most and self._aims
        rivals = min(len(self._taught), _RIVALS * self._most) if is_contested else 0
        self._rivals = self._ordered(self._scores)[:rivals]

    @property
    def texts(self) -> list[str]:
        """Empty if there is room for all that the document teaches."""
        names = [self._best[key].name for key in self._rivals]
        return [*names, *self._aims] if names else []

    def places(self, vectors: Matrix | None) -> dict[Key, ConceptPlace]:
        """By rank. With no vectors, meaning plays no part."""
        ordered = self._ordered(self._scores)
        if vectors is not None:
            ordered[: len(self._rivals)] = self._by_meaning(vectors)
        return {
            key: ConceptPlace(rank, is_main=rank <= self._most and key in self._taught)
            for rank, key in enumerate(ordered, start=1)
        }

    def _by_meaning(self, vectors: Matrix) -> list[Key]:
        """The rivals. A variant of a better name gives way, so that one idea takes one place."""
        names = vectors[: len(self._rivals)]
        nearest = (names @ vectors[len(self._rivals) :].T).max(axis=1)
        # In standard deviations, as each model has its own scale.
        closeness = (nearest - nearest.mean()) / (nearest.std() or 1)
        rows = {key: row for row, key in enumerate(self._rivals)}
        scores = {
            key: self._scores[key] + WEIGHT_OF_MEANING * closeness[row] for key, row in rows.items()
        }
        ordered = self._ordered(scores)
        distinct: set[Key] = set()
        for key in ordered:
            if len(distinct) == self._most:
                break
            cosines = names @ names[rows[key]]
            [alike] = (cosines >= _COSINE_OF_SHORT_FORMS).nonzero()
            better = distinct.intersection(self._rivals[row] for row in alike)
            if not any(
                _is_a_variant(self._best[key], self._best[other], cosines[rows[other]])
                for other in better
            ):
                distinct.add(key)
        return sorted(ordered, key=lambda key: key not in distinct)

    def _ordered(self, scores: Mapping[Key, float]) -> list[Key]:
        return sorted(
            scores, key=lambda key: (key not in self._taught, -scores[key], self._best[key].name)
        )


def _is_a_variant(named: Proposal, better: Proposal, cosine: float) -> bool:
    """As "murmur" is of "heart murmur". The small and the large intestine only embed alike."""
    if (named.term and better.term) or contrast(named.name, better.name):
        return False
    is_a_short_form = not named.term and has_name(better.name.partition(" of ")[0], named.name)
    return is_a_short_form or cosine >= _COSINE_OF_REWORDINGS


def _most_main_concepts(chunks: Sequence[Chunk], kind: DocumentKind) -> int:
    if kind not in _BOOKS:
        return _MOST_IN_A_LECTURE
    length = sum(len(chunk.text.split()) for chunk in chunks)
    return max(_MOST_IN_A_LECTURE, length // _WORDS_FOR_EACH_IN_A_BOOK)
