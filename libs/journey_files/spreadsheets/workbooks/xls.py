"""A workbook of Excel 97 to 2003."""

import io
import re
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd
from xlrd.compdoc import CompDoc, CompDocError

from journey_contracts.rich_text import Script
from journey_files.documents.model import Style, Unread, UnreadableDocument
from journey_files.spreadsheets.workbooks.sheets import (
    GENERAL,
    LOCAL_DATE_FORMATS,
    UNREAD_DRAWING,
    WHITE,
    CellAddress,
    CellFormat,
    CellRun,
    Font,
    Sheet,
    SheetDetail,
    colour_name,
    refuse_if_vast,
)

_SCRIPTS: dict[int, Script] = {1: "superscript", 2: "subscript"}
_PASSWORD = "The file has a password. Save it without one."
_UNREAD_PICTURE = Unread("A picture can't be read from an old workbook. Save it as XLSX.")

# The records that say where a drawing lies, which xlrd passes over.
_BEGIN = 0x809
_SHEET = 0x85
_DRAWING = 0xEC
_CONTINUED = 0x3C
_OBJECT = 0x5D
_ANCHOR = re.compile(rb"\x00\x00\x10\xf0\x12\x00\x00\x00..(..)..(..)", re.DOTALL)
_PICTURE = 8
_SHAPES = range(1, 10)


def read_xls(data: bytes, detail: SheetDetail) -> list[Sheet]:
    """Raises ValueError if it is damaged."""
    try:
        stream = _workbook_stream(data)
        book = xlrd.open_workbook(
            file_contents=stream,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=io.StringIO(),
        )
        formats = [_look(book, cell_format) for cell_format in book.xf_list]
        wanted = {number: look for number, look in enumerate(formats) if look.matters(detail)}
        has_drawings = detail is SheetDetail.EVERYTHING and book.biff_version >= 80
        drawings = _drawings(stream) if has_drawings else {}
        return [
            _sheet(book, source, formats, wanted, drawings.get(source.name, []))
            for source in _visible_sheets(book)
        ]
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableDocument(_PASSWORD) from None
        raise ValueError(error) from error
    # xlrd checks little, and trips over a damaged file in any of these ways.
    except (
        CompDocError,
        ArithmeticError,
        AssertionError,
        AttributeError,
        TypeError,
        struct.error,
        xlrd.formula.FormulaError,
    ) as error:
        raise ValueError(error) from error


def _visible_sheets(book: Any) -> Iterator[Any]:
    cells = 0
    for number in range(book.nsheets):
        source = book.sheet_by_index(number)
        cells += source.nrows * source.ncols
        refuse_if_vast(cells)
        if source.visibility == 0:
            yield source


def _workbook_stream(data: bytes) -> bytes:
    container = CompDoc(data, logfile=io.StringIO(), ignore_workbook_corruption=True)
    entries = {entry.name.lower(): entry for entry in container.dirlist}
    if "encryptedpackage" in entries:
        raise UnreadableDocument(_PASSWORD)
    entry = entries.get("workbook") or entries.get("book")
    if entry is None or "worddocument" in entries:
        raise UnreadableDocument(
            "The file is in an old Office format, and is no workbook. Save it as DOCX or XLSX."
        )
    if entry.tot_size < container.min_size_std_stream:
        # xlrd would follow a chain of short sectors that leads in a circle for ever.
        sector = entry.first_SID
        for _ in container.SSAT:
            sector = container.SSAT[sector] if sector >= 0 else sector
        if sector >= 0:
            raise ValueError("the sectors lead in a circle")
    memory, start, size = container.locate_named_stream(entry.name)
    if not size or memory[start] != _BEGIN & 0xFF:
        raise ValueError("the workbook has no beginning")
    return bytes(memory[start : start + size])


