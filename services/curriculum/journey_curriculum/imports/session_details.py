"""The hours, methods, instructors and keywords that a table gives its sessions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from more_itertools import unique_everseen

from journey_contracts.class_sessions import (
    ASSESSMENT_METHODS,
    hours_of,
    method_label,
    written_hours,
)
from journey_curriculum.imports import durations
from journey_curriculum.imports.methods import methods_in
from journey_curriculum.plans.records import ClassSession, changed
from journey_curriculum.sessions.instructors import Directory, UnclearName
from journey_curriculum.sessions.schemas import MOST_HOURS, MOST_LISTED
from journey_files.imports.schemas import Match
from journey_files.spreadsheets.tables import Column, Row, Table

HOURS = Column(
    "Hours",
    "Contact hours,Session hours,Teaching hours,Hrs,Duration,Duration hours,Duration in hours,"
    "Length,Minutes,Mins,Duration minutes,Duration min,Duration in minutes",
)
START = Column("Start time", "Start,Begins,Begin time,Time,From")
END = Column("End time", "End,Finish,Finish time,Until,To")
INSTRUCTIONAL = Column(
    "Instructional methods",
    "Teaching method,Primary instructional method,Method of instruction,Instruction method,Method",
    longest=4000,
)
ASSESSMENT = Column("Assessment methods", "Method of assessment", longest=4000)
TYPE = Column("Session type", "Event type,Activity type,Format")
INSTRUCTORS = Column(
    "Instructors", "Instructor name,Faculty,Lecturer,Teacher,Presenter,Taught by", longest=20_000
)
KEYWORDS = Column("Keywords", "MeSH terms,MeSH", longest=20_000)
EXPORTED = (HOURS, INSTRUCTIONAL, ASSESSMENT, INSTRUCTORS, KEYWORDS)
ONLY_READ = (START, END, TYPE)

_UNDECIDED = frozenset({"tba", "tbd", "tbc", "?", "none", "staff", "various", "varies"})
_LONGEST_KEYWORD = 255
# Under a heading such as "Duration", no class is as short in minutes or as long in hours.
_HOURS_OR_MINUTES = 12
_LISTS = "instructional_methods", "assessment_methods", "instructors", "keywords"


class RowDetails(NamedTuple):
    hours: float | None
    instructional_methods: Sequence[str]
    assessment_methods: Sequence[str]
    instructors: Sequence[UUID]
    keywords: Sequence[str]

    @property
    def is_empty(self) -> bool:
        return self.hours is None and not any(self)


class DetailsReader:
    def __init__(self, table: Table, directory: Directory) -> None:
        self._directory = directory
        self._unit = _unit_of(table)
        self._instructors: dict[str, list[UUID]] = {}
        self._said: set[str] = set()
        self.matches: dict[str, Match] = {}
        """Who each name in the file was taken to be."""

    def read(self, row: Row) -> RowDetails:
        codes = self._methods(row)
        return RowDetails(
            hours=self._hours(row),
            instructional_methods=[code for code in codes if code not in ASSESSMENT_METHODS],
            assessment_methods=[code for code in codes if code in ASSESSMENT_METHODS],
            instructors=self._taught_by(row),
            keywords=_keywords(row),
        )

    def _hours(self, row: Row) -> float | None:
        if not (text := _cell(row, HOURS)):
            return self._hours_from_times(row)
        number = durations.bare_number(text)
        minutes = durations.minutes_in(text) if number is None else number * (self._unit or 0)
        if number is not None and self._unit is None:
            cure = 'Head the column "Hours" or "Minutes".'
            row.fault(HOURS, f'"{text}" could be hours or minutes. {cure}')
        elif minutes is None or minutes > 60 * MOST_HOURS:
            row.fault(HOURS, f'"{text}" is no length of a session. Write it as 1.5 or 90 min.')
        else:
            if minutes > 60 * 24 and "h" not in text.casefold():
                self._remark_once(row, HOURS, f'"{text}" is read as {minutes / 60:g} hours.')
            return hours_of(minutes)
        return None

    def _hours_from_times(self, row: Row) -> float | None:
        start = _cell(row, START)
        times = [start, _cell(row, END)] if _cell(row, END) else durations.times_in(start)
        has_both = len(times) == 2 and all(times)
        minutes = durations.minutes_between(*times) if has_both else None
        if minutes is None and has_both and ":" in "".join(times):
            cure = "Write them as 9:00 and 14:30, or fill in a column of hours."
            row.fault(START, f'"{times[0]}" to "{times[1]}" is no span within one day. {cure}')
        elif minutes is None and any(times):
            self._remark_once(row, START, "A row without two times of day gives no hours.")
        return minutes and hours_of(minutes)

    def _methods(self, row: Row) -> list[str]:
        codes: list[str] = []
        for column in (INSTRUCTIONAL, ASSESSMENT):
            found = methods_in(_cell(row, column))
            if found is None or (column is ASSESSMENT and {*found} - ASSESSMENT_METHODS.keys()):
                example = "OSCE or AM003" if column is ASSESSMENT else "Lecture or IM013"
                row.fault(
                    column,
                    f'"{row[column]}" is not among the standard {column.heading.lower()}. '
                    f"Give a MedBiquitous name or code, such as {example}.",
                )
            codes += found or ()
        # Schools name their own types of session, such as "Orientation", so this is no fault.
        typed = [] if row[INSTRUCTIONAL] else methods_in(_cell(row, TYPE))
        if typed is None:
            self._remark_once(row, TYPE, f'"{row[TYPE]}" is no standard method, so it gives none.')
        return [*(typed or ()), *codes]

    def _taught_by(self, row: Row) -> list[UUID]:
        listed = row[INSTRUCTORS]
        if listed not in self._instructors:
            self._instructors[listed] = []
            for name in self._directory.names_in(listed):
                if name.casefold() not in _UNDECIDED:
                    self._instructors[listed] += self._identified(row, name)
        return self._instructors[listed]

    def _identified(self, row: Row, name: str) -> list[UUID]:
        try:
            key = self._directory.identify(name)
        except UnclearName as unclear:
            row.fault(INSTRUCTORS, str(unclear))
            return []
        known = self._directory.known.get(key)
        standing = "a new guest" if known is None else "staff" if known.email else "a guest"
        shown = f"{self._directory.name_of(key)} ({standing})"
        self.matches.setdefault(name, Match(row=row.number, written=name, matched_name=shown))
        return [key]

    def _remark_once(self, row: Row, column: Column, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            row.remark(column, message)


def _cell(row: Row, column: Column) -> str:
    return "" if row[column].casefold() in _UNDECIDED else row[column]


def _unit_of(table: Table) -> int | None:
    """The minutes that a bare 1 stands for. None if the column does not show it."""
    heading = table.headings.get(HOURS, HOURS.heading).casefold()
    if "min" in heading:
        return 1
    if re.search(r"hour|hr|\bh\b", heading):
        return 60
    numbers = (durations.bare_number(row[HOURS]) for row in table.rows)
    units = {60 if number <= _HOURS_OR_MINUTES else 1 for number in numbers if number}
    if units == {1}:
        top = Row(table, table.header_row, {})
        top.remark(HOURS, 'Its numbers are read as minutes. If they are not, head it "Hours".')
    return None if len(units) > 1 else max(units, default=60)


def _keywords(row: Row) -> list[str]:
    """Commas separate them only where nothing else does, for "Anemia, Sickle Cell" is one."""
    cell = _cell(row, KEYWORDS)
    parts = re.split(r"[;\n]" if re.search(r"[;\n]", cell) else r"[,|]", cell)
    keywords = [" ".join(part.split()) for part in parts if part.strip()]
    if any(len(keyword) > _LONGEST_KEYWORD for keyword in keywords):
        row.fault(KEYWORDS, f"A keyword has over {_LONGEST_KEYWORD} characters. Shorten it.")
    return keywords


def with_details(
    session: ClassSession, rows: Sequence[Row], details: Mapping[int, RowDetails]
) -> ClassSession:
    """Its rows' lists are joined. What they all leave empty stays as it is."""
    stated: dict[str, object] = {}
    timed = [(row, hours) for row in rows if (hours := details[row.number].hours) is not None]
    if timed:
        first, stated["hours"] = timed[0]
        for row, hours in timed:
            if hours != stated["hours"]:
                cure = "Make them agree, or give the two sessions different titles or dates."
                row.fault(HOURS, f"Row {first.number} has other hours for this session. {cure}")
            elif row[START] and first[START] and row[START] != first[START]:
                cure = "If students attend both, give it another title."
                row.remark(START, f"This repeats row {first.number}, so it counts once. {cure}")
    for name in _LISTS:
        entries = (entry for row in rows for entry in getattr(details[row.number], name))
        if listed := tuple(unique_everseen(entries, lambda entry: str(entry).casefold())):
            stated[name] = listed
        if len(listed) > MOST_LISTED:
            rows[0].fault(None, f"A session has at most {MOST_LISTED} {name}.")
    return changed(session, **stated)


def detail_cells(session: ClassSession, instructors: object) -> Sequence[object]:
    """Under the headings of `EXPORTED`."""
    keywords = "; ".join(session.keywords)
    is_misleading = len(session.keywords) == 1 and re.search("[,|]", keywords)
    return (
        None if session.hours is None else written_hours(session.hours),
        _labels(session.instructional_methods),
        _labels(session.assessment_methods),
        instructors,
        f"{keywords};" if is_misleading else keywords,
    )


def exported_cells(session: ClassSession, directory: Directory) -> Sequence[object]:
    """A guest who has been removed is left out."""
    names = (directory.exported(key) for key in session.instructors if key in directory.known)
    return detail_cells(session, "; ".join(names))


def _labels(codes: Iterable[str]) -> str:
    return "; ".join(map(method_label, codes))
