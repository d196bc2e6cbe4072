"""The last resort for distractors: well-known things of the key's field, outside its family.

They make an easier item than close relatives do, but they are the least likely to fit the clue.
"""

import re

from journey_generation.recall.clues import Clue
from journey_generation.recall.course import Answer
from journey_terminology.kinds import Kind
from journey_terminology.names import head_word
from journey_terminology.prose.statement import Form
from journey_terminology.vocabulary import Term, Vocabulary, kinship

_BODY_PARTS = {Kind.STRUCTURE, Kind.BONE, Kind.MUSCLE, Kind.NERVE, Kind.ARTERY, Kind.VEIN}
_BY_ANY_CLUE = {*_BODY_PARTS, Kind.DISEASE, Kind.ENZYME}
_BY_DEFINITION = {Kind.CELL, Kind.CELL_PART, Kind.PATHWAY, Kind.PROCESS, Kind.MEASURE}
# MeSH's branches for the workings of one organ system each.
PHYSIOLOGY = ("G08", "G09", "G10", "G11", "G12", "G13", "G14")
_CATCH_ALL = ("A01", "A10", "C23")
_SOURCE = re.compile(r"(?:is|are) (?:\w+ and )?(?:produced|secreted|released|made) (?:by|in|from) ")
# Four steps down are the hormones of one gland, and the enzymes that act on one sort of bond.
_FAMILY_DEPTH = 4


def tells_its_source(clue: Clue) -> bool:
    """Hormones share their effects far more than the place where they are made."""
    return bool(_SOURCE.match(clue.text))


def distant_relatives(key: Answer, clue: Clue, vocabulary: Vocabulary) -> list[Term]:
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
    peers = (each for each in vocabulary.best_known(key.kind) if each.is_under(*fields))
    # Renown also counts a heading's numbered variants, so a short name is the surer sign of fame.
    known = (each for each in peers if " " not in each.name or head_word(each.name) == key.head)
    outside = [each for each in known if not in_one_family(term, each)]
    return sorted(outside, key=lambda each: -min(_shared_depth(term, each), 3))


def in_one_family(key: Term, other: Term) -> bool:
    if key.kind in (Kind.HORMONE, Kind.ENZYME):
        return kinship(key, other) == 2 or _shared_depth(key, other) >= _FAMILY_DEPTH
    return other.is_under(*(number.rpartition(".")[0] + "." for number in key.trees))


def _shared_depth(one: Term, other: Term) -> int:
    paths = (number.split(".") for number in one.trees)
    depths = (
        n for path in paths for n in range(1, len(path)) if other.is_under(".".join(path[:n]))
    )
    return max(depths, default=0)
