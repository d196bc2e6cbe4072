"""How far the passages that teach a concept speak for one of its possible terms."""

from collections.abc import Iterable

from journey_lod_enricher.kinds import cue_words
from journey_lod_enricher.sources.source import SourceTerm
from journey_terminology.names import fold
from journey_terminology.prose.english import FUNCTION_WORDS
from journey_terminology.vocabulary_store import Vocabulary

_LONGEST = 4000
# Enough to join "thrombosis" to "thrombus", and "atrial" to "atria".
_STEM = 5
_MOST_SYNONYMS = 30
_SAYS_NOTHING = "disease disorder syndrome system type process agent condition acute chronic"


def _stems(texts: Iterable[str]) -> set[str]:
    words = (word for text in texts for word in fold(text).split())
    return {word[:_STEM] for word in words if len(word) > 2 and word not in FUNCTION_WORDS}


def is_worded_like(text: str, term: SourceTerm) -> bool:
    words = _stems([text])
    return any(3 * len(words & _stems([name])) >= 2 * len(words) for name in term.synonyms)


class PassageContext:
    def __init__(self, text: str, name: str, vocabulary: Vocabulary) -> None:
        self.text = text[:_LONGEST]
        self._vocabulary = vocabulary
        self._words = set(fold(self.text).split()) - set(fold(name).split())
        self._stems = _stems([self.text]) - _stems([name, _SAYS_NOTHING])

    def __bool__(self) -> bool:
        return bool(self._stems)

    def support(self, term: SourceTerm) -> float:
        """Each word of its names counts in full, and one of what it is filed under by half."""
        in_names = _stems([term.name, *term.synonyms[:_MOST_SYNONYMS]]) & self._stems
        above = (self._vocabulary.term(code) for code in self._vocabulary.ancestors(term.id))
        filed = [term.definition, *term.parents, *(ancestor.name for ancestor in above if ancestor)]
        is_cued = any(fold(word) in self._words for word in cue_words(term.kind))
        return len(in_names) + (len(_stems(filed) & self._stems - in_names) + is_cued) / 2
