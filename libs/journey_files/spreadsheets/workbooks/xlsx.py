"""An XLSX workbook. calamine gives its values, and how they look is read from its XML."""

import io
import re
from functools import cached_property, lru_cache

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from journey_files.documents.model import Picture, Unread
from journey_files.documents.office.markup import Element, attributes, name_of
from journey_files.spreadsheets.workbooks.package import WorkbookPackage, streamed
from journey_files.spreadsheets.workbooks.sheets import (
    CellAddress,
    CellFormat,
    CellRun,
    Font,
    Sheet,
    SheetDetail,
    refuse_if_vast,
)
from journey_files.spreadsheets.workbooks.xlsx_pictures import SheetAxis, anchored, in_cells
from journey_files.spreadsheets.workbooks.xlsx_styles import cell_formats, runs_in, with_runs

# A cell that is only formatted takes no room, and does not match.
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^>]{0,200}?\br=["']([A-Za-z]{1,3})(\d{1,9})["'](?![^<>]*+(?<=/)>)"""
)
_RUN = re.compile(rb"[<:]rPr\b")
_HIDDEN = re.compile(rb"""hidden=["'][1t]|ht=["']0["']""")
_SHOWS_A_PICTURE = re.compile(r"\b(?:DISPIMG|IMAGE)\(")
_SCANNED_AT_ONCE = 1024**2
_LAST_COLUMN = 16_384
_EMU_A_POINT = 12_700
_EMU_A_CHARACTER = 66_675
_USUAL_HEIGHT = 15.0
_USUAL_WIDTH = 9.14
_UNREAD_PICTURE = Unread("A picture in a cell could not be read. Place it over the cell instead.")
_NO_RESULT = Unread("A formula has no saved result. Open the workbook, and save it again.")


def read_xlsx(data: bytes, package: WorkbookPackage, main: str, detail: SheetDetail) -> list[Sheet]:
    refuse_if_vast(sum(_span(package.read(name)) for name in package.names))
    workbook = _Workbook(package, main, detail)
    sheets = []
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                source = book.get_sheet_by_name(about.name)
                values: list[list[object]] = source.to_python(skip_empty_area=False)  # type: ignore[assignment]
                sheets.append(Sheet(about.name, values))
                workbook.add_formats(sheets[-1])
                sheets[-1].merge(source.merged_cell_ranges or ())
    return sheets


def _span(xml: bytes) -> int:
    width = height = start = 0
    while start < len(xml):
        end = xml.find(b"<", start + _SCANNED_AT_ONCE)
        end = len(xml) if end < 0 else end
        if cells := _FILLED_CELL.findall(xml, start, end):
            columns = {letters for letters, _ in cells}
            width = max(width, *(_column(letters.decode()) + 1 for letters in columns))
            height = max(height, *map(int, {row for _, row in cells}))
        start = end
    return width * height


@lru_cache(maxsize=4096)
def _column(letters: str) -> int:
    number = 0
    for letter in letters[:3].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _is_hidden(line: Element, size: str) -> bool:
    return line.get("hidden") in ("1", "true") or float(line.get(size) or 1) == 0


