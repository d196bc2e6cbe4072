"""The session that each row of a schedule or of an objective map is in."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self
from uuid import UUID, uuid4

from journey_contracts.base import derived_id
from journey_curriculum.imports.rows import Lookup
from journey_curriculum.imports.session_details import RowDetails
from journey_curriculum.objectives import rules
from journey_curriculum.plans.plan import MOST_SESSIONS, Plan
from journey_curriculum.plans.records import Approval, ClassSession, Signature, changed, text_key
from journey_curriculum.sessions.schemas import LAST_WEEK
from journey_files.spreadsheets.tables import Column, Row
from journey_files.text.characters import fold_heading, tidy

SECTION = Column("Section", "Section name")
SESSION = Column("Session", "Session title,Session name,Class session,Lecture title,Lecture,Event")
WEEK = Column("Week", "Week number,Week no,Wk")
DATE = Column("Date", "Session date,Day")
# Not a column of any file. It tells apart sessions of one title, in each of Ilios's exports.
ILIOS_ID = Column("Id in Ilios")
TEXT = Column(
    "Objective",
    "Objective text,SLO text,Session objective,Learning objective,Session learning objective,SLO",
    longest=4000,
    required=True,
)

_LOOSER_AND_LOOSER: list[dict[str, Any]] = [
    dict.fromkeys(names.split())
    for names in ("", "hours", "hours method", "hours week date", "hours method week date")
]
_WEEK = re.compile(r"(?:w(?:ee)?k?\.?\s*)?([0-9]{1,3})(?:[.,]0+)?")


class _SessionCells(NamedTuple):
    title: str
    section: UUID | None
    week: int | None
    date: datetime.date | None
    hours: float | None = None
    method: str | None = None
    own_id: UUID | None = None
    """The id that it has if it came from Ilios."""

    @classmethod
    def of(cls, session: ClassSession, title: str) -> Self:
        return cls(title, session.section, session.week, session.date).told_apart_by(session)

    def told_apart_by(self, details: ClassSession | RowDetails) -> Self:
        """A lecture and a lab may have one title and one date."""
        methods = (*details.instructional_methods, *details.assessment_methods)
        return self._replace(hours=details.hours, method=next(iter(methods), None))

    def continues(self, above: Self) -> bool:
        """It says nothing that the row above does not."""
        return all(cell in (None, "", upper) for cell, upper in zip(self, above, strict=True))

    def fits(self, session: ClassSession) -> bool:
        return self._replace(own_id=None).continues(self.of(session, self.title))

    def joined(self, below: Self) -> Self | None:
        """Both rows' cells, if the one below can be of the same session."""
        if below.title != self.title:
            return self if below.continues(self) else None
        filled = {name: cell for name, cell in below._asdict().items() if cell is not None}
        both = self._replace(**filled)
        return both if self.continues(both) else None


def read_sessions(
    plan: Plan,
    rows: Sequence[Row],
    dates: Mapping[tuple[int, Column], datetime.date],
    signature: Signature,
    details: Mapping[int, RowDetails] | None = None,
) -> list[UUID | None]:
    """A row that names no session goes on from the row above it.

    With `details`, by row number, rows that differ in their hours or method are two sessions.
    """
    sections = Lookup({section.name: section.id for section in plan.sections.values()})
    # A run is consecutive rows about one session.
    runs: list[_SessionCells] = []
    starts: list[Row] = []
    run_of_row = []
    for row in rows:
        section = sections.find(row[SECTION]) if row[SECTION] else None
        if row[SECTION] and section is None:
            row.fault(SECTION, f'{plan.course.code} has no section "{row[SECTION]}".')
        date = dates.get((row.number, DATE))
        stated = _SessionCells(text_key(row[SESSION]), section, _week(row), date)
        if row[ILIOS_ID]:
            stated = stated._replace(own_id=derived_id(plan.offering.id, "ilios", row[ILIOS_ID]))
        if details:
            stated = stated.told_apart_by(details[row.number])
        if runs and (joined := runs[-1].joined(stated)):
            runs[-1] = joined
        else:
            runs.append(stated)
            starts.append(row)
        run_of_row.append(len(runs) - 1)
    for stated, row in zip(runs, starts, strict=True):
        if details and not stated.title:
            row.needed(SESSION)
    of_row = [runs[index] if runs[index].title else None for index in run_of_row]
    first_rows = {stated: row for stated, row in zip(runs, starts, strict=True) if stated.title}
    if len(first_rows) > MOST_SESSIONS:
        rows[-1].fault(None, f"A course has at most {MOST_SESSIONS:,} sessions.")
        return [None] * len(rows)
    known = _identify(plan, list(first_rows))
    objectives: dict[_SessionCells, set[str]] = defaultdict(set)
    for row, session in zip(rows, of_row, strict=True):
        if session and session not in known and row[TEXT]:
            objectives[session].add(text_key(row[TEXT]))
    known |= _renamed(plan, objectives, set(known.values()))
    keys = {
        cells: _put_session(
            plan, known.get(cells) or cells.own_id or uuid4(), cells, row, signature
        )
        for cells, row in first_rows.items()
    }
    return [keys[stated] if stated else None for stated in of_row]


