"""Reads the sessions and objectives of tables, by what their columns are called."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from journey_extract.syllabi.findings import FoundObjective, FoundSession
from journey_extract.syllabi.lines import DocumentLine
from journey_extract.syllabi.objective_lists.competency_codes import codes_in, group_codes
from journey_extract.syllabi.objective_lists.cues import lead_in, title_cue
from journey_extract.syllabi.objective_lists.list_items import ListEntry, split_inline
from journey_extract.syllabi.sessions.titles import count, parts_of, session_title
from journey_files.text.dates import date_in_column, find_date, month_named, weekday_of

# A table's title is in the first of these columns that holds words.
_TITLES = (
    r"(?:\w+ )?(?:titles?|topics?|subjects?|themes?)\b.*",
    r"(?:class(?:es)?|lectures?|sessions?|seminars?|didactics?)(?: name|/\w+)?",
    r"(?:\w+ )?(?:content|activity|activities|focus|description|event|module|unit|case)",
)
_WEEK = r"(?:weeks?|wk)\.?(?: ?(?:#|no\.?|number))?"
_DATE = r"(?:(?!due)\w+ ?(?:[/&,]|and)? ?)?dates?\b(?! due).*|when|week (?:of|beginning|commencing)"
_NUMBER = r"#|no\.?|(?:session|lecture|class)(?: ?(?:#|no\.?|number))?"
# What kind of session it is, which names it only if nothing else does.
_FORMAT = re.compile(
    r"(?:lecture|lab(?:oratory)?|seminar|tutorial|workshop|small.group|[ptc]bl|[ap]m)s?(?: \w)?",
    re.IGNORECASE,
)
_LONGEST_HEADER = 60


@dataclass
class _Table:
    header: DocumentLine
    titles: list[int] = field(default_factory=list)
    week: int | None = None
    date: int | None = None
    day: int | None = None
    number: int | None = None
    objectives: int | None = None
    weekdays: list[int] = field(default_factory=list)
    """The columns of a timetable that has one for each day."""
    month: str = ""
    """The last cell that named one."""
    last: FoundSession | None = None

    @property
    def is_schedule(self) -> bool:
        when = (self.week, self.date, self.day, self.number)
        return bool(self.titles) and any(column is not None for column in when)


def read_rows(
    lines: Sequence[DocumentLine],
) -> Iterator[tuple[DocumentLine, list[FoundSession], list[FoundObjective]]]:
    table: _Table | None = None
    since_row = 0
    for line in lines:
        if not line.cells:
            # A row of one merged cell, or a page's footnote, looks like any line.
            since_row += 1
            if line.depth or since_row > 2:
                table = None
            continue
        since_row = 0
        if header := _header(line):
            # A header that is repeated on a new page begins no new table.
            table = table if table and table.header.text == line.text else header
        elif table is None:
            yield line, list(_unheaded(line)), list(_labelled_objectives(line))
        elif table.weekdays:
            yield line, list(_timetabled(table, line)), []
        else:
            session = _session(table, line)
            is_new = session is not None and session is not table.last
            table.last = session or table.last
            objectives = _column_objectives(table, line, session)
            yield line, [session] if session and is_new else [], objectives


def _header(line: DocumentLine) -> _Table | None:
    names = [cell.strip(" *:").lower() for cell in line.cells]

    def column(pattern: str) -> int | None:
        return next((at for at, name in enumerate(names) if re.fullmatch(pattern, name)), None)

    table = _Table(line, week=column(_WEEK), date=column(_DATE), day=column("days?"))
    days = [at for at, name in enumerate(names) if weekday_of(name) is not None]
    if len(days) >= 3:
        return replace(table, weekdays=days)
    long_cells = (ListEntry.of(cell) for cell in line.cells if len(cell) > 25)
    if find_date(line.text) or any(cell.is_task for cell in long_cells):
        return None
    for at, name in enumerate(names):
        cue = title_cue(name) or lead_in(name, expected=True)
        if cue and not cue.rest and (cue.sure or "objective" in name):
            table.objectives = at
            break
    if max(map(len, names)) > _LONGEST_HEADER and table.objectives is None:
        return None
    table.titles = [title for title in map(column, _TITLES) if title is not None]
    # Beside a session's name, "Topics" lists what the session covers.
    if (named := column(_TITLES[1])) is not None and column(r"topics\b.*") is not None:
        table.titles.insert(0, named)
    table.number = column(_NUMBER)
    return table if table.is_schedule or table.objectives is not None else None


def _cell(line: DocumentLine, column: int | None) -> str:
    return line.cells[column] if column is not None and column < len(line.cells) else ""


def _session(table: _Table, line: DocumentLine) -> FoundSession | None:
    if not table.is_schedule:
        return None
    titles = (parts_of(_cell(line, column)) for column in table.titles)
    worded = [candidate for candidate in titles if re.search(r"[^\W\d]{2}", candidate.text)]
    title = min(worded, key=lambda candidate: bool(_FORMAT.fullmatch(candidate.text)), default=None)
    when = _cell(line, table.date) or _cell(line, table.day)
    date = date_in_column(when, table.month) if table.date is not None else find_date(when)
    if month_named(when):
        table.month = when
    if title is None:
        return None if when or _cell(line, table.week) else table.last
    week_cell = _cell(line, table.week)
    date = date or find_date(week_cell) or title.date
    if date and date.weekday is None:
        date = replace(date, weekday=weekday_of(_cell(line, table.day)))
    week = count(week_cell.replace(date.text, "") if date else week_cell)
    week = next((w for w in (week, title.week, parts_of(when).week) if w is not None), None)
    last = table.last
    if last and table.week is not None and not week_cell:
        week = last.week
    if last and not when and not date and week == last.week:
        date = last.date
    # A cell that is merged downward is repeated on each of its rows.
    if last and (last.title, last.week, last.date) == (title.text, week, date):
        return last
    number = _cell(line, table.number)
    label = title.label or (f"session {number}" if number.isdigit() else parts_of(number).label)
    return FoundSession(title.text, line, week, date, label, f"table {table.header.text}")


def _timetabled(table: _Table, line: DocumentLine) -> Iterator[FoundSession]:
    week = count(_cell(line, table.week)) if table.week is not None else None
    for column in table.weekdays:
        title = parts_of(_cell(line, column))
        date = title.date or find_date(table.header.cells[column])
        if re.search(r"[^\W\d]{2}", title.text):
            known = week if week is not None else parts_of(line.cells[0]).week
            yield FoundSession(title.text, line, known, date, listing="timetable")


def _unheaded(line: DocumentLine) -> Iterator[FoundSession]:
    """A row that says for itself what it is: "Week 1 | 3 March | The nephron"."""
    for end in range(1, len(line.cells) + 1):
        title = session_title(": ".join(line.cells[:end]))
        if title is None:
            return
        if title.text:
            yield FoundSession(title.text, line, title.week, title.date, title.label, "rows")
            return


def _column_objectives(
    table: _Table, line: DocumentLine, session: FoundSession | None
) -> list[FoundObjective]:
    others = [cell for at, cell in enumerate(line.cells) if at != table.objectives]
    codes = tuple(code for cell in others for code in codes_in(cell) or group_codes(cell))
    return [
        FoundObjective(item.text, line, item.codes or codes, session=session)
        for item in _items(_cell(line, table.objectives))
    ]


def _labelled_objectives(line: DocumentLine) -> Iterator[FoundObjective]:
    """A row that begins with "Objectives" or a competency, or any row under such a heading."""
    label, *cells = line.cells
    cues = [title_cue(label), *map(title_cue, line.headings[-1:])]
    codes = tuple(code for cell in line.cells for code in codes_in(cell))
    if codes_in(label) or any(cue and cue.sure for cue in cues):
        for item in _items(max(cells if cues[0] else line.cells, key=len)):
            yield FoundObjective(item.text, line, item.codes or codes)


def _items(cell: str) -> Iterator[ListEntry]:
    cue = lead_in(cell, expected=True)
    text = cue.rest.lstrip("; ") if cue and cue.rest else cell
    return (item for item in map(ListEntry.of, split_inline(text)) if item.is_task)
