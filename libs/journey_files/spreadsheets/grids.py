"""A CSV file or a workbook becomes sheets of text cells."""

import csv
import datetime
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from journey_contracts.base import storable
from journey_files.documents.model import UnreadableDocument
from journey_files.spreadsheets.csv_export import unescape_formula
from journey_files.spreadsheets.workbooks.reader import OLD_OFFICE, read_workbook
from journey_files.spreadsheets.workbooks.sheets import Sheet, SheetDetail
from journey_files.text.decoding import decode
from journey_files.zip_archive import ZIP
from journey_runtime.failures import HopelessInPrivate

MAX_SHEET_BYTES = 16 * 1024**2
MOST_ROWS = 50_000
_MOST_TEXT_CELLS = MAX_SHEET_BYTES
_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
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
    source: Sheet | None = None
    """In a workbook, how its cells look."""
    remarks: Sequence[str] = ()
    """On how it was reshaped."""
    encoding_warning: str | None = None


def read_grids(
    data: bytes, most_bytes: int = MAX_SHEET_BYTES, detail: SheetDetail = SheetDetail.CODES
) -> list[Grid]:
    """A workbook's visible sheets, or a text file as each separator would cut it."""
    if len(data) > most_bytes:
        raise UnreadableTable(f"The file is over {most_bytes // 1024**2} MiB. Split it.")
    if data.startswith((ZIP, OLD_OFFICE)):
        try:
            sheets = read_workbook(data, detail)
        except UnreadableDocument as fault:
            raise UnreadableTable(str(fault)) from fault
        return [Grid(storable(sheet.name), _rows(sheet), source=sheet) for sheet in sheets]
    decoded = decode(data)
    if decoded is None:
        raise UnreadableTable(
            "The file is neither CSV nor a workbook, or is in an old encoding. "
            "Save it as CSV UTF-8 or XLSX."
        )
    if declared := _DECLARED_SEPARATOR.match(decoded.text):
        grids = [_cut(decoded.text[declared.end() :], declared[1])]
    else:
        used = [separator for separator in _SEPARATORS if separator in decoded.text]
        grids = [_cut(decoded.text, separator) for separator in used or ","]
    warning = decoded.warning
    return [grid._replace(encoding_warning=warning) for grid in grids]


def _cut(text: str, separator: str) -> Grid:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text)
        ended = True

    rows: list[list[str]] = []
    cells = 0
    as_text = _remembering_texts()
    try:
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        for row in islice(reader, 2**20):
            # Only an open quotation mark makes the reader look past the last line for a row.
            if ended:
                return Grid(None, rows, broken_at=len(rows) + 1)
            cells += len(row)
            if cells > _MOST_TEXT_CELLS:
                raise UnreadableTable(f"The file has over {_MOST_TEXT_CELLS:,} cells. Split it.")
            rows.append(list(map(as_text, row)))
    except (csv.Error, ValueError):
        return Grid(None, rows, broken_at=len(rows) + 1)
    if next(reader, None) is not None:
        raise UnreadableTable("The file has more rows than a spreadsheet holds. Split it.")
    return Grid(None, rows)


def _rows(sheet: Sheet) -> list[list[str]]:
    as_text = _remembering_texts()
    rows = [list(map(as_text, values)) for values in sheet.values]
    for row, column in (*sheet.formats, *sheet.merged_into):
        if 0 <= row < len(rows) and 0 <= column < len(rows[row]):
            rows[row][column] = as_text(sheet.value((row, column)))
    return rows


def _remembering_texts() -> Callable[[object], str]:
    """A file of results has the same few letters and scores in nearly all of its cells."""
    return lru_cache(maxsize=1024, typed=True)(_text)


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() != datetime.time():
        return f"{cell:%Y-%m-%d %H:%M:%S}"
    if isinstance(cell, datetime.date):
        return f"{cell:%Y-%m-%d}"
    return unescape_formula(storable(_INVISIBLE.sub("", str(cell))).replace("\xa0", " ").strip())
