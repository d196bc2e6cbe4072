"""Picks four wrong options of the key's own kind."""

from itertools import chain

from journey_generation.builtin_drafter.clues import Clue
from journey_generation.builtin_drafter.course_facts import (
    Candidate,
    CourseFacts,
    is_established,
    is_umbrella,
)
from journey_generation.builtin_drafter.defensible_options import is_defensible, overlaps
from journey_generation.builtin_drafter.drug_mechanisms import DRUGS
from journey_generation.builtin_drafter.giveaways import echoed_words
from journey_generation.builtin_drafter.vocabulary_distractors import (
    PHYSIOLOGY,
    in_one_family,
    tells_its_source,
    vocabulary_candidates,
)
from journey_terminology.kinds import Kind
from journey_terminology.prose.phrases import genus
from journey_terminology.prose.statement import Form
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary_store import kinship

DISTRACTORS = 4
_ALIKE = ({Kind.PROCESS, Kind.PATHWAY}, {Kind.PROTEIN, Kind.CYTOKINE})
# Two things of these kinds may have nothing in common, so they need a closer tie than the kind.
_LOOSE = {
    *(Kind.STRUCTURE, Kind.PROTEIN, Kind.SUBSTANCE, Kind.PROCESS, Kind.PROCEDURE, Kind.METHOD),
    *(Kind.FINDING, Kind.OTHER),
}
_CLOSE_ENOUGH = 2
# A plexus or a trunk carries the fibres or the blood of its branches, so it is no fair distractor.
_NAMED_FOR_THEIR_KIND = {Kind.NERVE, Kind.ARTERY}
_VERY_TELLING = 8
_NESTED = {Kind.DRUG_CLASS, Kind.CELL, Kind.DISEASE, Kind.PROTEIN}
_MOST_TRIED = 40


def choose_distractors(clue: Clue, course: CourseFacts, far: bool) -> list[Candidate]:
    """The closest to the key that are safely wrong. There may be fewer than four."""
    key = course.key
    plural = clue.source.statement.plural
    # If the question says "valve", every option has to be one.
    family_only = key.head in echoed_words(key, clue.text) or key.kind in _NAMED_FOR_THEIR_KIND
    taught = _taught_candidates(clue, course)
    defensible = [other for other in taught if is_defensible(other, clue, course)]
    # A member or a class of something that fits the clue may well fit it too.
    barred = [other for other in defensible if not overlaps(other, key) and other.kind in _NESTED]
    chosen: list[Candidate] = []
    for other in chain(taught, vocabulary_candidates(clue, course, far)):
        if (family_only and other.head != key.head) or not other.can_be_written(plural):
            continue
        if not is_established(other, course.vocabulary) or is_umbrella(other, course.vocabulary):
            continue
        if _is_of_another_system(other, key):
            continue
        if other in defensible or any(overlaps(other, taken) for taken in (*chosen, *barred)):
            continue
        if other not in taught and (
            _is_one_hormone_too_many(other, chosen, clue, key) or is_defensible(other, clue, course)
        ):
            continue
        chosen.append(other)
        if len(chosen) == DISTRACTORS:
            break
    return chosen


def _taught_candidates(clue: Clue, course: CourseFacts) -> list[Candidate]:
    key = course.key
    kinds = next((kinds for kinds in _ALIKE if key.kind in kinds), {key.kind})
    peers = [other for other in course.others if other.kind in kinds]
    if key.kind is Kind.OTHER:
        peers = [other for other in peers if other.is_defined]
    scores = {peer: closeness(peer, key, clue) for peer in peers}
    peers.sort(key=lambda peer: (peer.name.casefold() not in course.alternatives, -scores[peer]))
    least = _CLOSE_ENOUGH if key.kind in _LOOSE else 0
    if key.kind in DRUGS and CELL_BREAK in clue.source.statement.quote:
        # A table's short cell takes its subject for granted: the cell wall of a fungus.
        least = 0 if clue.strength >= _VERY_TELLING else _CLOSE_ENOUGH
    return [other for other in peers[:_MOST_TRIED] if scores[other] >= least]


def _is_of_another_system(other: Candidate, key: Candidate) -> bool:
    """Nobody takes a measure of the kidneys for one of the heart."""
    if not (key.term and other.term and other.term.trees):
        return False
    systems = [branch for branch in PHYSIOLOGY if key.term.is_under(branch)]
    return bool(systems) and not other.term.is_under(*systems)


def _is_one_hormone_too_many(
    other: Candidate, chosen: list[Candidate], clue: Clue, key: Candidate
) -> bool:
    """Each hormone has many effects, and nothing verified tells those of an untaught one."""
    if key.kind is Kind.HORMONE and key.term and other.term and tells_its_source(clue):
        return in_one_family(key.term, other.term)
    return sum(taken.kind is Kind.HORMONE and not taken.passages for taken in chosen) >= 2


def closeness(other: Candidate, key: Candidate, clue: Clue) -> int:
    score = 3 * (other.head == key.head) + kinship(key.term, other.term)
    score += bool(_genera(key) & _genera(other))
    here = clue.source.passage
    nearby = [passage for passage in other.passages if passage.document == here.document]
    if any(passage.heading == here.heading for passage in nearby):
        return score + 2
    section = here.heading.rpartition(" > ")[0]
    return score + any(section and passage.heading.startswith(section) for passage in nearby)


def _genera(candidate: Candidate) -> set[str]:
    defining = (cited for cited in candidate.statements if cited.statement.form is Form.DEFINITION)
    return {noun for cited in defining for noun in genus(cited.statement.body).split()[-1:]}
