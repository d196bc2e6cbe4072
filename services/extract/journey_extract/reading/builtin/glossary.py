"""Decides which subjects of a document's statements are concepts, and what each is called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.abbreviations import defined_abbreviations, spelt_out
from journey_terminology.identity import identify, refined
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.phrases import EMPTY_WORDS, genus, sentence_case, words
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.vocabulary import Term, Vocabulary

# "High insulin" and "the first heart sound" pick something out. They are not what it is called.
_PICKS_OUT = english.word_set("""
    two three four five six first second third fourth last final next new old high low higher lower
    increased decreased elevated reduced excess excessive increasing decreasing resulting remaining
    additional following entire whole total overall initial current previous similar same best
    typical classic good poor proper adequate appropriate individual single
""")
_LONGEST_NAME = 6


@dataclass
class Concept:
    name: str
    term: Term | None
    kind: Kind
    aliases: dict[str, str] = field(default_factory=dict)
    """By their folded form."""

    @property
    def key(self) -> str:
        return self.term.id if self.term else fold(self.name)


class Glossary:
    """The concepts of one document."""

    def __init__(self, chunks: Sequence[Chunk], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._abbreviations = defined_abbreviations(
            text for chunk in chunks for text in (chunk.heading, chunk.text)
        )
        self._titles = {
            fold(title.lstrip("0123456789. "))
            for chunk in chunks
            for title in chunk.heading.split(" > ")
        }
        self._phrases = _phrase_counts(chunks)
        self._by_name: dict[str, Concept] = {}
        self._by_key: dict[str, Concept] = {}

    def admit(self, statement: Statement) -> None:
        """Makes the statement's subject a concept, if it deserves to be one."""
        name = self._full_name(statement.subject)
        concept = self._by_name.get(fold(name)) or self._new_concept(name, statement)
        if concept is None:
            return
        concept = self._by_key.setdefault(concept.key, concept)
        if statement.form is Form.DEFINITION and not statement.contextual:
            concept.kind = refined(concept.kind, genus(statement.body), self._vocabulary)
        shortened = (short for short, long in self._abbreviations.items() if long == name)
        for alias in (name, statement.subject, *statement.aliases, *shortened):
            self._by_name.setdefault(fold(alias), concept)
            if fold(alias) != fold(concept.name) and not self._has_genus(alias):
                concept.aliases.setdefault(fold(alias), alias)

    def concept(self, statement: Statement) -> Concept | None:
        return self._by_name.get(fold(self._full_name(statement.subject)))

    def _full_name(self, subject: str) -> str:
        if self._has_genus(subject):
            subject = subject.split(maxsplit=1)[1]
        if is_abbreviation(subject):
            return spelt_out(subject, self._abbreviations)
        longer = spelt_out(subject, self._abbreviations)
        better = self._vocabulary.find(longer) and not self._vocabulary.find(subject)
        return longer if better else subject

    def _has_genus(self, subject: str) -> bool:
        """True of "the hormone insulin"."""
        first, _, rest = subject.partition(" ")
        term = self._vocabulary.find(rest) if first in set(Kind) and rest else None
        return term is not None and term.kind == first

    def _new_concept(self, name: str, statement: Statement) -> Concept | None:
        if is_abbreviation(name) or not any(len(word) > 2 for word in words(name)):
            return None
        identity = identify(name, self._vocabulary)
        for alias in statement.aliases:
            other = identify(alias, self._vocabulary)
            if not identity.term and other.term and identity.kind in (other.kind, Kind.OTHER):
                identity = other
        term = identity.term if identity.kind is not Kind.OTHER else None
        if term or self._is_a_term(name, identity.kind, statement):
            return Concept(sentence_case(name), term, identity.kind)
        return None

    def _is_a_term(self, name: str, kind: Kind, statement: Statement) -> bool:
        """Whether a name that the vocabulary lacks is used as a technical term."""
        parts = fold(name).split()
        if statement.coined or statement.aliases:
            return not set(parts) <= EMPTY_WORDS
        if parts[0] in _PICKS_OUT or parts[0] in EMPTY_WORDS or head_word(name) in EMPTY_WORDS:
            return False
        if "’s" in name or "'s" in name or (" of " in name and name.split()[-1].islower()):
            return False
        titled = fold(name) in self._titles
        labelled = statement.quote.lower().startswith(f"{name.lower()}:")
        recurs = self._phrases[" ".join(parts)] >= 2
        technical = not all(map(english.is_everyday, words(name)))
        if statement.form is Form.DEFINITION:
            explicit = any(cue in statement.quote for cue in (" refers to ", " defined as "))
            known = kind is not Kind.OTHER or technical
            return titled or explicit or labelled or (known and (recurs or len(parts) == 1))
        if kind is Kind.OTHER:
            return technical and (titled or labelled or (recurs and len(parts) == 1))
        return titled or labelled or recurs or " | " in statement.quote


def _phrase_counts(chunks: Sequence[Chunk]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for chunk in chunks:
        for line in chunk.text.splitlines():
            folded = [piece for word in line.split() for piece in fold(word).split()]
            for length in range(1, _LONGEST_NAME):
                starts = range(len(folded) - length + 1)
                counts.update(" ".join(folded[start : start + length]) for start in starts)
    return counts
