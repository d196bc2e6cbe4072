"""The rows of a schedule that are no teaching: breaks, sums, cancelled sessions and repeats."""

import re
from itertools import pairwise

from more_itertools import split_before

from journey_curriculum.imports.rows import COURSE
from journey_curriculum.imports.session_details import INSTRUCTIONAL, TYPE
from journey_curriculum.imports.sessions import SECTION, SESSION
from journey_curriculum.plans.records import text_key
from journey_files.spreadsheets.tables import Column, Row, Table

STATUS = Column("Status", "Session status,Event status")
GROUP = Column("Group", "Learner group,Student group,Lab group")

_CANCELLED = re.compile(r"(?i)^\W*cancell?ed\s*(?:$|[^\w\s])|[(\[:–—-]\s*cancell?ed\W*$")
_NO_CLASS = re.compile(
    r"(?i)\bno (?:class|classes|lectures?|teaching)\b|^(?:(?:lunch|coffee|spring|fall|winter|public"
    r"|bank) )?(?:lunch|break|recess|holiday|vacation|free time|day off)$"
)
_SUM = re.compile(r"(?i)(?:(?:grand |course |sub-?)?totals?|sum)(?: hours)?:?")
_EVERYONE = re.compile(r"(?i)(?:all|whole|everyone)\b|$")


def drop_unattended(table: Table) -> None:
    """A row with no title goes the way of the row above it."""
    kept: list[Row] = []
    first_groups: dict[tuple[str, ...], str] = {}
    # A course that is named only on a row that is left out still holds for the rows below.
    for above, row in pairwise(table.rows):
        row.cells = {**row.cells, COURSE: row[COURSE] or above[COURSE]}
    for rows in split_before(table.rows, lambda row: bool(row[SESSION])):
        row = rows[0]
        if cancelled := [name for name in (STATUS, SESSION, TYPE) if _CANCELLED.search(row[name])]:
            cure = "If the course has it already, remove it there."
            row.remark(cancelled[0], f"This session is cancelled, so it is left out. {cure}")
            continue
        if _SUM.fullmatch(row[SESSION]):
            row.remark(SESSION, "This is taken for a sum of other rows, so it is left out.")
            continue
        free = [name for name in (SESSION, TYPE) if _NO_CLASS.search(row[name])]
        if free and not row[INSTRUCTIONAL]:
            cure = "If it is teaching, give it an instructional method."
            row.remark(free[0], f"This is taken for time off, so it is left out. {cure}")
            continue
        if not _EVERYONE.match(row[GROUP]):
            session = (row[name] for name in (COURSE, SECTION, SESSION, INSTRUCTIONAL, TYPE))
            first = first_groups.setdefault(tuple(map(text_key, session)), row[GROUP])
            if text_key(first) != text_key(row[GROUP]):
                row.remark(GROUP, f'This repeats the session of "{first}", so it is left out.')
                continue
        kept += rows
    table.rows = kept
