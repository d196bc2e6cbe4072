"""Ilios's curriculum reports "Session Objectives" and "Session Offerings"."""

import datetime
import re
from dataclasses import replace

from more_itertools import map_reduce

from journey_contracts.formatting import counted
from journey_curriculum.imports import session_details
from journey_curriculum.imports.durations import bare_number
from journey_curriculum.imports.ilios.tables import remark
from journey_curriculum.imports.rows import COURSE
from journey_curriculum.imports.session_details import HOURS
from journey_curriculum.imports.sessions import DATE, ILIOS_ID, SESSION, TEXT
from journey_files.documents.html.cells import shown_text
from journey_files.spreadsheets.date_cells import DateOrder, dates_in
from journey_files.spreadsheets.grids import UnreadableTable
from journey_files.spreadsheets.tables import Column, Layout, Row, Table, read_table

_LINK = Column("Web link", "Link", longest=2000)
_LOCATION = Column("Location", longest=4000)
_LAYOUT = Layout(
    (
        *(replace(COURSE, required=True), replace(SESSION, required=True)),
        *(replace(TEXT, required=False), replace(DATE, also="First offering,Start date")),
        *(HOURS, session_details.TYPE, session_details.INSTRUCTORS, _LINK, _LOCATION),
    ),
    further=lambda heading: DATE if "offering" in heading.casefold() else None,
    read_cell=shown_text,
)
_IDS = re.compile(r"/courses/(\d+)/sessions/(\d+)")


def read_report(data: bytes, sheet: str | None, order: DateOrder | None) -> Table:
    """As rows of an objective map, with each course's title in the place of its code."""
    table = read_table(data, _LAYOUT, sheet)
    # The other reports have some of these headings, with other meanings.
    if _LINK not in table.headings or not {TEXT, _LOCATION} & table.headings.keys():
        raise UnreadableTable(
            "This is not one of the files from Ilios that can be imported: a Curriculum Inventory "
            'report, or the curriculum report "Session Objectives" or "Session Offerings".'
        )
    if _LOCATION in table.headings:
        table.ignore(_LOCATION)
    course_ids: dict[str, str] = {}
    for row in table.rows:
        _identify(row, course_ids)
    sessions = map_reduce(table.rows, lambda row: row[ILIOS_ID] or row.number).values()
    if TEXT in table.headings:
        table.rows = [row for rows in sessions for row in rows]
        return table
    dates = dates_in(table, [DATE], order)
    table.rows = [
        min(rows, key=lambda row: dates.get((row.number, DATE), datetime.date.max))
        for rows in sessions
    ]
    if repeated := sum(len(rows) > 1 for rows in sessions):
        remark(
            table,
            f"{counted(repeated, 'session has', 'sessions have')} several offerings. A student is "
            "taken to attend one, so only the first gives the date and the hours.",
        )
    for row in table.rows:
        if date := dates.get((row.number, DATE)):
            row.cells = {**row.cells, DATE: date.isoformat()}
    return table


def _identify(row: Row, course_ids: dict[str, str]) -> None:
    """Titles repeat, and a session's link has its id and its course's."""
    title = row.needed(COURSE)
    row.needed(SESSION)
    ids = _IDS.search(row[_LINK])
    if ids is None:
        row.fault(_LINK, "This is no link to a session in Ilios. Download the report again.")
    elif course_ids.setdefault(title, ids[1]) != ids[1]:
        row.fault(COURSE, "Two courses have this title. Run the report for one year at a time.")
    hours = bare_number(row[HOURS])
    # Ilios writes 0 for a session that has no offering yet.
    length = row[HOURS] if hours is None else f"{hours:g} h" if hours else ""
    row.cells = {**row.cells, HOURS: length, ILIOS_ID: ids[2] if ids else ""}
