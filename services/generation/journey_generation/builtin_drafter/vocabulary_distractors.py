"""Distractors from the vocabulary, for when the course has taught too few of a kind.

Nothing verified says that one of these is wrong, so they are used only with a very telling clue,
and only for kinds whose members seldom share a description.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from journey_generation.builtin_drafter.clues import Clue
from journey_generation.builtin_drafter.course_facts import CLASSES_BY_USE, Candidate, CourseFacts
from journey_generation.builtin_drafter.drug_mechanisms import mechanisms
from journey_terminology.kinds import Kind
from journey_terminology.names import head_word
from journey_terminology.prose import english
from journey_terminology.prose.statement import Form
from journey_terminology.vocabulary_store import Term, Vocabulary, kinship

_TELLING = 7
_TELLING_DEFINITION = 6
_ANATOMY = {Kind.NERVE, Kind.ARTERY, Kind.VEIN, Kind.MUSCLE, Kind.BONE, Kind.STRUCTURE}
_DISTINCT_KINDS = {
    *_ANATOMY,
    *(Kind.CELL, Kind.CELL_PART, Kind.ENZYME, Kind.HORMONE, Kind.DISEASE, Kind.ORGANISM),
    *(Kind.DRUG, Kind.DRUG_CLASS, Kind.PATHWAY),
}
_DISTINCT_BY_DEFINITION = {Kind.PROCESS, Kind.MEASURE}
# Within these kinds only close relatives are plausible.
_NEED_KIN = {Kind.STRUCTURE, Kind.PROCESS, Kind.MEASURE}
# Steroids, thyroid hormones and catecholamines.
_HORMONE_FAMILIES = ("D04.210.500", "D06.472.931", "D02.092.311")
_MOST_PEERS = 5
# A larger family is a catch-all, such as "Cells", and its members have little in common.
_LARGEST_FAMILY = 25
_LEAST_RENOWN = {Kind.ENZYME: 15, Kind.CELL: 10, Kind.HORMONE: 10, Kind.DISEASE: 3, Kind.NERVE: 0}
_BY_ANY_CLUE = {*_ANATOMY, Kind.DISEASE, Kind.ENZYME}
_BY_DEFINITION = {Kind.CELL, Kind.CELL_PART, Kind.PATHWAY, Kind.PROCESS, Kind.MEASURE}
# MeSH's branches for the workings of one organ system each.
PHYSIOLOGY = ("G08", "G09", "G10", "G11", "G12", "G13", "G14")
_CATCH_ALL = ("A01", "A10", "C23")
_SOURCE = re.compile(r"(?:is|are) (?:\w+ and )?(?:produced|secreted|released|made) (?:by|in|from) ")
# Four steps down are the hormones of one gland, and the enzymes that act on one sort of bond.
_FAMILY_DEPTH = 4


def vocabulary_candidates(clue: Clue, course: CourseFacts, far: bool) -> Iterator[Candidate]:
    """First those that the course names in passing, then the best known of the key's relatives."""
    key = course.key
    vocabulary = course.vocabulary
    defining = clue.form is Form.DEFINITION
    if key.kind not in _DISTINCT_KINDS and not (defining and key.kind in _DISTINCT_BY_DEFINITION):
        return
    least = _TELLING_DEFINITION if defining else _TELLING
    a_reaction = key.kind is Kind.ENZYME and clue.is_one_action and not clue.text.startswith("is ")
    if clue.strength < least and not a_reaction:
        return
    peers = [key, *(other for other in course.others if other.kind is key.kind)]
    peers = peers[: 1 if key.kind in _NEED_KIN else _MOST_PEERS]
    relatives = [
        relative
        for term in filter(None, (peer.term for peer in peers))
        for relative in sorted(_relatives(term, vocabulary), key=lambda t: (-t.renown, t.id))
    ]
    if key.kind is Kind.DRUG:
        # A drug is plausible if it is used like the key, or like several others of the course.
        votes = Counter(relatives) + Counter(_relatives(key.term, vocabulary) if key.term else ())
        relatives = [term for term in relatives if votes[term] > 1]
        relatives[:0] = filter(None, map(vocabulary.find, course.alternatives))
    named = sorted(
        (term for term in course.named_nearby if term.trees and term.kind is key.kind),
        key=lambda term: -kinship(key.term, term),
    )
    named = [term for term in named if key.kind not in _NEED_KIN or kinship(key.term, term)]
    if key.kind is Kind.DISEASE and key.term:
        systems = [number[:3] for number in key.term.trees]
        named = [term for term in named if term.is_under(*systems)]
    if far:
        relatives += _distant_relatives(key, clue, vocabulary)
    known = (term for term in relatives if _is_well_known(term, vocabulary))
    seen = {candidate.term for candidate in (key, *course.others)}
    for term in chain(named, known):
        if term.kind is not key.kind or term in seen or not _can_be_ruled_out(term, vocabulary):
            continue
        seen.add(term)
        other = course.untaught(course.named_nearby.get(term, term.name), term)
        if not _may_fit_too(key, other, clue, vocabulary):
            yield other