class _Workbook:
    def __init__(self, package: WorkbookPackage, main: str, detail: SheetDetail) -> None:
        self._package = package
        self._rich = detail is SheetDetail.EVERYTHING
        links = package.relations(main)
        by_kind = {link.kind: link.target for link in links.values()}
        self._sheet_parts = {
            sheet.get("name"): links[attributes(sheet)["id"]].target
            for sheet in package.xml(main).iterfind("{*}sheets/{*}sheet")
        }
        formats = cell_formats(package.xml(by_kind.get("styles", "xl/styles.xml")))
        self._formats = {str(number): look for number, look in enumerate(formats)}
        self._wanted = {number for number, look in self._formats.items() if look.matters(detail)}
        strings = package.read(by_kind.get("sharedStrings", "xl/sharedStrings.xml"))
        self._runs: dict[str | None, list[tuple[str, Font | None]]] = {}
        if _RUN.search(strings):
            numbered = enumerate(map(runs_in, streamed(strings, "si")))
            self._runs = {str(number): runs for number, runs in numbered if runs}

    @cached_property
    def _pictures(self) -> dict[str, Picture]:
        return in_cells(self._package)

    def add_formats(self, sheet: Sheet) -> None:
        part = self._sheet_parts[sheet.name]
        xml = self._package.read(part)
        has_errors = b't="e"' in xml
        is_all_read = self._rich or has_errors or bool(self._runs or _RUN.search(xml))
        if not (is_all_read or self._wanted or _HIDDEN.search(xml)):
            return
        heights: dict[int, float] = {}
        widths: dict[int, float] = {}
        usual_height = _USUAL_HEIGHT
        usual_width = _USUAL_WIDTH
        row = -1
        for element in streamed(xml, "row", "col", "sheetFormatPr"):
            if name_of(element) == "row":
                row = int(element.get("r") or row + 2) - 1
                if _is_hidden(element, "ht"):
                    sheet.hidden_rows.add(row)
                    heights[row] = 0
                elif height := element.get("ht"):
                    heights[row] = float(height) * _EMU_A_POINT
                self._add_row(sheet, row, element, is_all_read)
            elif name_of(element) == "col":
                first = max(int(element.get("min") or 1) - 1, next(reversed(widths), -1) + 1)
                columns = range(first, min(int(element.get("max") or 0), _LAST_COLUMN))
                width = float(element.get("width") or usual_width)
                if _is_hidden(element, "width"):
                    sheet.hidden_columns.update(columns)
                    width = 0
                widths |= dict.fromkeys(columns, width * _EMU_A_CHARACTER)
            elif name_of(element) == "sheetFormatPr":
                usual_height = float(element.get("defaultRowHeight") or usual_height)
                usual_width = float(element.get("defaultColWidth") or usual_width)
        if self._rich:
            widest = max(map(len, sheet.values), default=0)
            down = SheetAxis(heights, usual_height * _EMU_A_POINT, len(sheet.values))
            across = SheetAxis(widths, usual_width * _EMU_A_CHARACTER, widest)
            for drawing in self._package.related(part, "drawing"):
                for place, found in anchored(self._package, drawing, down, across):
                    sheet.add_object(place, found)

    def _add_row(self, sheet: Sheet, row: int, cells: Element, is_all_read: bool) -> None:
        column = -1
        for cell in cells:
            name = cell.get("r")
            column = _column(name.rstrip("0123456789")) if name else column + 1
            style = cell.get("s", "0")
            if is_all_read:
                self._add_cell(sheet, (row, column), cell, style)
            elif style in self._wanted and len(cell):
                sheet.formats[row, column] = self._formats[style]

    def _add_cell(self, sheet: Sheet, place: CellAddress, cell: Element, style: str) -> None:
        if not len(cell):
            return
        look = self._formats.get(style, CellFormat())
        kind = cell.get("t")
        if kind == "s" and (runs := self._runs.get(cell.findtext("{*}v"))):
            look = with_runs(look, runs)
        elif kind == "inlineStr":
            runs = [run for string in cell.iterfind("{*}is") for run in runs_in(string)]
            look = with_runs(look, runs)
        elif (kind in ("e", "str") or self._rich) and (found := self._object_in(cell)):
            sheet.add_object(place, found)
            look = look._replace(runs=(CellRun("", look.font),))
        elif kind == "e":
            look = look._replace(runs=(CellRun(cell.findtext("{*}v") or "", look.font),))
        if self._rich or look.runs or style in self._wanted:
            sheet.formats[place] = look

    def _object_in(self, cell: Element) -> Picture | Unread | None:
        if number := cell.get("vm"):
            return self._pictures.get(number, _UNREAD_PICTURE)
        formula = cell.findtext("{*}f")
        if formula is None:
            return None
        if _SHOWS_A_PICTURE.search(formula):
            return _UNREAD_PICTURE
        return None if cell.findtext("{*}v") or cell.get("t") == "str" else _NO_RESULT
