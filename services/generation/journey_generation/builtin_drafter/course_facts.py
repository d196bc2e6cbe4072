"""What the verified passages say about each thing that could be an option."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from journey_contracts.concepts import ConceptType, TaughtConcept, VerifiedPassage, VerifiedTeaching
from journey_terminology.identity import broader_term, identify, proper_name, refined
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.abbreviations import defined_abbreviations
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.passages import statements, teaching_lines
from journey_terminology.prose.phrases import genus, is_technical, sentence_case, words
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary_store import Term, Vocabulary
from journey_text.sentences import sentences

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
# Each of MeSH's classes by use cuts across many of its classes by action.
CLASSES_BY_USE = "D27.505.954"
_CLASSES_BY_ACTION = ("D27.505.519", "D27.505.696")
_ANY_DRUG = {"drug", "agent", "medication", "antibiotic", "antibacterial", "antimicrobial"}
_MOST_BELOW = 8


@dataclass(frozen=True)
class CitedStatement:
    """A statement, and the passage that makes it."""

    statement: Statement
    passage: VerifiedPassage


@dataclass(eq=False)
class Candidate:
    """A possible option."""

    name: str
    names: tuple[str, ...]
    """Its name and all of its aliases."""
    kind: Kind
    term: Term | None
    ancestors: frozenset[str]
    passages: tuple[VerifiedPassage, ...] = ()
    """Where it is taught. One that only the vocabulary knows has none."""
    statements: list[CitedStatement] = field(default_factory=list)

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
        direct = (cited.statement for cited in self.statements if not cited.statement.contextual)
        return any(statement.form is not Form.PREDICATE for statement in direct)

    @property
    def is_coined(self) -> bool:
        return any(cited.statement.coined for cited in self.statements)

    @property
    def titles(self) -> list[str]:
        """Of the headings that it is taught under, at every level."""
        return [title for passage in self.passages for title in passage.heading.split(" > ")]

    def is_taught_in(self, passage: VerifiedPassage) -> bool:
        return any(own.chunk == passage.chunk for own in self.passages)

    def named_in(self, folded_text: str) -> bool:
        return any(f" {name} " in f" {folded_text} " for name in self.folded)


class RecallQuestion(NamedTuple):
    """Each option is its text and its reason."""

    shell: str
    lead_in: str
    key: tuple[str, str]
    distractors: list[tuple[str, str]]
    passage: VerifiedPassage
    quote: str


class CourseFacts:
    """The verified teaching that one item is written from."""

    def __init__(
        self, teaching: VerifiedTeaching, vocabulary: Vocabulary, alternatives: Iterable[str] = ()
    ) -> None:
        self.vocabulary = vocabulary
        # Drugs that Hetionet gives for the same disease, with other targets.
        self.alternatives = [name.casefold() for name in alternatives]
        concepts = (teaching.concept, *teaching.related)
        by_chunk = {passage.chunk: passage for concept in concepts for passage in concept.passages}
        self.passages = list(by_chunk.values())
        self._statements: dict[str, list[CitedStatement]] = {}
        for passage in self.passages:
            for statement in statements(passage.text, passage.heading, vocabulary):
                for name in self._subject_names(statement):
                    self._statements.setdefault(name, []).append(CitedStatement(statement, passage))
        self.key = self._taught(teaching.concept)
        self._abbreviations: dict[UUID, dict[str, str]] = {}
        self._related = teaching.related

    @cached_property
    def others(self) -> list[Candidate]:
        return [self._taught(concept) for concept in self._related if concept.passages]

    @cached_property
    def sentences(self) -> list[tuple[str, str]]:
        """Every sentence and table row, as written and folded."""
        written = dict.fromkeys(
            sentence
            for line in _lines(self.passages)
            for sentence in ([line] if CELL_BREAK in line else sentences(line))
        )
        return [(sentence, fold(sentence)) for sentence in written]

    @cached_property
    def named_nearby(self) -> dict[Term, str]:
        """The terms that the passages nearest the key mention, each as it is written there."""
        named: dict[Term, str] = {}
        for line in _lines(self.passages[:_NEARBY_PASSAGES]):
            for name, term in mentions(line, self.vocabulary):
                named.setdefault(term, name)
        return named

    def abbreviations(self, passage: VerifiedPassage) -> dict[str, str]:
        """Those that the passage's own document defines."""
        if passage.document not in self._abbreviations:
            texts = (other.text for other in self.passages if other.document == passage.document)
            self._abbreviations[passage.document] = defined_abbreviations(texts)
        return self._abbreviations[passage.document]

    def untaught(self, name: str, term: Term) -> Candidate:
        names = (name, term.name)
        ancestors = self.vocabulary.ancestors(term.id)
        about_it = self._statements_about(names, term)
        return Candidate(
            sentence_case(name), names, term.kind, term, ancestors, statements=about_it
        )

    def _taught(self, concept: TaughtConcept) -> Candidate:
        identity = identify(concept.name, self.vocabulary)
        term = (self.vocabulary.term(concept.term) if concept.term else None) or identity.term
        names = (concept.name, *concept.aliases)
        about_it = self._statements_about(names, term)
        kind = term.kind if term else identity.kind
        for statement in (cited.statement for cited in about_it):
            if statement.form is Form.DEFINITION and not statement.contextual:
                kind = refined(concept.name, kind, genus(statement.body))
        if kind in (Kind.OTHER, Kind.SUBSTANCE):
            kind = _KIND_OF_TYPE.get(concept.type, kind)
        ancestors: frozenset[str] = frozenset()
        if term:
            ancestors = self.vocabulary.ancestors(term.id)
            names = (*names, term.name)
        elif broader := broader_term(concept.name, self.vocabulary):
            ancestors = self.vocabulary.ancestors(broader.id) | {broader.id}
        name = sentence_case(concept.name)
        return Candidate(name, names, kind, term, ancestors, concept.passages, about_it)

    def _subject_names(self, statement: Statement) -> set[str]:
        name = proper_name(statement.subject, self.vocabulary)
        term = identify(name, self.vocabulary).term
        return {fold(name), *([term.id] if term else [])}

    def _statements_about(self, names: Iterable[str], term: Term | None) -> list[CitedStatement]:
        keys = (*map(fold, names), *([term.id] if term else []))
        return list(dict.fromkeys(cited for key in keys for cited in self._statements.get(key, [])))


