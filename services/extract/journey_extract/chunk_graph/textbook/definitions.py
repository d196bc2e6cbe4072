"""Which of the concepts that a passage names it also defines."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from journey_extract.chunk_graph.textbook.dictionary import DictionaryEntry
from journey_text import definition_cues
from journey_text.mentions import Matcher, Mention
from journey_text.sentences import sentence_spans
from journey_text.words import words

# How much each sign counts, from 0 to 1. They are set by judgement, not fitted.
_QUOTED = 0.7
_WORDED = 0.5
_EMPHASISED = 0.5
_HEADED = 0.4
_OPENING_WORDS = 8
_LOOK_BACK = 30


class DefinitionScorer:
    def __init__(self, entries: Mapping[str, DictionaryEntry], matcher: Matcher) -> None:
        self._entries = entries
        self._matcher = matcher

    def found_in(
        self, prose: str, mentions: Iterable[Mention[str]], title: str, emphasis: Iterable[str]
    ) -> dict[str, float]:
        signs: dict[str, dict[str, float]] = defaultdict(dict)
        starts = _subject_starts(prose)
        named = set()
        for concept, start, end in mentions:
            named.add(concept)
            is_subject = start in starts and definition_cues.MEANS.match(prose, end)
            before = prose[max(0, start - _LOOK_BACK) : start]
            if is_subject or definition_cues.ENDS_IN_CALLED.search(before):
                signs[concept]["worded"] = _WORDED
        wording = " ".join(words(prose))
        for concept in sorted(named):
            opening = words(self._entries[concept].definition)[:_OPENING_WORDS]
            if len(opening) > 3 and " ".join(opening) in wording:
                signs[concept]["quoted"] = _QUOTED
        for phrase in emphasis:
            for concept in self._spanning(phrase):
                signs[concept]["emphasised"] = _EMPHASISED
        for concept in self._spanning(title):
            signs[concept]["headed"] = _HEADED
        return {concept: any_of(signs[concept].values()) for concept in signs if concept in named}

    def _spanning(self, phrase: str) -> list[str]:
        """The concepts whose name makes up most of the phrase."""
        mentions = self._matcher.mentions(phrase)
        return [concept for concept, start, end in mentions if end - start > 0.6 * len(phrase)]


def _subject_starts(prose: str) -> set[int]:
    """Where each sentence begins, with and without its article."""
    starts = set()
    for start, _ in sentence_spans(prose):
        article = definition_cues.ARTICLE.match(prose, start)
        starts |= {start, article.end() if article else start}
    return starts


def any_of(chances: Iterable[float]) -> float:
    """The chance that at least one of several independent signs is right."""
    return 1 - math.prod(1 - chance for chance in chances)
