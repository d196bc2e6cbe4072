"""An OpenDocument workbook. It keeps each cell's text as it is shown, beside its value."""

import base64
import datetime
import re
from collections.abc import Iterator
from functools import cache

from journey_files.documents.model import Picture, Style, Unread, UnreadableDocument
from journey_files.documents.office.markup import Element, attributes, name_of
from journey_files.spreadsheets.workbooks.package import WorkbookPackage, streamed
from journey_files.spreadsheets.workbooks.sheets import (
    UNREAD_DRAWING,
    WHITE,
    CellAddress,
    CellFormat,
    CellRun,
    Font,
    Sheet,
    colour_name,
    refuse_if_vast,
)

Properties = tuple[tuple[str, str], ...]
"""A style's, with those that it inherits before its own."""

_LAST_COLUMN = 16_384
_DEEPEST_STYLE = 10
_HIDDEN = ("collapse", "filter")
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_STRIKES = ("text-line-through-style", "text-line-through-type")
_SPACING = {"s": " ", "tab": "\t", "line-break": "\n"}


def read_ods(package: WorkbookPackage) -> list[Sheet]:
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise UnreadableDocument("The file has a password. Save it without one.")
    reader = _Reader(package)
    for name in ("styles.xml", "content.xml"):
        for element in streamed(package.read(name), "style", "table-column", "table-row", "table"):
            reader.take(element)
    return reader.sheets


class _Reader:
    def __init__(self, package: WorkbookPackage) -> None:
        self.sheets: list[Sheet] = []
        self._package = package
        self._styles: dict[str, tuple[str, dict[str, str]]] = {}
        self._properties = cache(self._inherited)
        self._look = cache(_look)
        self._cells = 0
        self._begin_sheet()

    def _begin_sheet(self) -> None:
        self._sheet = Sheet("", [])
        self._merged: list[tuple[CellAddress, CellAddress]] = []
        self._column_styles: list[str] = []
        self._row = 0

    def take(self, element: Element) -> None:
        kind = name_of(element)
        given = attributes(element)
        if kind == "style":
            own = {name: value for child in element for name, value in attributes(child).items()}
            self._styles[given.get("name", "")] = given.get("parent-style-name", ""), own
        elif kind == "table-column":
            first = len(self._column_styles)
            count = min(int(given.get("number-columns-repeated", 1)), _LAST_COLUMN - first)
            self._column_styles += [given.get("default-cell-style-name", "")] * count
            if given.get("visibility") in _HIDDEN:
                self._sheet.hidden_columns.update(range(first, first + count))
        elif kind == "table-row":
            self._take_row(element, given)
        else:
            self._end_sheet(element, given)

    def _end_sheet(self, table: Element, given: dict[str, str]) -> None:
        sheet = self._sheet
        sheet.name = given.get("name", "")
        # These are tied to the page, and so to no cell.
        for found in self._objects(table.find("{*}shapes")):
            sheet.add_object((0, 0), found)
        sheet.merge(self._merged)
        if dict(self._properties(given.get("style-name", ""))).get("display") != "false":
            self.sheets.append(sheet)
        self._begin_sheet()

    def _take_row(self, element: Element, given: dict[str, str]) -> None:
        rows = range(self._row, self._row + max(1, int(given.get("number-rows-repeated", 1))))
        self._row = rows.stop
        sheet = self._sheet
        column = 0
        for cell in element:
            about = attributes(cell)
            columns = range(column, column + max(1, int(about.get("number-columns-repeated", 1))))
            column = columns.stop
            if not len(cell) and "value-type" not in about and "number-rows-spanned" not in about:
                continue
            self._make_room(rows, columns.stop)
            if given.get("visibility") in _HIDDEN:
                sheet.hidden_rows.update(rows)
            for found in self._objects(cell):
                sheet.add_object((rows.start, columns.start), found)
            if name_of(cell) == "table-cell":
                self._take_cell(cell, about, rows, columns)

    def _make_room(self, rows: range, width: int) -> None:
        values = self._sheet.values
        has = len(values[rows.start]) if rows.start < len(values) else 0
        self._cells += rows.stop - len(values) + len(rows) * (width - has)
        refuse_if_vast(self._cells)
        values.extend([] for _ in range(rows.stop - len(values)))
        for row in rows:
            values[row] += [""] * (width - has)

    def _take_cell(self, cell: Element, given: dict[str, str], rows: range, columns: range) -> None:
        of_column = "".join(self._column_styles[columns.start : columns.start + 1])
        properties = self._properties(given.get("style-name", of_column))
        runs: list[CellRun] = []
        for paragraph in cell.iterfind("{*}p"):
            runs += [CellRun("\n", Font())] if runs else []
            runs += self._runs(paragraph, properties)
        value = _value(given, "".join(run.text for run in runs))
        look = self._look(properties)._replace(runs=tuple(runs))
        for row in rows:
            for column in columns:
                self._sheet.values[row][column] = value
                self._sheet.formats[row, column] = look
        down = int(given.get("number-rows-spanned", 1))
        across = int(given.get("number-columns-spanned", 1))
        if down * across > 1:
            last = rows.start + down - 1, columns.start + across - 1
            self._merged.append(((rows.start, columns.start), last))

    def _runs(self, element: Element, properties: Properties) -> Iterator[CellRun]:
        font = self._look(properties).font
        if text := element.text or _SPACING.get(name_of(element)):
            yield CellRun(text, font)
        for child in element:
            own = self._properties(attributes(child).get("style-name", ""))
            yield from self._runs(child, properties + own)
            if child.tail:
                yield CellRun(child.tail, font)

    def _inherited(self, name: str) -> Properties:
        properties: Properties = ()
        for _ in range(_DEEPEST_STYLE):
            name, own = self._styles.get(name, ("", {}))
            properties = (*own.items(), *properties)
        return properties

    def _objects(self, holder: Element | None) -> Iterator[Picture | Unread]:
        for shape in () if holder is None else holder.iterfind(f"{_DRAWING}*"):
            image = shape.find("{*}image")
            alt = shape.findtext("{*}desc") or shape.findtext("{*}title") or ""
            if image is None or shape.find("{*}object") is not None:
                yield UNREAD_DRAWING
            elif embedded := image.findtext("{*}binary-data"):
                yield Picture("picture", base64.b64decode(embedded), alt)
            else:
                yield self._package.named_picture(attributes(image).get("href", ""), alt)


