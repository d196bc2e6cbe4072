"""Importing a table over HTTP. A dry run does all that a real one does, and then rolls back."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Form, UploadFile

from journey_contracts.base import Name, storable
from journey_contracts.formatting import counted
from journey_files.imports import store
from journey_files.imports.changes import Changes
from journey_files.imports.consent import MOST_LISTED, Consent, ConsentForm, preview_of
from journey_files.imports.file_kinds import refuse_another_kind, refuse_unread_kind
from journey_files.imports.names import Names, with_people
from journey_files.imports.routes import HISTORY_OF
from journey_files.imports.schemas import ImportReport
from journey_files.spreadsheets.date_cells import DateOrder
from journey_files.spreadsheets.grids import MAX_SHEET_BYTES, UnreadableTable
from journey_files.spreadsheets.tables import Layout, Table, read_table
from journey_runtime import Problem, Work
from journey_runtime.failures.problems import Fault
from journey_runtime.http import RequestContext
from journey_school.people import names_of

LARGEST_FORM = MAX_SHEET_BYTES + 1024**2


@dataclass(frozen=True)
class UploadedTable:
    data: bytes
    filename: str
    consent: Consent
    sheet: str | None
    date_order: DateOrder | None


async def _uploaded_table(
    file: UploadFile,
    consent: ConsentForm,
    sheet: Annotated[Name | None, Form(description="Where several have the columns.")] = None,
    date_order: Annotated[DateOrder | None, Form(description="Where no date shows it.")] = None,
) -> UploadedTable:
    name = storable(file.filename or "")[-255:]
    return UploadedTable(await file.read(), name, consent, sheet, date_order)


TableForm = Annotated[UploadedTable, Depends(_uploaded_table)]
# For a kind of file that no one layout describes.
TableReader = Callable[[UploadedTable], Table]


class _DryRun(Exception):
    def __init__(self, report: ImportReport) -> None:
        self.report = report


def refuse_faults(table: Table) -> None:
    if faults := _in_order(table.faults):
        first = faults[0]
        where = ", ".join(filter(None, [f"row {first.row}" if first.row else None, first.column]))
        if faults[1:]:
            place = f" is in {where}" if where else ""
            lead = f"Faults: {len(faults):,}. The first{place}: "
        else:
            lead = f"The fault is in {where}: " if where else ""
        detail = f"Nothing was imported. {lead}{first.message}"
        raise Problem(422, "faulty-table", detail, faults=faults[:MOST_LISTED])


async def run_import(
    ctx: RequestContext,
    upload: UploadedTable,
    kind: str,
    layout: Layout | TableReader,
    apply_rows: Callable[[Work[Any], Table, Changes], Awaitable[None]],
    options: object = None,
    *,
    course: UUID | None = None,
    names: Names = names_of,
    prepare: Callable[[Table], Awaitable[None]] | None = None,
) -> ImportReport:
    """All or nothing: if `apply_rows` leaves a fault in the table, what it wrote is rolled back.

    So it is if it does something else than was shown, or something that was not confirmed.
    `prepare` asks other services for what the table needs, before the transaction begins.
    """
    table = await asyncio.to_thread(read_upload, upload, kind, layout)
    if prepare:
        await prepare(table)
    digest = sha256(upload.data).hexdigest()
    consent = upload.consent
    request = [digest, kind, upload.sheet, upload.date_order, options]

    async def create(work: Work) -> ImportReport:
        changes = Changes()
        changes.courses.update(filter(None, [course]))
        await apply_rows(work, table, changes)
        refuse_faults(table)
        report = ImportReport(
            **dict(preview_of(changes, consent, request)),
            id=changes.import_id if consent.apply else None,
            history=HISTORY_OF[ctx.runtime.name],
            applied=consent.apply,
            sheet=table.sheet,
            rows=len(table.rows),
            counts=changes.tallies(),
            ignored_columns=table.ignored,
            remarks=_in_order(table.remarks)[:MOST_LISTED],
        )
        if report.id is None:
            raise _DryRun(report)
        await store.add_import(work, kind, upload.filename, digest, changes)
        detail = f"{counted(report.rows, 'row')}, {counted(report.total_changes, 'change')}"
        work.audit(f"{kind}.imported", report.id, upload.filename, course=course, detail=detail)
        return report

    try:
        report = await ctx.idempotent(
            [digest, consent.apply, upload.sheet, upload.date_order, options], create
        )
    except _DryRun as ended:
        report = ended.report
    # Only now, as the reply that `idempotent` keeps must hold no name.
    changes = await with_people(ctx, report.changes, names)
    matches = await with_people(ctx, report.matches, names)
    remarks = report.remarks
    if table.encoding_warning:
        remarks = [Fault(row=0, column=None, message=table.encoding_warning), *remarks]
    named = {"changes": tuple(changes), "matches": tuple(matches), "remarks": remarks}
    return report.model_copy(update=named)


def read_upload(upload: UploadedTable, kind: str, layout: Layout | TableReader) -> Table:
    if not isinstance(layout, Layout):
        return layout(upload)
    try:
        table = read_table(upload.data, layout, upload.sheet)
    except UnreadableTable:
        refuse_unread_kind(kind, upload.data)
        raise
    refuse_another_kind(kind, [*table.headings.values(), *table.ignored])
    return table


def _in_order(faults: Iterable[Fault]) -> list[Fault]:
    return sorted(dict.fromkeys(faults), key=lambda fault: fault.row)
