"""Drugs share their uses and effects widely, so only a mechanism tells one from another."""

import re

from journey_generation.builtin_drafter.course_facts import Candidate
from journey_generation.builtin_drafter.word_roots import roots
from journey_terminology.kinds import Kind
from journey_terminology.vocabulary_store import Term, Vocabulary

DRUGS = {Kind.DRUG, Kind.DRUG_CLASS}
_DRUG_ACTION = re.compile(
    r"""
    \b (?: block | inhibit | bind | antagoni[sz] | agonis | activat | inactivat | disrupt
         | interfer | intercalat | stimulat | potentiat | acetylat | chelat | donat | open | clos
         | target | convert | sequest | neutrali[sz] | interact | insert
         | releas (?: ing | es? (?! \s (?: of | from ) ) )
         | prevents? \s the \s (?: breakdown | conversion | formation | reuptake ) )
    """,
    re.VERBOSE,
)
_ANY_ACTION = roots("inhibitor antagonist agonist blocker activator")
_MAIN_CLAUSE_WORDS = 9
# Drugs of one class are named with one ending, such as -pril or -olol.
STEM_LETTERS = 4


def is_a_mechanism(text: str) -> bool:
    main_clause = " ".join(text.split()[:_MAIN_CLAUSE_WORDS])
    return any(_DRUG_ACTION.search(part) for part in (main_clause, text.partition(" by ")[2]))


def mechanisms(drug: Term, vocabulary: Vocabulary) -> list[Term]:
    """The drug's classes that name a target, as "anticoagulant" does not."""
    return [term for term in vocabulary.classes(drug.id) if roots(term.name) & _ANY_ACTION]


def may_act_alike(key: Candidate, other: Candidate, mechanism: str, vocabulary: Vocabulary) -> bool:
    if key.kind is Kind.DRUG and key.name[-STEM_LETTERS:] == other.name[-STEM_LETTERS:]:
        return True
    if key.kind is Kind.DRUG and _is_unexplained_neighbour(key, other):
        return True
    if not other.term:
        return False
    theirs = mechanisms(other.term, vocabulary)
    if any(roots(term.name) & (roots(mechanism) - _ANY_ACTION) for term in theirs):
        return True
    if not key.term:
        return False
    if key.kind is Kind.DRUG_CLASS:
        return not _members(key.term, vocabulary).isdisjoint(_members(other.term, vocabulary))
    chemistry = {number.rpartition(".")[0] for number in key.term.trees}
    related = any(number.rpartition(".")[0] in chemistry for number in other.term.trees)
    return related or not set(theirs).isdisjoint(mechanisms(key.term, vocabulary))


def _is_unexplained_neighbour(key: Candidate, other: Candidate) -> bool:
    """Taught beside the key with no mechanism of its own, it could well have the key's."""
    headings = {passage.heading for passage in key.passages} - {""}
    beside = any(passage.heading in headings for passage in other.passages)
    return beside and not any(is_a_mechanism(cited.statement.body) for cited in other.statements)


def _members(drug_class: Term, vocabulary: Vocabulary) -> set[Term]:
    family = [drug_class, *vocabulary.children(drug_class.id)]
    return {*family, *(drug for term in family for drug in vocabulary.members(term.id))}
