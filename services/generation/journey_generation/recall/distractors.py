"""Picks four wrong options of the key's own kind."""

from collections.abc import Iterator
from itertools import chain
from os.path import commonprefix

from journey_generation.recall.clues import Clue
from journey_generation.recall.course import Answer, Course
from journey_generation.recall.giveaways import echoed_words
from journey_generation.recall.rivals import is_rival, overlaps
from journey_generation.recall.untaught import untaught_answers
from journey_terminology.kinds import Kind
from journey_terminology.prose.phrases import genus
from journey_terminology.prose.statement import Form

DISTRACTORS = 4
# Kinds whose names take either number by the regular rules.
COUNTABLE = {Kind.CELL, Kind.DRUG_CLASS, Kind.RECEPTOR, Kind.ROUTE}
_ALIKE = ({Kind.PROCESS, Kind.PATHWAY}, {Kind.PROTEIN, Kind.CYTOKINE})
# Two things of these kinds may have nothing in common, so they need a closer tie than the kind.
_LOOSE = {
    *(Kind.STRUCTURE, Kind.PROTEIN, Kind.SUBSTANCE, Kind.PROCESS, Kind.PROCEDURE, Kind.METHOD),
    *(Kind.FINDING, Kind.OTHER),
}
_CLOSE_ENOUGH = 2


def choose_distractors(clue: Clue, course: Course) -> list[Answer]:
    """The closest to the key that are safely wrong. There may be fewer than four."""
    key = course.key
    # If the question says "valve", every option has to be one.
    family_only = key.head in echoed_words(key, clue.text)
    chosen: list[Answer] = []
    for other in chain(_taught_answers(clue, course), untaught_answers(clue, course)):
        if (family_only and other.head != key.head) or not _agrees(other, clue, key):
            continue
        if any(overlaps(other, each) for each in chosen) or is_rival(other, clue, course):
            continue
        chosen.append(other)
        if len(chosen) == DISTRACTORS:
            break
    return chosen


def _taught_answers(clue: Clue, course: Course) -> Iterator[Answer]:
    key = course.key
    kinds = next((kinds for kinds in _ALIKE if key.kind in kinds), {key.kind})
    ranked = sorted(
        ((_closeness(other, key, clue), other) for other in course.others if other.kind in kinds),
        key=lambda pair: -pair[0],
    )
    least = _CLOSE_ENOUGH if key.kind in _LOOSE else 0
    return (other for closeness, other in ranked if closeness >= least)


def _agrees(other: Answer, clue: Clue, key: Answer) -> bool:
    return key.kind in COUNTABLE or other.plural == clue.said.statement.plural


def _closeness(other: Answer, key: Answer, clue: Clue) -> int:
    score = 3 * (other.head == key.head) + _tree_closeness(key, other)
    score += bool(_genera(key) & _genera(other))
    here = clue.said.passage
    nearby = [passage for passage in other.passages if passage.document == here.document]
    if any(passage.heading == here.heading for passage in nearby):
        return score + 2
    section = here.heading.rpartition(" > ")[0]
    return score + any(section and passage.heading.startswith(section) for passage in nearby)


def _tree_closeness(key: Answer, other: Answer) -> int:
    """2 for siblings in MeSH, and 1 for cousins."""
    best = 0
    for ours in key.term.trees if key.term else ():
        for theirs in other.term.trees if other.term else ():
            paths = [ours.split("."), theirs.split(".")]
            steps = max(map(len, paths)) - len(commonprefix(paths))
            best = max(best, 3 - steps if commonprefix(paths) else 0)
    return best


def _genera(answer: Answer) -> set[str]:
    defining = (said.statement for said in answer.said if said.statement.form is Form.DEFINITION)
    return {noun for statement in defining for noun in genus(statement.body).split()[-1:]}
