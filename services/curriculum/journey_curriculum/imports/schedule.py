"""A schedule: a row for each session, with no objectives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from journey_curriculum.imports import session_details
from journey_curriculum.imports.rows import COURSE
from journey_curriculum.imports.sessions import DATE, SECTION, SESSION, WEEK
from journey_curriculum.imports.unattended import GROUP, STATUS, drop_unattended
from journey_curriculum.plans.plan import Plan
from journey_curriculum.sessions.instructors import Directory
from journey_files.documents.html.cells import shown_text
from journey_files.imports.table_import import UploadedTable, read_upload
from journey_files.spreadsheets.grids import UnreadableTable
from journey_files.spreadsheets.tables import Layout, Table

_TITLE = replace(SESSION, also=f"{SESSION.also},Title,Event title,Topic", required=True)
_TYPE = replace(session_details.TYPE, also=f"{session_details.TYPE.also},Type")
COLUMNS = (COURSE, SECTION, _TITLE, WEEK, DATE, *session_details.EXPORTED)
LAYOUT = Layout(
    (*COLUMNS, session_details.START, session_details.END, _TYPE, STATUS, GROUP),
    "Sessions,Schedule,Timetable",
    read_cell=shown_text,
)


def read_schedule(upload: UploadedTable) -> Table:
    table = read_upload(upload, "sessions", LAYOUT)
    # Where the real header has no title, a row whose method is "Lecture" passes for the header.
    if len(table.headings) == 1 and table.ignored and table.header_row > 1:
        raise UnreadableTable('No row near the top has the heading "Session".')
    drop_unattended(table)
    return table


def session_rows(plan: Plan, directory: Directory) -> Iterator[Sequence[object]]:
    """Those that have been approved."""
    for session in plan.ordered_sessions:
        if session.is_approved:
            where = plan.sections[session.section].name, session.title, session.week, session.date
            yield plan.course.code, *where, *session_details.exported_cells(session, directory)
