import asyncio
import datetime
import unicodedata
from collections.abc import Container
from typing import Annotated
from uuid import UUID

from fastapi import Form

from journey_contracts.attempts import Attempt
from journey_contracts.base import Name, derived_id
from journey_contracts.items import LETTERS
from journey_files import exchange
from journey_files.date_cells import moments_in
from journey_files.exchange import LARGEST_FORM, Counts, ImportReport, SentTable, TableForm
from journey_files.tables import Row, Table, folded
from journey_mastery.attempts.intake import Intake, Origin, standing
from journey_mastery.attempts.results import EXAM, LAYOUT, TIME, Marked, marks_in
from journey_mastery.attempts.roster import STUDENT, Roster, visible_students
from journey_mastery.copies.items import Edition, items_by_id
from journey_runtime.http.calls import CreatingCall
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.work import Work

routes = Routes("attempts")

RosterSystem = Annotated[
    Name | None, Form(description="Whose ids the students have. By default, the best match.")
]
_YEARS = range(1970, 2200)
# Those that were imported before their student was known. They keep their ids, or would double.
_SITTINGS = """
    SELECT ARRAY(SELECT DISTINCT left(outside_id, 36) FROM attempts WHERE student_alias = ANY(
        ARRAY(SELECT id FROM aliases WHERE kind = 'student' AND own IS NULL AND name = ANY($1))))
"""


@routes.post("/v1/courses/{course}/result-imports", STAFF, largest_body=LARGEST_FORM)
async def import_results(
    course: UUID,
    sent: TableForm,
    call: CreatingCall,
    exam: Annotated[Name | None, Form(description="Its name, for rows that give none.")] = None,
    date: Annotated[datetime.date | None, Form(description="For rows that give no time.")] = None,
    system: RosterSystem = None,
    held: Annotated[bool, Form(description="Keep it out of mastery for now.")] = False,
) -> ImportReport:
    """A row for each answer, or for each student. The same exam again corrects what has changed."""
    await call.require_course(course)
    students = await visible_students(call)

    async def take(work: Work, table: Table, counts: Counts) -> None:
        roster, intake = Roster(students, table.rows, system), Intake(work)
        earlier = set(await work.db.fetchval(_SITTINGS, [row[STUDENT] for row in table.rows]))
        query = "SELECT ARRAY(SELECT outside_id FROM items WHERE course = $1 AND outside_id <> '')"
        marks = await asyncio.to_thread(
            list, marks_in(table, await work.db.fetchval(query, course))
        )
        read = await asyncio.to_thread(
            _attempts, table, marks, sent, roster, earlier, exam, date, held
        )
        exchange.refuse_faults(table)
        origin = Origin(f"imports/{course}", roster.system, course)
        await asyncio.to_thread(intake.add, origin, (attempt for _, attempt in read))
        before, entries = standing(await intake.logged()), intake.entries
        intake.entries = []
        for entry in entries:
            was = before.get(entry.id)
            if counts.count("attempts", was and was.digest, entry.digest):
                intake.entries.append(entry._replace(revision=was.revision + 1 if was else 1))
        await intake.take()
        items = await items_by_id(work, list(filter(None, intake.targets.values())))
        waiting = {key: alias for alias, key in intake.aliases.items() if not intake.targets[key]}
        for (row, attempt), entry in zip(read, entries, strict=True):
            if item := intake.targets[entry.item_alias]:
                _check_option(row, attempt, items[item].edition(entry.item_version, entry.at))
            for alias in filter(None, (waiting.pop(it, None) for it in entry[4:6])):
                known = f'No one {alias.kind} is known as "{alias.name}".'
                row.remark(None, f"{known} Its attempts wait until an admin links it.")

    options = course, exam, date, system, held
    return await exchange.run_import(call, sent, "results", LAYOUT, take, options)


def _check_option(row: Row, attempt: Attempt, edition: Edition) -> None:
    """Or Y and N, meant as right and wrong, would both count as wrong."""
    if (
        attempt.option
        and attempt.score is None
        and attempt.option not in LETTERS[: edition.options]
    ):
        known = f"{attempt.item} has the options A to {LETTERS[edition.options - 1]}"
        row.fault(None, f'{known}, and no "{attempt.option}". Write right and wrong as 1 and 0.')


def _attempts(
    table: Table,
    marks: list[Marked],
    sent: SentTable,
    roster: Roster,
    earlier: Container[str],
    exam: str | None,
    date: datetime.date | None,
    held: bool,
) -> list[tuple[Row, Attempt]]:
    table.rows = list({each.row.number: each.row for each in marks}.values())
    times = moments_in(table, TIME, sent.date_order)
    default = datetime.datetime.combine(date, datetime.time(), datetime.UTC) if date else None
    students = {row.number: _student(row, roster) for row in table.rows}
    attempts: dict[str, tuple[Row, Attempt]] = {}
    for mark in marks:
        row, at = mark.row, times.get(mark.row.number, default)
        name, student = row[EXAM] or exam, students[row.number]
        if name is None:
            Row(table, 0, {}).fault(None, "Give the exam's name as `exam`, or in a column.")
        elif at is None and not row[TIME]:
            Row(table, 0, {}).fault(None, "Give the exam's day as `date`, or in a column.")
        elif at and at.year not in _YEARS:
            row.fault(TIME, f"The year {at.year} can't be right.")
        elif at and student and mark.item and (mark.option or mark.score is not None):
            attempt = _attempt(mark, student, name, at, held, earlier)
            first, same = attempts.setdefault(attempt.id, (row, attempt))
            if same != attempt:
                row.fault(None, f"Row {first.number} has another answer by this student to it.")
    return list(attempts.values())


def _student(row: Row, roster: Roster) -> str:
    found, name = roster.find(row), row.needed(STUDENT)
    if found is None and "@" in name:
        row.fault(STUDENT, f'No student of yours has the address "{name}".')
    return str(found or name)


def _attempt(
    mark: Marked,
    student: str,
    exam: str,
    at: datetime.datetime,
    held: bool,
    earlier: Container[str],
) -> Attempt:
    """Its id has the year, as next year's exam will have the same name."""
    sitting = derived_id(folded(exam), at.year, mark.row[STUDENT])
    if str(sitting) not in earlier:
        sitting = derived_id(folded(exam), at.year, student)
    return Attempt(
        id=f"{sitting}/{mark.item}"[:255],
        student=student,
        item=mark.item,
        exam=f"{unicodedata.normalize('NFC', exam)[:240]} ({at.year})",
        time=at,
        option=mark.option,
        score=mark.score,
        held=held,
    )