def _sheet(
    book: Any,
    source: Any,
    formats: list[CellFormat],
    wanted: dict[int, CellFormat],
    drawings: list[tuple[CellAddress, Unread]],
) -> Sheet:
    sheet = Sheet(source.name, [])
    for row in range(source.nrows):
        cells = source.row(row)
        sheet.values.append([_value(cell, book.datemode) for cell in cells])
        for column, cell in enumerate(cells):
            if turns := source.rich_text_runlist_map.get((row, column)):
                look = formats[cell.xf_index]
                sheet.formats[row, column] = _with_runs(book, look, cell.value, turns)
            elif cell.xf_index in wanted:
                sheet.formats[row, column] = wanted[cell.xf_index]
    sheet.hidden_rows = {row for row, about in source.rowinfo_map.items() if about.hidden}
    sheet.hidden_columns = {column for column, about in source.colinfo_map.items() if about.hidden}
    for place, drawing in drawings:
        sheet.add_object(place, drawing)
    sheet.merge(
        [((top, left), (below - 1, after - 1)) for top, below, left, after in source.merged_cells]
    )
    return sheet


def _value(cell: Any, date_mode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 1e6:
        moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        # A small number is a time or a length of time, which its format shows from the number.
        return moment if cell.value > 61 else cell.value
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
    return cell.value


def _look(book: Any, cell_format: Any) -> CellFormat:
    own = book.format_map.get(cell_format.format_key)
    number_format = LOCAL_DATE_FORMATS.get(cell_format.format_key) or (own and own.format_str)
    fill = None
    if cell_format.background.fill_pattern:
        fill = _colour(book, cell_format.background.pattern_colour_index) or "000000"
    return CellFormat(
        font=_font(book, cell_format.font_index),
        fill=None if fill == WHITE else fill,
        number_format=number_format or GENERAL,
    )


def _with_runs(book: Any, look: CellFormat, text: str, turns: list[tuple[int, int]]) -> CellFormat:
    """Each turn is the place in the text from which another font holds."""
    fonts = [look.font, *(_font(book, font) for _, font in turns)]
    stretches = pairwise([0, *(start for start, _ in turns), len(text)])
    runs = (
        CellRun(text[start:end], font) for (start, end), font in zip(stretches, fonts, strict=True)
    )
    return look._replace(runs=tuple(runs))


def _font(book: Any, number: int) -> Font:
    font = book.font_list[number]
    style = Style(
        bold=font.weight > 550,
        italic=bool(font.italic),
        underline=bool(font.underline_type),
        script=_SCRIPTS.get(font.escapement),
        colour=_colour(book, font.colour_index),
    )
    return Font(style, bool(font.struck_out), font.name)


def _colour(book: Any, number: int) -> str | None:
    return colour_name(bytes(book.colour_map.get(number) or ()).hex())


def _drawings(stream: bytes) -> dict[str, list[tuple[CellAddress, Unread]]]:
    """By their sheet's name."""
    names: dict[int, str] = {}
    found: dict[str, list[tuple[CellAddress, Unread]]] = {}
    name = ""
    anchor = None
    for start, kind, body in _records(stream):
        if kind == _SHEET:
            start_of_sheet, length, is_wide = struct.unpack_from("<I2xBB", body)
            names[start_of_sheet] = body[8:].decode("utf-16-le" if is_wide else "latin-1")[:length]
        elif kind == _BEGIN:
            name = names.get(start, name)
        elif kind in (_DRAWING, _CONTINUED):
            anchor = _ANCHOR.search(body) or anchor
        elif kind == _OBJECT and anchor and body[4] in _SHAPES:
            place = int.from_bytes(anchor[2], "little"), int.from_bytes(anchor[1], "little")
            unread = _UNREAD_PICTURE if body[4] == _PICTURE else UNREAD_DRAWING
            found.setdefault(name, []).append((place, unread))
    return found


def _records(stream: bytes) -> Iterator[tuple[int, int, bytes]]:
    start = 0
    while start + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, start)
        yield start, kind, stream[start + 4 : start + 4 + size]
        start += 4 + size
