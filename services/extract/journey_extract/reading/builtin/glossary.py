"""Decides which subjects of a document's statements are concepts, and what each is called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from journey_contracts.documents import Chunk
from journey_terminology.identity import identify, proper_name, refined
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.abbreviations import defined_abbreviations, spelt_out
from journey_terminology.prose.fragments import is_facet
from journey_terminology.prose.phrases import EMPTY_WORDS, genus, sentence_case, words
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.vocabulary import Term, Vocabulary

# "High insulin" and "the first heart sound" pick something out. They are not what it is called.
_PICKS_OUT = english.word_set("""
    two three four five six first second third fourth last final next new old high low higher lower
    increased decreased elevated reduced excess excessive increasing decreasing resulting remaining
    additional following entire whole total overall initial current previous similar same best
    typical classic good poor proper adequate appropriate individual single early late slight severe human dead figure table
""")
_LONGEST_NAME = 6
_PHARMACOLOGY_SHARE = 0.3
_RARELY_A_METABOLITE = 12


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
        self._lower_case = {w for chunk in chunks for w in words(chunk.text) if w.islower()}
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
            concept.kind = refined(concept.name, concept.kind, genus(statement.body))
        shortened = (short for short, long in self._abbreviations.items() if long == name)
        for alias in (name, statement.subject, *statement.aliases, *shortened):
            self._by_name.setdefault(fold(alias), concept)
            if fold(alias) != fold(concept.name) and alias == proper_name(alias, self._vocabulary):
                concept.aliases.setdefault(fold(alias), alias)

    def recognise_drugs(self) -> None:
        """The vocabulary lists some drugs only as chemicals. Among many drugs, they are drugs."""
        concepts = self._by_key.values()
        drugs = sum(concept.kind in (Kind.DRUG, Kind.DRUG_CLASS) for concept in concepts)
        if drugs < _PHARMACOLOGY_SHARE * len(concepts):
            return
        for concept in concepts:
            term = concept.term
            organic = term and term.is_under("D02", "D03") and term.renown <= _RARELY_A_METABOLITE
            if concept.kind is Kind.SUBSTANCE and organic:
                concept.kind = Kind.DRUG_CLASS if english.is_plural(concept.name) else Kind.DRUG

    def concept(self, statement: Statement) -> Concept | None:
        return self._by_name.get(fold(self._full_name(statement.subject)))

    def _full_name(self, subject: str) -> str:
        subject = proper_name(subject, self._vocabulary)
        if is_abbreviation(subject):
            return spelt_out(subject, self._abbreviations)
        longer = spelt_out(subject, self._abbreviations)
        better = self._vocabulary.find(longer) and not self._vocabulary.find(subject)
        return longer if better else subject

    def _new_concept(self, name: str, statement: Statement) -> Concept | None:
        if is_abbreviation(name) or is_facet(name) or not any(len(w) > 2 for w in words(name)):
            return None
        if name.split()[0].lower() in _PICKS_OUT and len(name.split()) > 3:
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
        if set(parts) <= EMPTY_WORDS or not _ends_with_a_noun(name):
            return False
        first = name.split()[0]
        if english.is_comparative(first) or english.is_adverb(first):
            return False
        if statement.coined or statement.aliases:
            return True
        if _is_a_description(name):
            return False
        set_apart = fold(name) in self._titles or statement.quote.startswith(f"{name}:")
        technical = not all(map(english.is_everyday, words(name)))
        uses = self._phrases[" ".join(parts)]
        if len(parts) == 1 and not technical and (english.is_plural(name) or not set_apart):
            return _is_explicit(statement)
        if kind is Kind.OTHER and not set_apart and self._is_a_proper_name(name):
            return False
        if " of " in name and name.split()[-1].islower():
            return kind is Kind.OTHER and uses > 1 and _defines_a_quantity(statement)
        if _defines_a_quantity(statement) and uses > 1:
            return True
        if statement.form is Form.DEFINITION:
            known = kind is not Kind.OTHER or technical
            return set_apart or _is_explicit(statement) or (known and (uses > 1 or technical))
        if kind is Kind.OTHER:
            return technical and (set_apart or (uses > 1 and len(parts) == 1))
        in_a_table = " | " in statement.quote
        return set_apart or in_a_table or uses >= (1 if technical else 3)

    def _is_a_proper_name(self, name: str) -> bool:
        """Such as the patient of a case, whose name is capitalised wherever it stands."""
        used = self._phrases[fold(words(name)[0])] > 1
        return used and name.istitle() and self._lower_case.isdisjoint(words(name.lower()))


def _is_explicit(statement: Statement) -> bool:
    defining = statement.form is Form.DEFINITION
    cues = (" refers to ", " defined as ", " is the process ")
    return defining and any(cue in statement.quote for cue in cues)


def _defines_a_quantity(statement: Statement) -> bool:
    defining = statement.form is Form.DEFINITION and not statement.contextual
    return (
        defining and refined(statement.subject, Kind.OTHER, genus(statement.body)) is Kind.MEASURE
    )


def _ends_with_a_noun(name: str) -> bool:
    last = name.split()[-1]
    latin = " " in name and not english.is_everyday(last)
    return latin or not (english.is_adjective(last) or english.is_participle(last))


def _is_a_description(name: str) -> bool:
    """True of "the second layer", "damaged cells" and "the body’s defences"."""
    first, last = name.lower().split()[0], name.split()[-1]
    if first in _PICKS_OUT | EMPTY_WORDS or head_word(name) in EMPTY_WORDS:
        return True
    if english.is_participle(first) and first != last:
        return True
    return "’s " in name and name.islower()


def _phrase_counts(chunks: Sequence[Chunk]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for chunk in chunks:
        for line in chunk.text.splitlines():
            folded = [piece for word in line.split() for piece in fold(word).split()]
            for length in range(1, _LONGEST_NAME):
                starts = range(len(folded) - length + 1)
                counts.update(" ".join(folded[start : start + length]) for start in starts)
    return counts
