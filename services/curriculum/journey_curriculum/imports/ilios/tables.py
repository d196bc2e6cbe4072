"""Rows for the other importers, made from what Ilios wrote."""

from collections.abc import Mapping
from dataclasses import dataclass

from journey_contracts.formatting import shortened
from journey_files.spreadsheets.tables import Column, Row, Table
from journey_runtime.failures.problems import Fault


@dataclass
class _NamedRow(Row):
    """XML has no rows or columns to point to, so a message names what it is about."""

    about: str = ""

    def _at(self, column: Column | None, message: str) -> Fault:
        return Fault(row=0, column=None, message=f"{shortened(self.about)}: {message}")


def table_beside(table: Table) -> Table:
    """An empty one, whose faults and remarks are reported with this one's."""
    return Table(None, {}, [], faults=table.faults, remarks=table.remarks)


def add_row(table: Table, about: str, cells: Mapping[Column, str]) -> None:
    row = _NamedRow(table, len(table.rows) + 1, {}, about=about)
    row.cells = {column: text[: column.longest] for column, text in cells.items()}
    for column, text in cells.items():
        table.headings.setdefault(column, column.heading)
        if len(text) > column.longest:
            row.remark(column, f"Its text is cut to {column.longest:,} characters.")
    table.rows.append(row)


def remark(table: Table, message: str) -> None:
    Row(table, 0, {}).remark(None, message)
