"""Distractors from the vocabulary, for when the course has taught too few of a kind.

Nothing verified says that one of these is wrong, so they are used only with a very telling clue,
and only for kinds whose members seldom share a description.
"""

from collections.abc import Iterator

from journey_generation.recall.clues import Clue
from journey_generation.recall.course import Answer, Course
from journey_generation.recall.rivals import mechanisms
from journey_terminology.kinds import Kind
from journey_terminology.prose import english
from journey_terminology.vocabulary import Term, Vocabulary

_TELLING = 8
_DISTINCT_KINDS = {
    *(Kind.NERVE, Kind.VESSEL, Kind.MUSCLE, Kind.BONE, Kind.STRUCTURE, Kind.CELL, Kind.CELL_PART),
    *(Kind.ENZYME, Kind.HORMONE, Kind.DISEASE, Kind.DRUG, Kind.DRUG_CLASS, Kind.ORGANISM),
}
_MOST_TRIED = 30
_MOST_CHILDREN = 3


def untaught_answers(clue: Clue, course: Course) -> Iterator[Answer]:
    key, vocabulary = course.key, course.vocabulary
    if key.kind not in _DISTINCT_KINDS or clue.strength < _TELLING:
        return
    peers = [key, *(other for other in course.others if other.kind is key.kind)]
    taught = {answer.term for answer in (key, *course.others)}
    for peer in peers[:1] if key.kind is Kind.STRUCTURE else peers[:4]:
        if peer.term is None:
            continue
        terms = {each for each in _neighbours(peer.term, vocabulary) if each.kind is key.kind}
        ranked = sorted(terms - taught, key=lambda term: (-term.renown, term.id))
        fit = (term for term in ranked[:_MOST_TRIED] if _is_presentable(term, vocabulary))
        yield from (course.untaught(term.name, term) for term in fit)


def _neighbours(term: Term, vocabulary: Vocabulary) -> list[Term]:
    if term.kind is Kind.DRUG:
        uses = (each for each in vocabulary.classes(term.id) if each.is_under("D27.505.954"))
        drugs = (drug for use in uses for drug in vocabulary.members(use.id))
        return [drug for drug in drugs if drug.trees and mechanisms(drug, vocabulary)]
    if term.kind is Kind.DRUG_CLASS:
        drugs = (drug for drug in vocabulary.members(term.id) if drug.trees)
        peers = (peer for drug in drugs for peer in _neighbours(drug, vocabulary))
        return [each for peer in set(peers) for each in mechanisms(peer, vocabulary)]
    filed = (parent for parent in vocabulary.parents(term.id) if parent.trees)
    return [sibling for parent in filed for sibling in vocabulary.children(parent.id)]


def _is_presentable(term: Term, vocabulary: Vocabulary) -> bool:
    """A well-known single thing under a name that people say, not a heading over many."""
    if not term.trees or "," in term.name or len(term.name.split()) > 3 or term.renown < 2:
        return False
    if term.kind not in (Kind.DRUG_CLASS, Kind.CELL) and english.is_plural(term.name):
        return False
    return sum(bool(child.trees) for child in vocabulary.children(term.id)) <= _MOST_CHILDREN
