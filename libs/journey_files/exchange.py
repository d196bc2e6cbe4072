"""Imports and exports over HTTP. A dry run does all that a real one does, and then rolls back."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated

from fastapi import Depends, Form, Response, UploadFile

from journey_contracts.base import Model, Name, derived_id, storable
from journey_contracts.reports import ActionAudited
from journey_files.date_cells import DateOrder
from journey_files.grids import MAX_SHEET_BYTES
from journey_files.tables import Layout, Table, read_table
from journey_files.writing import csv_file
from journey_runtime.http.calls import RouteCall
from journey_runtime.http.problems import Fault, Problem
from journey_runtime.http.routes import file_reply
from journey_runtime.work import Work

LARGEST_FORM = MAX_SHEET_BYTES + 1024**2
CSV = "text/csv"
CSV_REPLY = file_reply(CSV)
_MOST_LISTED = 200


class Tally(Model):
    added: int = 0
    changed: int = 0
    unchanged: int = 0


class ImportReport(Model):
    applied: bool
    """False for a dry run, which changes nothing."""
    sheet: str | None
    rows: int
    counts: dict[str, Tally]
    """By kind of thing."""
    ignored_columns: list[str]
    remarks: list[Fault]
    """What was left as it is, or is worth a look. The first 200."""


@dataclass
class Counts:
    _counted: dict[str, Counter[str]] = field(default_factory=dict)

    def count(self, kind: str, before: object, after: object) -> bool:
        """Whether there is something to save. What is new has None before."""
        change = "added" if before is None else "unchanged" if before == after else "changed"
        self._counted.setdefault(kind, Counter())[change] += 1
        return change != "unchanged"

    def tallies(self) -> dict[str, Tally]:
        return {kind: Tally(**counted) for kind, counted in self._counted.items()}


@dataclass(frozen=True)
class SentTable:
    data: bytes
    filename: str
    apply: bool
    sheet: str | None
    date_order: DateOrder | None


async def _sent_table(
    file: UploadFile,
    apply: Annotated[bool, Form(description="Without it, this is a dry run.")] = False,
    sheet: Annotated[Name | None, Form(description="Where several have the columns.")] = None,
    date_order: Annotated[DateOrder | None, Form(description="Where no date shows it.")] = None,
) -> SentTable:
    name = storable(file.filename or "")[-255:]
    return SentTable(await file.read(), name, apply, sheet, date_order)


TableForm = Annotated[SentTable, Depends(_sent_table)]


class _DryRun(Exception):
    def __init__(self, report: ImportReport) -> None:
        self.report = report


def refuse_faults(table: Table) -> None:
    if faults := _in_order(table.faults):
        first, count = faults[0], len(faults)
        where = f"row {first.row}" + (f", {first.column}" if first.column else "")
        detail = (
            f"Nothing was imported. Faults: {count:,}. The first is in {where}: {first.message}"
        )
        raise Problem(422, "faulty-table", detail, faults=faults[:_MOST_LISTED])


async def run_import(
    call: RouteCall,
    sent: SentTable,
    kind: str,
    layout: Layout,
    take: Callable[[Work, Table, Counts], Awaitable[None]],
    options: object = None,
) -> ImportReport:
    """All or nothing: if `take` leaves a fault in the table, what it wrote is rolled back."""
    table = await asyncio.to_thread(read_table, sent.data, layout, sent.sheet)
    digest = sha256(sent.data).hexdigest()

    async def create(work: Work) -> ImportReport:
        counts = Counts()
        await take(work, table, counts)
        refuse_faults(table)
        report = ImportReport(
            applied=sent.apply,
            sheet=table.sheet,
            rows=len(table.rows),
            counts=counts.tallies(),
            ignored_columns=table.ignored,
            remarks=_in_order(table.remarks)[:_MOST_LISTED],
        )
        if not sent.apply:
            raise _DryRun(report)
        detail = f"{sent.filename}: {report.rows} rows, SHA-256 {digest}"
        target = derived_id(digest)
        work.publish(ActionAudited(action=f"{kind}.imported", target=target, detail=detail))
        return report

    try:
        return await call.once([digest, sent.apply, sent.sheet, sent.date_order, options], create)
    except _DryRun as ended:
        return ended.report


def _in_order(faults: Iterable[Fault]) -> list[Fault]:
    return sorted(dict.fromkeys(faults), key=lambda fault: fault.row)


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}.csv"'}


def csv_reply(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    return Response(csv_file(header, rows), media_type=CSV, headers=attachment(name))