def _renamed(
    plan: Plan, unknown: Mapping[_SessionCells, set[str]], taken: set[UUID]
) -> dict[_SessionCells, UUID]:
    """A session under a new title has most of the same objectives, and no other week or date."""
    holders: dict[str, list[UUID]] = defaultdict(list)
    for slo in plan.slos.values():
        if slo.is_approved and slo.session and slo.session not in taken:
            holders[text_key(slo.text)].append(slo.session)
    sizes = Counter(session for sessions in holders.values() for session in sessions)
    renamed: dict[_SessionCells, UUID] = {}
    for stated, texts in unknown.items():
        shared = Counter(session for text in texts for session in holders.get(text, ()))
        for key, count in shared.most_common(1):
            existing = plan.sessions[key]
            is_alike = 2 * count > max(len(texts), sizes[key]) and key not in taken
            is_same_time = stated.fits(existing)
            if is_alike and is_same_time and existing.is_approved:
                renamed[stated] = key
                taken.add(key)
    return renamed


def _identify(plan: Plan, stated: Sequence[_SessionCells]) -> dict[_SessionCells, UUID]:
    """By its title. Namesakes go by their weeks and dates, and failing that by their order."""
    free: dict[str, list[ClassSession]] = defaultdict(list)
    keys = {
        cells: cells.own_id for cells in stated if cells.own_id in plan.sessions and cells.own_id
    }
    claimed = set(keys.values())
    for session in plan.ordered_sessions:
        if session.id not in claimed:
            free[text_key(session.title)].append(session)
    for ignored in _LOOSER_AND_LOOSER:
        for cells in stated:
            loose = cells._replace(**ignored)
            fitting = filter(loose.fits, free[cells.title])
            if cells not in keys and (match := next(fitting, None)):
                keys[cells] = match.id
                free[cells.title].remove(match)
    return keys


def _put_session(
    plan: Plan, key: UUID, stated: _SessionCells, row: Row, signature: Signature
) -> UUID | None:
    existing = plan.sessions.get(key) or ClassSession(
        id=key,
        offering=plan.offering.id,
        section=stated.section or plan.ordered_sections[0].id,
        title=tidy(row[SESSION]),
        status=Approval.PROPOSED,
    )
    if existing.status is Approval.REJECTED:
        row.remark(SESSION, "A person has rejected this session, so it is left out.")
        return None
    week = existing.week if stated.week is None else stated.week
    wanted = changed(existing, week=week, date=stated.date or existing.date)
    if text_key(existing.title) != stated.title:
        alike = "id in Ilios" if key == stated.own_id else "objectives"
        row.remark(SESSION, f'This renames "{existing.title}", which has the same {alike}.')
        wanted = changed(wanted, title=tidy(row[SESSION]))
    plan.put(rules.edited(existing, wanted, signature))
    return key


def _week(row: Row) -> int | None:
    written = _WEEK.fullmatch(fold_heading(row[WEEK]))
    if written and int(written[1]) <= LAST_WEEK:
        return int(written[1])
    if row[WEEK]:
        row.fault(WEEK, f'"{row[WEEK]}" is not the number of one week.')
    return None
