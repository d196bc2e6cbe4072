"""A CSV file or a workbook becomes sheets of text cells."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from journey_contracts.base import storable
from journey_files.decoding import decode
from journey_files.writing import unguarded
from journey_runtime.failures import HopelessInPrivate

MAX_SHEET_BYTES = 16 * 1024**2
MOST_ROWS = 50_000
_MOST_UNPACKED_BYTES = 128 * 1024**2
# A workbook's sheet is held as one block, from its first cell to its last.
_MOST_CELLS = 5_000_000
_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]{0,200}?\br=["']([A-Za-z]{1,3})(\d{1,9})["']""")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]|_x000D_")


class UnreadableTable(HopelessInPrivate):
    """The file as a whole can't be read."""


class Grid(NamedTuple):
    sheet: str | None
    """Its name in a workbook."""
    rows: list[list[str]]
    """From the first row, so that a row's place gives the number that a spreadsheet shows."""
    broken_at: int | None = None
    """The number of a row whose quotation mark is never closed. The rows end before it."""
    added_rows: int = 0
    """How many at its top are not in the file, such as a header for one that has none."""


def grids(data: bytes, most_bytes: int = MAX_SHEET_BYTES) -> list[Grid]:
    """A workbook's visible sheets, or a text file as each separator would cut it."""
    if len(data) > most_bytes:
        raise UnreadableTable(f"The file is over {most_bytes // 1024**2} MiB. Split it.")
    if data.startswith(b"PK\x03\x04"):
        return _sheets(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableTable(
            "The file is an old Excel workbook, or has a password. Save it as XLSX or CSV."
        )
    decoded = decode(data)
    if decoded is None:
        raise UnreadableTable("The file is neither CSV nor XLSX. Save it as one of them.")
    if declared := _DECLARED_SEPARATOR.match(decoded.text):
        return [_cut(decoded.text[declared.end() :], declared[1])]
    used = [each for each in _SEPARATORS if each in decoded.text]
    return [_cut(decoded.text, separator) for separator in used or ","]


def _cut(text: str, separator: str) -> Grid:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text)
        ended = True

    rows: list[list[str]] = []
    try:
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        for row in islice(reader, 2**20):
            # Only an open quotation mark makes the reader look past the last line for a row.
            if ended:
                return Grid(None, rows, broken_at=len(rows) + 1)
            rows.append([_text(cell) for cell in row])
    except (csv.Error, ValueError):
        return Grid(None, rows, broken_at=len(rows) + 1)
    if next(reader, None) is not None:
        raise UnreadableTable("The file has more rows than a spreadsheet holds. Split it.")
    return Grid(None, rows)


def _sheets(data: bytes) -> list[Grid]:
    try:
        _refuse_if_vast(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return [
                Grid(storable(each.name), _rows(book.get_sheet_by_name(each.name)))
                for each in book.sheets_metadata
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
            ]
    except PasswordError:
        raise UnreadableTable("The workbook has a password. Save it without one.") from None
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        message = "The file is damaged, or is no XLSX workbook. Save it as XLSX or CSV."
        raise UnreadableTable(message) from error


def _refuse_if_vast(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not any(name.endswith("workbook.xml") for name in archive.namelist()):
            raise UnreadableTable("The file is no XLSX workbook. Save it as XLSX or CSV.")
        if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
            limit = _MOST_UNPACKED_BYTES // 1024**2
            raise UnreadableTable(f"The workbook unpacks to over {limit} MiB. Split it.")
        cells = 0
        for part in archive.infolist():
            width = height = 0
            content = archive.read(part)
            for cell in _CELL.finditer(content):
                # A cell that is only formatted takes no room.
                if content[content.find(b">", cell.end()) - 1] != ord("/"):
                    width, height = max(width, _column(cell[1])), max(height, int(cell[2]))
            cells += width * height
        if cells > _MOST_CELLS:
            raise UnreadableTable(
                f"The workbook spans over {_MOST_CELLS:,} cells. Delete what lies far from the "
                "table, or save its sheet as CSV."
            )


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    filled = 0
    # A cell that is merged downwards speaks for each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        below = rows[top + 1 : bottom + 1]
        if (filled := filled + len(below)) > _MOST_CELLS:
            raise UnreadableTable("The workbook's merged cells overlap. Save its sheet as CSV.")
        for row in below:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() != datetime.time():
        return f"{cell:%Y-%m-%d %H:%M:%S}"
    if isinstance(cell, datetime.date):
        return f"{cell:%Y-%m-%d}"
    return unguarded(storable(_INVISIBLE.sub("", str(cell))).replace("\xa0", " ").strip())
