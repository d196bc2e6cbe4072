"""How a reader that keeps nodes in memory learns which of them to read again.

A school has a Revision node for each owner and label. When the owner changes such a node or one of
its edges, the node's mark, which is the first eight hex digits of its id, joins the list `recent`.
`total` counts every mark that ever has, and `epoch` tells the node from one before a rebuild.
The list is newest first, and begins with the total again, as Neo4j can show a reader one property
from before a commit and another from after it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

# A reader that has missed more than these reads the whole label again.
MOST_RECENT = 5000
# Their ids begin with a UUID.
_WATCHED = """
    Institution School Program ProgramTrack AcademicYear CurricularPhase Block AcademicTerm Course
    Section ILO Session SLO Resource SubConcept AssessmentItem
"""
WATCHED = frozenset(_WATCHED.split())
_WATCHED_UID = re.compile(rf"[^/]+/({'|'.join(sorted(WATCHED))})/([0-9a-f]{{8}})")


def revision_uid(institution: UUID | str, owner: str, label: str) -> str:
    return f"{institution}/{owner}/{label}"


def id_start(mark: int) -> str:
    return f"{mark:08x}"


def marks_of(uids: Iterable[str]) -> dict[str, set[int]]:
    """By label, for the watched ones."""
    marks = defaultdict(set)
    for match in filter(None, map(_WATCHED_UID.match, uids)):
        marks[match[1]].add(int(match[2], 16))
    return marks