def _value(given: dict[str, str], text: str) -> object:
    if "date-value" in given:
        return datetime.datetime.fromisoformat(given["date-value"])
    if "boolean-value" in given:
        return given["boolean-value"] == "true"
    if "value" in given and given.get("value-type") not in ("string", "error"):
        return float(given["value"])
    return text or given.get("string-value", "")


def _look(properties: Properties) -> CellFormat:
    given = dict(properties)
    position = given.get("text-position", "0").split()[0].rstrip("%")
    rise = {"super": 1.0, "sub": -1.0}.get(position) or float(position)
    style = Style(
        bold=given.get("font-weight") in ("bold", "600", "700", "800", "900"),
        italic=given.get("font-style") in ("italic", "oblique"),
        underline=given.get("text-underline-style", "none") != "none",
        script=None if rise == 0 else "superscript" if rise > 0 else "subscript",
        colour=colour_name(given.get("color", "")),
    )
    # A second face of one family is named Symbol1.
    name = re.sub(r"(?<=[a-z])\d$", "", given.get("font-name") or given.get("font-family", ""))
    fill = given.get("background-color", "transparent").lstrip("#").upper()
    # LibreOffice may give only one of the two.
    strikes = ["none", *(value for key, value in properties if key in _STRIKES)]
    return CellFormat(
        font=Font(style, strikes[-1] != "none", name),
        fill=None if fill in ("TRANSPARENT", WHITE) else fill,
    )
