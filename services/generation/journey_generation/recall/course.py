"""What the verified passages say about each thing that could be an option."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from journey_contracts.concepts import ConceptType, TaughtConcept, VerifiedPassage, VerifiedTeaching
from journey_terminology.identity import broader_term, identify, proper_name, refined
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word
from journey_terminology.prose import english
from journey_terminology.prose.abbreviations import defined_abbreviations
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.passages import statements, teaching_lines
from journey_terminology.prose.phrases import genus, sentence_case
from journey_terminology.prose.sentences import sentences
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary import Term, Vocabulary

COUNTABLE = {Kind.CELL, Kind.DRUG_CLASS, Kind.RECEPTOR, Kind.ROUTE}
_NEARBY_PASSAGES = 40
_KIND_OF_TYPE = {
    ConceptType.DRUG: Kind.DRUG,
    ConceptType.PHARMACOLOGIC_CLASS: Kind.DRUG_CLASS,
    ConceptType.DISEASE: Kind.DISEASE,
    ConceptType.ANATOMY: Kind.STRUCTURE,
    ConceptType.PATHWAY: Kind.PATHWAY,
    ConceptType.GENE: Kind.GENE,
}


@dataclass(frozen=True)
class Said:
    """A statement, and the passage that makes it."""

    statement: Statement
    passage: VerifiedPassage


@dataclass(eq=False)
class Answer:
    """A possible option."""

    name: str
    names: tuple[str, ...]
    """Its name and all of its aliases."""
    kind: Kind
    term: Term | None
    ancestors: frozenset[str]
    passages: tuple[VerifiedPassage, ...] = ()
    """Where it is taught. One that only the vocabulary knows has none."""
    said: list[Said] = field(default_factory=list)

    @cached_property
    def folded(self) -> frozenset[str]:
        return frozenset(map(fold, self.names))

    @cached_property
    def head(self) -> str:
        return head_word(self.name)

    @cached_property
    def plural(self) -> bool:
        return english.is_plural(self.name)

    def can_be_written(self, plural: bool) -> bool:
        """Whether its name has that number, or takes it by the regular rules."""
        regular = self.kind in COUNTABLE and not self.name.endswith(("a", "i", "us", "um", "is"))
        return regular or self.plural == plural

    @cached_property
    def is_defined(self) -> bool:
        stated = (said.statement for said in self.said)
        return any(each.form is not Form.PREDICATE and not each.contextual for each in stated)

    def named_in(self, folded_text: str) -> bool:
        return any(f" {name} " in f" {folded_text} " for name in self.folded)


class Question(NamedTuple):
    """Each option is its text and its reason."""

    shell: str
    lead_in: str
    key: tuple[str, str]
    distractors: list[tuple[str, str]]
    passage: VerifiedPassage
    quote: str


class Course:
    """The verified teaching that one item is written from."""

    def __init__(
        self, teaching: VerifiedTeaching, vocabulary: Vocabulary, alternatives: Iterable[str] = ()
    ) -> None:
        self.vocabulary = vocabulary
        # Drugs that Hetionet gives for the same disease, with other targets.
        self.alternatives = [name.casefold() for name in alternatives]
        concepts = (teaching.concept, *teaching.related)
        self.passages = list({p.chunk: p for each in concepts for p in each.passages}.values())
        self._said: dict[str, list[Said]] = {}
        for passage in self.passages:
            for statement in statements(passage.text, passage.heading, vocabulary):
                for name in self._subject_names(statement):
                    self._said.setdefault(name, []).append(Said(statement, passage))
        self.key = self._taught(teaching.concept)
        self._abbreviations: dict[UUID, dict[str, str]] = {}
        self._related = teaching.related

    @cached_property
    def others(self) -> list[Answer]:
        return [self._taught(concept) for concept in self._related if concept.passages]

    @cached_property
    def sentences(self) -> list[tuple[str, str]]:
        """Every sentence and table row, as written and folded."""
        lines = (
            line
            for passage in self.passages
            for line in teaching_lines(passage.text, passage.heading)
        )
        written = dict.fromkeys(
            sentence
            for line in lines
            for sentence in ([line] if CELL_BREAK in line else sentences(line))
        )
        return [(sentence, fold(sentence)) for sentence in written]

    @cached_property
    def named_nearby(self) -> dict[Term, str]:
        """The terms that the passages nearest the key mention, each as it is written there."""
        lines = (
            line
            for passage in self.passages[:_NEARBY_PASSAGES]
            for line in teaching_lines(passage.text, passage.heading)
        )
        named: dict[Term, str] = {}
        for name, term in (each for line in lines for each in mentions(line, self.vocabulary)):
            named.setdefault(term, name)
        return named

    def abbreviations(self, passage: VerifiedPassage) -> dict[str, str]:
        """Those that the passage's own document defines."""
        if passage.document not in self._abbreviations:
            texts = (each.text for each in self.passages if each.document == passage.document)
            self._abbreviations[passage.document] = defined_abbreviations(texts)
        return self._abbreviations[passage.document]

    def untaught(self, name: str, term: Term) -> Answer:
        names = (name, term.name)
        ancestors = self.vocabulary.ancestors(term.id)
        said = self._said_of(names, term)
        return Answer(sentence_case(name), names, term.kind, term, ancestors, said=said)

    def _taught(self, concept: TaughtConcept) -> Answer:
        identity = identify(concept.name, self.vocabulary)
        term = (self.vocabulary.term(concept.term) if concept.term else None) or identity.term
        names = (concept.name, *concept.aliases)
        said = self._said_of(names, term)
        kind = term.kind if term else identity.kind
        for statement in (each.statement for each in said):
            if statement.form is Form.DEFINITION and not statement.contextual:
                kind = refined(concept.name, kind, genus(statement.body))
        if kind in (Kind.OTHER, Kind.SUBSTANCE):
            kind = _KIND_OF_TYPE.get(concept.type, kind)
        ancestors: frozenset[str] = frozenset()
        if term:
            ancestors, names = self.vocabulary.ancestors(term.id), (*names, term.name)
        elif broader := broader_term(concept.name, self.vocabulary):
            ancestors = self.vocabulary.ancestors(broader.id) | {broader.id}
        name = sentence_case(concept.name)
        return Answer(name, names, kind, term, ancestors, concept.passages, said)

    def _subject_names(self, statement: Statement) -> set[str]:
        name = proper_name(statement.subject, self.vocabulary)
        term = identify(name, self.vocabulary).term
        return {fold(name), *([term.id] if term else [])}

    def _said_of(self, names: Iterable[str], term: Term | None) -> list[Said]:
        keys = (*map(fold, names), *([term.id] if term else []))
        return list(dict.fromkeys(said for key in keys for said in self._said.get(key, [])))
