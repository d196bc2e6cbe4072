"""The session that each row of an objective map is in."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from journey_curriculum.objectives import rules
from journey_curriculum.objectives.session_routes import LAST_WEEK
from journey_curriculum.plans.plan import MOST_SESSIONS, Plan
from journey_curriculum.plans.records import Approval, ClassSession, Signature
from journey_curriculum.storage import changed
from journey_curriculum.tables.workspace import Lookup
from journey_curriculum.wording import text_key
from journey_files.spreadsheets.tables import Column, Row
from journey_files.text.characters import fold_heading

SECTION = Column("Section", "Section name")
SESSION = Column("Session", "Session title,Session name,Class session,Lecture title,Lecture,Event")
WEEK = Column("Week", "Week number,Week no,Wk")
DATE = Column("Date", "Session date,Day")
TEXT = Column(
    "Objective",
    "Objective text,SLO text,Session objective,Learning objective,Session learning objective,SLO",
    longest=4000,
    required=True,
)

_WEEK = re.compile(r"(?:w(?:ee)?k?\.?\s*)?([0-9]{1,3})(?:[.,]0+)?")


class _Stated(NamedTuple):
    title: str
    section: UUID | None
    week: int | None
    date: datetime.date | None

    def continues(self, above: "_Stated") -> bool:
        """It says nothing that the row above does not."""
        return all(own in (None, "", theirs) for own, theirs in zip(self, above, strict=True))

    def joined(self, below: "_Stated") -> "_Stated | None":
        """Both rows' cells, if the one below can be of the same session."""
        if below.title != self.title:
            return self if below.continues(self) else None
        both = self._replace(**{name: it for name, it in below._asdict().items() if it is not None})
        return both if self.continues(both) else None


def read_sessions(
    plan: Plan,
    rows: Sequence[Row],
    dates: Mapping[tuple[int, Column], datetime.date],
    signed: Signature,
) -> list[UUID | None]:
    """A row that names no session goes on from the row above it."""
    sections = Lookup({each.name: each.id for each in plan.sections.values()})
    runs: list[tuple[_Stated, Row]] = []
    run_of_row = []
    for row in rows:
        section = sections.find(row[SECTION]) if row[SECTION] else None
        if row[SECTION] and section is None:
            row.fault(SECTION, f'{plan.course.code} has no section "{row[SECTION]}".')
        stated = _Stated(text_key(row[SESSION]), section, _week(row), dates.get((row.number, DATE)))
        if runs and (joined := runs[-1][0].joined(stated)):
            runs[-1] = joined, runs[-1][1]
        else:
            runs.append((stated, row))
        run_of_row.append(len(runs) - 1)
    of_row = [runs[at][0] if runs[at][0].title else None for at in run_of_row]
    first_rows = {stated: row for stated, row in runs if stated.title}
    if len(first_rows) > MOST_SESSIONS:
        rows[-1].fault(None, f"A course has at most {MOST_SESSIONS:,} sessions.")
        return [None] * len(rows)
    known = _identify(plan, list(first_rows))
    objectives: dict[_Stated, set[str]] = defaultdict(set)
    for row, session in zip(rows, of_row, strict=True):
        if session and session not in known and row[TEXT]:
            objectives[session].add(text_key(row[TEXT]))
    known |= _renamed(plan, objectives, set(known.values()))
    keys = {
        each: _state(plan, known.get(each) or uuid4(), each, row, signed)
        for each, row in first_rows.items()
    }
    return [keys[stated] if stated else None for stated in of_row]


def _renamed(
    plan: Plan, unknown: Mapping[_Stated, set[str]], taken: set[UUID]
) -> dict[_Stated, UUID]:
    """A session under a new title has most of the same objectives, and no other week or date."""
    holders: dict[str, list[UUID]] = defaultdict(list)
    for slo in plan.slos.values():
        if slo.is_approved and slo.session and slo.session not in taken:
            holders[text_key(slo.text)].append(slo.session)
    sizes = Counter(session for each in holders.values() for session in each)
    renamed: dict[_Stated, UUID] = {}
    for stated, texts in unknown.items():
        shared = Counter(session for text in texts for session in holders.get(text, ()))
        for key, count in shared.most_common(1):
            held = plan.sessions[key]
            is_alike = 2 * count > max(len(texts), sizes[key]) and key not in taken
            as_held = _Stated(stated.title, held.section, held.week, held.date)
            if is_alike and held.is_approved and stated.continues(as_held):
                renamed[stated] = key
                taken.add(key)
    return renamed


def _identify(plan: Plan, stated: Sequence[_Stated]) -> dict[_Stated, UUID]:
    """By its title. Namesakes go by their weeks and dates, and failing that by their order."""
    free: dict[str, list[ClassSession]] = defaultdict(list)
    for session in plan.ordered_sessions:
        free[text_key(session.title)].append(session)
    keys: dict[_Stated, UUID] = {}
    for exactly in (True, False):
        for each in stated:
            loose = each if exactly else each._replace(week=None, date=None)
            fitting = (
                it
                for it in free[each.title]
                if loose.continues(_Stated(each.title, it.section, it.week, it.date))
            )
            if each not in keys and (match := next(fitting, None)):
                keys[each] = match.id
                free[each.title].remove(match)
    return keys


def _state(plan: Plan, key: UUID, stated: _Stated, row: Row, signed: Signature) -> UUID | None:
    held = plan.sessions.get(key) or ClassSession(
        id=key,
        offering=plan.offering.id,
        section=stated.section or plan.ordered_sections[0].id,
        title=row[SESSION],
        status=Approval.PROPOSED,
    )
    if held.status is Approval.REJECTED:
        row.remark(SESSION, "A person has rejected this session, so it is left out.")
        return None
    week = held.week if stated.week is None else stated.week
    wanted = changed(held, week=week, date=stated.date or held.date)
    if text_key(held.title) != stated.title:
        row.remark(SESSION, f'This renames "{held.title}", which has the same objectives.')
        wanted = changed(wanted, title=row[SESSION])
    plan.put(rules.edited(held, wanted, signed))
    return key


def _week(row: Row) -> int | None:
    written = _WEEK.fullmatch(fold_heading(row[WEEK]))
    if written and int(written[1]) <= LAST_WEEK:
        return int(written[1])
    if row[WEEK]:
        row.fault(WEEK, f'"{row[WEEK]}" is not the number of one week.')
    return None
