import datetime
from typing import Annotated
from uuid import UUID

from fastapi import Form

from journey_contracts.base import Name
from journey_contracts.calls.accounts import COURSE_STUDENTS, CourseStudentsRequest
from journey_files.imports import table_import
from journey_files.imports.changes import Changes
from journey_files.imports.schemas import ImportReport
from journey_files.imports.table_import import LARGEST_FORM, TableForm
from journey_files.imports.undo import ImportKind
from journey_files.spreadsheets.tables import Table
from journey_mastery.deps import Deps
from journey_mastery.job_queue_store import lock_attempts
from journey_mastery.result_imports.change_report import RESULTS
from journey_mastery.result_imports.exams_in_file import RowDefaults
from journey_mastery.result_imports.file_reader import LAYOUT
from journey_mastery.result_imports.importer import ResultsImport
from journey_mastery.result_imports.roster import CourseRoster, RosterSystem
from journey_mastery.result_imports.schemas import EarlierResults, NumberedColumns
from journey_mastery.result_imports.undo import undo_results
from journey_runtime import Work
from journey_runtime.http import STAFF, IdempotentContext, Routes
from journey_school.courses import require_course
from journey_school.terms import ended_terms

routes = Routes("attempts")

RESULT_IMPORTS = ImportKind(
    RESULTS, lock_attempts, undo_results, STAFF, find_ended_terms=ended_terms
)


@routes.post("/v1/courses/{course}/result-imports", STAFF, largest_body=LARGEST_FORM)
async def import_results(
    course: UUID,
    sent: TableForm,
    ctx: IdempotentContext[Deps],
    exam: Annotated[Name | None, Form(description="Its name, for rows that give none.")] = None,
    date: Annotated[datetime.date | None, Form(description="For rows that give no time.")] = None,
    system: RosterSystem = None,
    held: Annotated[bool, Form(description="Keep it out of mastery for now.")] = False,
    earlier: Annotated[
        EarlierResults | None,
        Form(description="How it stands to earlier results. By default, that is worked out."),
    ] = None,
    numbered: Annotated[
        NumberedColumns | None,
        Form(description="Whether a column Q1 is the bank's Q1. By default, it asks if in doubt."),
    ] = None,
) -> ImportReport:
    """A row for each answer, or for each student. A corrected file replaces the earlier one."""
    await require_course(ctx, course)
    students = await ctx.call_as_user(COURSE_STUDENTS, CourseStudentsRequest(course=course))
    ended = await ended_terms(ctx)
    defaults = RowDefaults(exam, date, ctx.caller.zone, sent.date_order)

    async def take(work: Work[Deps], table: Table, changes: Changes) -> None:
        roster = CourseRoster(course, students, table.rows, system)
        await ResultsImport(
            work, table, changes, course, roster, defaults, earlier, held, numbered, ended
        ).take()

    options = course, exam, date, system, held, earlier, numbered
    return await table_import.run_import(ctx, sent, RESULTS, LAYOUT, take, options, course=course)
