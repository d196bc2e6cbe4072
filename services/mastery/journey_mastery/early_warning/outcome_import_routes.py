"""Importing who passed and who failed, for early warning to learn from."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import partial
from uuid import UUID

from pydantic import TypeAdapter

from journey_contracts.calls.accounts import COURSE_STUDENTS, CourseStudentsRequest
from journey_files.imports import table_import
from journey_files.imports.changes import Cells, Changes
from journey_files.imports.schemas import ImportReport
from journey_files.imports.table_import import LARGEST_FORM, TableForm
from journey_files.imports.undo import ImportKind, Undo
from journey_files.spreadsheets.date_cells import DateOrder, dates_in
from journey_files.spreadsheets.tables import Column, Layout, Table
from journey_mastery.deps import Deps
from journey_mastery.early_warning import store
from journey_mastery.early_warning.store import CourseOutcome
from journey_mastery.job_queue_store import Forecast, lock_attempts
from journey_mastery.result_imports.roster import STUDENT, CourseRoster, RosterSystem
from journey_runtime import Work
from journey_runtime.http import ADMIN, IdempotentContext, Routes
from journey_school.courses import require_course

routes = Routes("early warning")

_OUTCOMES = "outcomes"
_DATE = Column("Date", "End date, Course end, Exam date, Decided on", required=True)
_OUTCOME = Column("Outcome", "Result, Final result, Passed, Status", required=True)
_LAYOUT = Layout((STUDENT, _DATE, _OUTCOME), "Outcomes")
_FAILED = dict.fromkeys(
    ("fail", "failed", "f", "no", "false", "withdrawn", "withdrew"), True
) | dict.fromkeys(
    ("pass", "passed", "p", "yes", "true", "distinction", "honors", "honours", "high pass"), False
)
_ALIKE = 0.9
_STORED = TypeAdapter[CourseOutcome | None](CourseOutcome | None)


@routes.post("/v1/courses/{course}/outcome-imports", ADMIN, largest_body=LARGEST_FORM)
async def import_outcomes(
    course: UUID, sent: TableForm, ctx: IdempotentContext[Deps], system: RosterSystem = None
) -> ImportReport:
    """Who passed and who failed, for early warning to learn from. One class shares one date."""
    await require_course(ctx, course)
    students = await ctx.call_as_user(COURSE_STUDENTS, CourseStudentsRequest(course=course))
    today = datetime.now(ctx.caller.zone).date()

    async def take(work: Work, table: Table, changes: Changes) -> None:
        await lock_attempts(work)
        roster = CourseRoster(course, students, table.rows, system)
        stated, rows = _read(table, roster, sent.date_order, today)
        table_import.refuse_faults(table)
        record = partial(changes.record, _OUTCOMES, label="Outcome")
        stored = await store.outcomes_of(work, course)
        others = {day: failed_by for day, failed_by in stored.items() if day not in stated}
        for day, failed_by in stated.items():
            was_on = day if day in stored else _misdated(failed_by, others)
            earlier = stored[was_on] if was_on else {}
            others = {other: outcomes for other, outcomes in others.items() if other != was_on}
            is_replaced = 2 * len(failed_by.keys() & earlier.keys()) > len(earlier)
            for student in {**failed_by, **(earlier if is_replaced else {})}:
                before = None
                if student in earlier:
                    before = CourseOutcome(was_on or day, earlier[student])
                after = CourseOutcome(day, failed_by[student]) if student in failed_by else None
                row = rows.get((day, student), 0)
                if record(before, after, _cells, key=student, row=row, matched_to=student):
                    await store.replace_outcome(work, course, student, before, after)
        await work.queue_unless_waiting(Forecast())

    options = [course, system]
    return await table_import.run_import(
        ctx, sent, _OUTCOMES, _LAYOUT, take, options, course=course
    )


def _cells(outcome: CourseOutcome) -> Cells:
    return {"Date": outcome.day, "Outcome": "fail" if outcome.failed else "pass"}


def _read(
    table: Table, roster: CourseRoster, order: DateOrder | None, today: date
) -> tuple[dict[date, dict[UUID, bool]], dict[tuple[date, UUID], int]]:
    """Whether each student failed, by day, and the row that says so."""
    days = dates_in(table, [_DATE], order)
    stated: dict[date, dict[UUID, bool]] = {}
    rows = {}
    for row in table.rows:
        student = roster.find(row[STUDENT])
        if row.needed(STUDENT) and student is None:
            roster.refuse(row)
        failed = row.one_of(_OUTCOME, _FAILED, "pass or fail") if row.needed(_OUTCOME) else None
        day = days.get((row.number, _DATE)) if row.needed(_DATE) else None
        if day and day > today:
            row.fault(_DATE, f"{day} is in the future. Give the day on which it was decided.")
        elif day and student and failed is not None:
            rows[day, student] = row.number
            if stated.setdefault(day, {}).setdefault(student, failed) != failed:
                row.fault(_OUTCOME, "An earlier row gives this student another outcome.")
    return stated, rows


def _misdated(new: Mapping[UUID, bool], others: Mapping[date, Mapping[UUID, bool]]) -> date | None:
    """The day that this same class is stored under. A student who repeats is in another class."""
    for day, old in others.items():
        alike = sum(old.get(student) == failed for student, failed in new.items())
        if alike > 1 and alike >= _ALIKE * max(len(new), len(old)):
            return day
    return None


async def _undo_outcomes(work: Work, undo: Undo) -> None:
    (course,) = undo.record.courses
    stored = await store.outcomes_of(work, course)
    for change in undo.changes:
        student = UUID(change.key)
        before = _STORED.validate_python(change.before)
        after = _STORED.validate_python(change.after)
        days = {outcome.day for outcome in (before, after) if outcome}
        present = {
            CourseOutcome(day, stored[day][student])
            for day in days
            if student in stored.get(day, ())
        }
        if present == ({after} if after else set()):
            await store.replace_outcome(work, course, student, after, before)
        else:
            undo.keep(change)
    await work.queue_unless_waiting(Forecast())


OUTCOME_IMPORTS = ImportKind(_OUTCOMES, lock_attempts, _undo_outcomes)
