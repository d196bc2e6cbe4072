"""Marks by which a reader that keeps nodes in memory learns which of them to read again.

A school has a Revision node for each owner and label. Its list has a mark for each first two hex
digits of an id, which is replaced when the owner changes such a node or one of its edges.
"""

from collections import defaultdict
from collections.abc import Iterable
from string import hexdigits
from uuid import UUID

SHARDS = 256
# Their ids begin with a UUID.
_WATCHED = """
    Institution School Program ProgramTrack AcademicYear CurricularPhase Block AcademicTerm Course
    Section ILO Session SLO Resource SubConcept AssessmentItem
"""
WATCHED = frozenset(_WATCHED.split())
_SHARD_OF = {high + low: int(high + low, 16) for high in hexdigits for low in hexdigits}


def revision_uid(institution: UUID | str, owner: str, label: str) -> str:
    return f"{institution}/{owner}/{label}"


def shard_prefix(institution: UUID | str, label: str, shard: int) -> str:
    """What the uids of its nodes begin with."""
    return f"{institution}/{label}/{shard:02x}"


def shards_of(uids: Iterable[str]) -> dict[str, set[int]]:
    """By label, for the watched ones."""
    shards = defaultdict(set)
    for uid in uids:
        _, label, node = uid.split("/", 2)
        if label in WATCHED and node[:2] in _SHARD_OF:
            shards[label].add(_SHARD_OF[node[:2]])
    return shards
