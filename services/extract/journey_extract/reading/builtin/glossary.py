"""Decides which subjects of a document's statements are concepts, and what each is called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.unlisted_terms import is_a_term
from journey_terminology.identity import identify, proper_name, refined
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.abbreviations import (
    defined_abbreviations,
    implied_abbreviations,
    spelt_out,
)
from journey_terminology.prose.fragments import is_facet
from journey_terminology.prose.phrases import genus, sentence_case, words
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.vocabulary_store import Term, Vocabulary

_BINOMIAL = re.compile(r"\b([A-Z][a-z]{3,}) ([a-z]{4,})\b")
_PHARMACOLOGY_SHARE = 0.3
_RARELY_A_METABOLITE = 12


@dataclass
class DocumentConcept:
    name: str
    term: Term | None
    kind: Kind
    aliases: dict[str, str] = field(default_factory=dict)
    """By their folded form."""

    @property
    def key(self) -> str:
        return self.term.id if self.term else fold(self.name)


class DocumentGlossary:
    """The concepts of one document."""

    def __init__(
        self, chunks: Sequence[Chunk], statements: Sequence[Statement], vocabulary: Vocabulary
    ) -> None:
        self._vocabulary = vocabulary
        texts = [text for chunk in chunks for text in (chunk.heading, chunk.text)]
        defined = defined_abbreviations(texts)
        self._abbreviations = implied_abbreviations(texts, vocabulary) | defined
        self._short_forms = {fold(long): short for short, long in self._abbreviations.items()}
        self._species = {
            f"{found[1][0]}. {found[2]}": found[0]
            for chunk in chunks
            for found in _BINOMIAL.finditer(chunk.text)
            if not english.is_everyday(found[2]) and vocabulary.find(found[0])
        }
        self._by_name: dict[str, DocumentConcept] = {}
        self._only_named: dict[str, DocumentConcept] = {}
        self._by_key: dict[str, DocumentConcept] = {}
        for statement in statements:
            self._admit(statement)
        self._recognise_drugs()

    def concept(self, statement: Statement) -> DocumentConcept | None:
        return self._by_name.get(fold(self._full_name(statement.subject)))

    def named(self, name: str) -> DocumentConcept:
        """The concept that a phrase would be, which need not be any statement's subject."""
        name = self._full_name(name)
        key = fold(name)
        if key not in self._by_name and key not in self._only_named:
            identity = identify(name, self._vocabulary)
            term = identity.term if identity.kind is not Kind.OTHER else None
            new = DocumentConcept(sentence_case(name), term, identity.kind)
            concept = self._only_named[key] = self._by_key.setdefault(new.key, new)
            for alias in (name, self._short_forms.get(key, name)):
                if fold(alias) != fold(concept.name):
                    concept.aliases.setdefault(fold(alias), alias)
        return self._by_name.get(key) or self._only_named[key]

    def _admit(self, statement: Statement) -> None:
        """Makes the statement's subject a concept, if it deserves to be one."""
        name = self._full_name(statement.subject)
        concept = self._by_name.get(fold(name)) or self._new_concept(name, statement)
        if concept is None:
            return
        concept = self._by_key.setdefault(concept.key, concept)
        if statement.form is Form.DEFINITION and not statement.contextual:
            concept.kind = refined(concept.name, concept.kind, genus(statement.body))
        short_form = self._short_forms.get(fold(name), name)
        for alias in (name, statement.subject, *statement.aliases, short_form):
            listed = identify(alias, self._vocabulary).term
            if listed and concept.term and listed != concept.term and alias != name:
                continue  # In "A or B is ..." the two may be different things.
            self._by_name.setdefault(fold(alias), concept)
            if fold(alias) != fold(concept.name) and alias == proper_name(alias, self._vocabulary):
                concept.aliases.setdefault(fold(alias), alias)

    def _recognise_drugs(self) -> None:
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

    def _full_name(self, subject: str) -> str:
        subject = proper_name(self._species.get(subject, subject), self._vocabulary)
        if is_abbreviation(subject):
            return spelt_out(subject, self._abbreviations)
        longer = spelt_out(subject, self._abbreviations)
        better = self._vocabulary.find(longer) and not self._vocabulary.find(subject)
        return longer if better else subject

    def _new_concept(self, name: str, statement: Statement) -> DocumentConcept | None:
        if is_abbreviation(name) or is_facet(name) or not any(len(w) > 2 for w in words(name)):
            return None
        identity = identify(name, self._vocabulary)
        for alias in statement.aliases:
            other = identify(alias, self._vocabulary)
            if not identity.term and other.term and identity.kind in (other.kind, Kind.OTHER):
                identity = other
        term = identity.term if identity.kind is not Kind.OTHER else None
        if term or is_a_term(name, statement):
            return DocumentConcept(sentence_case(name), term, identity.kind)
        return None