def _lines(passages: Iterable[VerifiedPassage]) -> Iterator[str]:
    return (line for passage in passages for line in teaching_lines(passage.text, passage.heading))


def is_umbrella(candidate: Candidate, vocabulary: Vocabulary) -> bool:
    """True of "antihypertensive drugs" and "metabolic hormones", which overlap other options."""
    term = candidate.term
    if candidate.kind is Kind.DRUG_CLASS:
        by_use = term and term.is_under(CLASSES_BY_USE) and not term.is_under(*_CLASSES_BY_ACTION)
        return bool(by_use) or candidate.head in _ANY_DRUG
    if candidate.kind is Kind.HORMONE:
        a_class = term.is_under("D27") if term else candidate.head == Kind.HORMONE
        return candidate.plural or a_class
    if candidate.kind is Kind.ORGANISM and not is_technical(candidate.name):
        return True  # A species has a Latin name.
    if fold(candidate.name) in set(Kind):
        return True
    if term is None:
        return False
    broad = candidate.plural or candidate.kind in (Kind.DISEASE, Kind.PROCESS, Kind.SUBSTANCE)
    return candidate.head == "system" or (broad and vocabulary.breadth(term.id) > _MOST_BELOW)


def is_established(candidate: Candidate, vocabulary: Vocabulary) -> bool:
    """Whether it is a real name, and not a writer's passing phrase such as "heart cells"."""
    if candidate.term or not candidate.folded.isdisjoint(map(fold, candidate.titles)):
        return True
    *modifiers, last = words(candidate.name)
    if candidate.kind is Kind.MEASURE and is_abbreviation(last):
        return False  # A writer's shorthand for some value of another measure.
    if modifiers and english.is_participle(modifiers[0]):
        return False  # A prolapsed valve is a valve in some state.
    # "Left ventricle" is not listed, but "left ventricle hypertrophy" is.
    placed = candidate.kind is not Kind.CELL and vocabulary.begins_a_name(fold(candidate.name))
    placed = placed and bool(modifiers) and candidate.kind.concept_type is ConceptType.ANATOMY
    technical = placed or not all(map(english.is_everyday, modifiers))
    return technical or candidate.is_defined or candidate.is_coined