def _may_fit_too(key: Candidate, other: Candidate, clue: Clue, vocabulary: Vocabulary) -> bool:
    """Kindred hormones have the same effects, and two valves may be built alike."""
    if key.term is None and other.term and vocabulary.breadth(other.term.id):
        return True  # The key is not in the vocabulary, and could be one of those below it.
    if key.kind is Kind.DRUG and key.term and other.term:
        # Drugs with one effect may get it in one way, whatever else they are listed as doing.
        classes = vocabulary.classes(other.term.id)
        effects = (group for group in classes if not group.is_under(CLASSES_BY_USE))
        return any(effect.trees and effect.id in key.ancestors for effect in effects)
    if key.kind is Kind.ENZYME and key.term and other.term and clue.is_one_action:
        return in_one_family(key.term, other.term)  # Two proteases may cut the same bond.
    if key.kind is Kind.HORMONE:
        terms = (key.term, other.term)
        kindred = any(all(t and t.is_under(family) for t in terms) for family in _HORMONE_FAMILIES)
        return kindred or key.head == other.head != Kind.HORMONE
    return (
        key.kind is Kind.STRUCTURE and clue.form is not Form.DEFINITION and key.head == other.head
    )


def _relatives(term: Term, vocabulary: Vocabulary) -> set[Term]:
    if term.kind is Kind.DRUG:
        uses = (group for group in vocabulary.classes(term.id) if group.is_under(CLASSES_BY_USE))
        return {drug for use in uses for drug in vocabulary.members(use.id) if drug.trees}
    if term.kind is Kind.DRUG_CLASS:
        return set()
    families = [
        [child for child in vocabulary.children(parent.id) if child.trees]
        for parent in vocabulary.parents(term.id)
        if parent.trees
    ]
    largest = 3 * _LARGEST_FAMILY if term.kind in (*_ANATOMY, Kind.MEASURE) else _LARGEST_FAMILY
    return {sibling for family in families if len(family) <= largest for sibling in family}


def _is_well_known(term: Term, vocabulary: Vocabulary) -> bool:
    """One thing under a name that people say, and not a heading over many."""
    if "," in term.name or "(" in term.name or len(term.name.split()) > 3:
        return False
    if term.kind is not Kind.CELL and english.is_plural(term.name):
        return False
    least = _LEAST_RENOWN.get(term.kind, 2)
    if term.kind is Kind.ENZYME and " " not in term.name:
        least //= 2  # Only the classic enzymes have names of one word.
    return term.renown >= least and vocabulary.breadth(term.id) <= 3


def _can_be_ruled_out(term: Term, vocabulary: Vocabulary) -> bool:
    """A drug whose target isn't recorded could have the one that the clue describes."""
    if term.kind is Kind.DRUG:
        return any(mechanism.trees for mechanism in mechanisms(term, vocabulary))
    return term.kind is Kind.DRUG_CLASS or vocabulary.breadth(term.id) <= 5


def tells_its_source(clue: Clue) -> bool:
    """Hormones share their effects far more than the place where they are made."""
    return bool(_SOURCE.match(clue.text))


def _distant_relatives(key: Candidate, clue: Clue, vocabulary: Vocabulary) -> list[Term]:
    """The nearest first, and among those the best known."""
    term = key.term
    usable = key.kind in _BY_ANY_CLUE or (key.kind is Kind.HORMONE and tells_its_source(clue))
    usable = usable or (key.kind in _BY_DEFINITION and clue.form is Form.DEFINITION)
    if term is None or not usable:
        return []
    placed = (number for number in term.trees if not number.startswith(_CATCH_ALL))
    # Bones, muscles and cartilages share a branch, and each is a field of its own.
    fields = {number[: 7 if number.startswith("A02") else 3] for number in placed}
    if key.kind in (Kind.PROCESS, Kind.MEASURE):
        fields &= set(PHYSIOLOGY)
    peers = (peer for peer in vocabulary.best_known(key.kind) if peer.is_under(*fields))
    # Renown also counts a heading's numbered variants, so a short name is the surer sign of fame.
    known = (peer for peer in peers if " " not in peer.name or head_word(peer.name) == key.head)
    outside = [peer for peer in known if not in_one_family(term, peer)]
    return sorted(outside, key=lambda peer: -min(_shared_depth(term, peer), 3))


def in_one_family(key: Term, other: Term) -> bool:
    if key.kind in (Kind.HORMONE, Kind.ENZYME):
        return kinship(key, other) == 2 or _shared_depth(key, other) >= _FAMILY_DEPTH
    return other.is_under(*(number.rpartition(".")[0] + "." for number in key.trees))


def _shared_depth(first: Term, other: Term) -> int:
    paths = (number.split(".") for number in first.trees)
    depths = (
        n for path in paths for n in range(1, len(path)) if other.is_under(".".join(path[:n]))
    )
    return max(depths, default=0)
