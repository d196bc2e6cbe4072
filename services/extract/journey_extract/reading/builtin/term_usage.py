"""Tells a technical term that no vocabulary lists from an ordinary phrase, by how it is used."""

from collections import Counter
from collections.abc import Iterable, Sequence

from journey_contracts.concepts import ConceptType
from journey_contracts.documents import Chunk
from journey_terminology.identity import refined
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word
from journey_terminology.prose import english
from journey_terminology.prose.phrases import (
    EMPTY_WORDS,
    genus,
    is_hedged,
    is_technical,
    points_elsewhere,
    words,
)
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary_store import Vocabulary
from journey_text import definition_cues

# "High insulin" and "the first heart sound" pick something out. They are not what it is called.
_PICKS_OUT = english.word_set("""
    two three four five six first second third fourth last final next new old high low higher lower
    increased decreased elevated reduced excess excessive increasing decreasing resulting remaining
    additional following entire whole total overall initial current previous similar same best
    typical classic good poor proper adequate appropriate individual single early late slight severe
    human dead figure table someone anyone everyone something anything everything nothing
""")
_LONGEST_PHRASE = 5


class TermUsage:
    """How one document uses its words."""

    def __init__(
        self, chunks: Sequence[Chunk], names: Iterable[str], vocabulary: Vocabulary
    ) -> None:
        self._vocabulary = vocabulary
        self._titles = {
            fold(title.lstrip("0123456789. "))
            for chunk in chunks
            for title in chunk.heading.split(" > ")
        }
        self._phrases = _phrase_counts(chunks, set(map(fold, names)))

    def is_a_term(self, name: str, kind: Kind, statement: Statement) -> bool:
        """Whether a name that the vocabulary lacks is used as a technical term."""
        parts = fold(name).split()
        if set(parts) <= EMPTY_WORDS or not _ends_with_a_noun(name):
            return False
        first = name.split()[0]
        if english.is_comparative(first) or english.is_adverb(first):
            return False
        if first.lower() in _PICKS_OUT and len(parts) > 3:
            return False
        if statement.coined or statement.aliases:
            return True
        if _is_a_description(name):
            return False
        set_apart = fold(name) in self._titles or statement.quote.startswith(f"{name}:")
        technical = is_technical(name)
        uses = self._phrases[" ".join(parts)]
        if " of " in name and name.split()[-1].islower():
            return uses > 1 and _is_a_full_definition(statement)
        if _is_a_full_definition(statement):
            return True
        if len(parts) == 1 and not technical and (english.is_plural(name) or not set_apart):
            return _is_explicit(statement)
        if statement.form is Form.DEFINITION:
            known = kind is not Kind.OTHER or technical
            return set_apart or _is_explicit(statement) or (known and (uses > 1 or technical))
        if kind is Kind.OTHER:
            return technical and (set_apart or (uses > 1 and len(parts) == 1))
        if set_apart or technical or uses >= 3 or CELL_BREAK in statement.quote:
            return True
        # "Left ventricle" is not listed, but "left ventricle hypertrophy" is.
        is_anatomy = kind.concept_type is ConceptType.ANATOMY
        return is_anatomy and self._vocabulary.begins_a_name(fold(name))


def _is_explicit(statement: Statement) -> bool:
    defining = statement.form is Form.DEFINITION
    return defining and bool(definition_cues.EXPLICIT_DEFINITION.search(statement.quote))


def _is_a_full_definition(statement: Statement) -> bool:
    """It says what sort of thing the subject is, and goes on to say which: "the volume of ..."."""
    if statement.form is not Form.DEFINITION or statement.contextual:
        return False
    kind = refined(statement.subject, Kind.OTHER, genus(statement.body))
    general = not points_elsewhere(statement.body) and not is_hedged(statement.body[:20])
    return kind is not Kind.OTHER and general and len(words(statement.body)) >= 7


def _ends_with_a_noun(name: str) -> bool:
    last = name.split()[-1]
    latin = " " in name and not english.is_everyday(last)
    return latin or not (english.is_adjective(last) or english.is_participle(last))


def _is_a_description(name: str) -> bool:
    """True of "the second layer", "damaged cells" and "the body’s defences"."""
    first = name.lower().split()[0]
    last = name.split()[-1]
    if first in _PICKS_OUT | EMPTY_WORDS or head_word(name) in EMPTY_WORDS:
        return True
    if english.is_participle(first) and first != last:
        return True
    return "’s " in name and name.islower()


def _phrase_counts(chunks: Sequence[Chunk], wanted: set[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for chunk in chunks:
        for line in chunk.text.splitlines():
            folded = [piece for word in line.split() for piece in fold(word).split()]
            for length in range(1, _LONGEST_PHRASE + 1):
                starts = range(len(folded) - length + 1)
                phrases = (" ".join(folded[start : start + length]) for start in starts)
                counts.update(phrase for phrase in phrases if phrase in wanted)
    return counts
