"""Finds sessions and objectives by rule, and adds those that Claude noted, if it was asked."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.documents import Chunk, DocumentKind
from journey_contracts.syllabi import Syllabus
from journey_extract.reading.proposal import Plans
from journey_extract.syllabi.assembly import assemble
from journey_extract.syllabi.findings import Aim, Meeting
from journey_extract.syllabi.kinds import is_syllabus
from journey_extract.syllabi.lines import Line, lines_of
from journey_extract.syllabi.lists import listings
from journey_extract.syllabi.noted import add_noted
from journey_extract.syllabi.objectives import aims_of
from journey_extract.syllabi.schedule import Schedule
from journey_extract.syllabi.tables import read_rows
from journey_extract.syllabi.titles import PART, is_no_class


def read_syllabus(
    chunks: Sequence[Chunk],
    kind: DocumentKind,
    document: UUID | None = None,
    plans: Mapping[UUID, Plans] | None = None,
) -> Syllabus:
    """The document's id keeps the ids of its sessions and objectives apart from all others."""
    lines = lines_of(chunks)
    meetings, aims = find(lines)
    add_noted(lines, plans or {}, meetings, aims)
    if is_syllabus(lines, kind, meetings):
        return assemble(document, lines, meetings, aims)
    return assemble(document, lines, None, [aim for aim in aims if not aim.is_implied])


def find(lines: Sequence[Line]) -> tuple[list[Meeting], list[Aim]]:
    rows = list(read_rows(lines))
    schedule = Schedule.of(lines, {line.number: meetings for line, meetings, _ in rows})
    aims = [aim for listing in listings(lines) for aim in aims_of(listing)]
    aims += [aim for _, _, in_row in rows for aim in in_row]
    aims.sort(key=lambda aim: aim.line.number)
    for aim in aims:
        aim.meeting = aim.meeting or schedule.owners.get(aim.line.number)
    if any(not (aim.is_summary or aim.meeting) for aim in aims):
        aims = [aim for aim in aims if aim.meeting or not aim.is_summary]
    taught = {aim.meeting for aim in aims}
    meetings = [
        meeting
        for meeting in schedule.meetings
        if meeting in taught or _is_a_class(meeting, schedule)
    ]
    return meetings, aims


def _is_a_class(meeting: Meeting, schedule: Schedule) -> bool:
    if schedule.holds_others(meeting) or (PART.match(meeting.label) and not meeting.date):
        return False
    return not is_no_class(meeting.title) if meeting.title else bool(meeting.label)
