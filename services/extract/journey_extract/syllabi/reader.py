"""Finds sessions and objectives by rule, and adds those that Claude noted, if it was asked."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.documents import Chunk, DocumentKind
from journey_contracts.syllabi import Syllabus
from journey_extract.reading.proposal import Plans
from journey_extract.syllabi.assembly import assemble
from journey_extract.syllabi.findings import FoundObjective, FoundSession
from journey_extract.syllabi.lines import DocumentLine, lines_of
from journey_extract.syllabi.llm_notes import add_noted
from journey_extract.syllabi.objective_lists.lists import objective_lists
from journey_extract.syllabi.objective_lists.sub_points import objectives_of
from journey_extract.syllabi.sessions.schedule import Schedule
from journey_extract.syllabi.sessions.titles import PART, is_no_class
from journey_extract.syllabi.sessions.unnumbered import unnumbered_sessions
from journey_extract.syllabi.tables import read_rows
from journey_text.syllabus_signs import SyllabusSigns


def read_syllabus(
    chunks: Sequence[Chunk],
    kind: DocumentKind,
    document: UUID | None = None,
    plans: Mapping[UUID, Plans] | None = None,
) -> Syllabus:
    """The document's id keeps the ids of its sessions and objectives apart from all others."""
    lines = lines_of(chunks)
    sessions, objectives = find(lines)
    add_noted(lines, plans or {}, sessions, objectives)
    if lines and (kind is DocumentKind.SYLLABUS or SyllabusSigns.of(chunks).describes_a_course):
        return assemble(document, lines, sessions, objectives)
    stated = [objective for objective in objectives if not objective.is_implied]
    return assemble(document, lines, None, stated)


def find(lines: Sequence[DocumentLine]) -> tuple[list[FoundSession], list[FoundObjective]]:
    rows = list(read_rows(lines))
    in_rows = {line.number: sessions for line, sessions, _ in rows}
    objectives = [found for listing in objective_lists(lines) for found in objectives_of(listing)]
    schedule = Schedule.of(lines, in_rows)
    if not any(_is_a_class(session, schedule) for session in schedule.sessions):
        schedule = Schedule.of(lines, in_rows, unnumbered_sessions(lines, objectives))
    objectives += [objective for _, _, in_row in rows for objective in in_row]
    objectives.sort(key=lambda objective: objective.line.number)
    for objective in objectives:
        objective.session = objective.session or schedule.owners.get(objective.line.number)
    if any(not (objective.is_summary or objective.session) for objective in objectives):
        objectives = [found for found in objectives if found.session or not found.is_summary]
    taught = {objective.session for objective in objectives}
    sessions = [
        session
        for session in schedule.sessions
        if session in taught or _is_a_class(session, schedule)
    ]
    return sessions, objectives


def _is_a_class(session: FoundSession, schedule: Schedule) -> bool:
    if schedule.holds_others(session) or (PART.match(session.label) and not session.date):
        return False
    return not is_no_class(session.title) if session.title else bool(session.label)
