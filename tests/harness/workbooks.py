import datetime
import io
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape

import openpyxl
import xlsxwriter
import xlwt


def workbook(merged=(), **sheets):
    """An XLSX file's bytes. The merged ranges are those of its last sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


class Cell(NamedTuple):
    """A cell with a look. A text in several fonts is a list of texts and cells."""

    value: object
    format: str = "General"
    shown: str = ""
    """What the format makes of a number, which ODS keeps beside it."""
    bold: bool = False
    underline: bool = False
    struck: bool = False
    script: str = ""
    font: str = "Arial"
    filled: bool = False


class Look(NamedTuple):
    """Rows and columns count from 0."""

    hidden_rows: tuple = ()
    hidden_columns: tuple = ()
    merged_down: tuple = ()
    """Each is a first row, a last row and a column."""
    pictures: tuple = ()
    """Each is a row, a column and a PNG file's bytes."""


_PLAIN = Look()


def _as_cell(value):
    return value if isinstance(value, Cell) else Cell(value)


def _cells(rows):
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            if value not in ("", None):
                yield row, column, _as_cell(value)


def xlsx(rows, look=_PLAIN, in_cell=False, **options):
    saved = io.BytesIO()
    book = xlsxwriter.Workbook(saved, {"strings_to_formulas": False, **options})
    sheet = book.add_worksheet()

    def style(cell):
        return book.add_format(
            {
                "num_format": cell.format,
                "bold": cell.bold,
                "underline": int(cell.underline),
                "font_strikeout": cell.struck,
                "font_script": ["", "super", "sub"].index(cell.script),
                "font_name": cell.font,
                **({"bg_color": "yellow"} if cell.filled else {}),
            }
        )

    for first, last, column in look.merged_down:
        sheet.merge_range(first, column, last, column, "")
    for row in look.hidden_rows:
        sheet.set_row(row, options={"hidden": True})
    for column in look.hidden_columns:
        sheet.set_column(column, column, options={"hidden": True})
    for row, column, cell in _cells(rows):
        if isinstance(cell.value, list):
            runs = [it for run in map(_as_cell, cell.value) for it in (style(run), run.value)]
            sheet.write_rich_string(row, column, *runs, style(cell))
        else:
            sheet.write(row, column, cell.value, style(cell))
    for row, column, picture in look.pictures:
        place = sheet.embed_image if in_cell else sheet.insert_image
        place(row, column, "a.png", {"image_data": io.BytesIO(picture), "description": "A strip"})
    book.close()
    return saved.getvalue()


def xlsx_with_inline_text(rows, look=_PLAIN):
    return xlsx(rows, look, constant_memory=True)


def xls(rows, look=_PLAIN):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1", cell_overwrite_ok=True)

    def style(cell):
        made = xlwt.easyxf("pattern: pattern solid, fore_colour yellow" if cell.filled else "")
        made.num_format_str = cell.format
        made.font.name = cell.font
        made.font.bold = cell.bold
        made.font.underline = int(cell.underline)
        made.font.struck_out = cell.struck
        made.font.escapement = ["", "super", "sub"].index(cell.script)
        return made

    for first, last, column in look.merged_down:
        sheet.merge(first, last, column, column)
    for row, column, cell in _cells(rows):
        if isinstance(cell.value, list):
            runs = [(run.value, style(run).font) for run in map(_as_cell, cell.value)]
            sheet.write_rich_text(row, column, runs, style(cell))
        else:
            sheet.write(row, column, cell.value, style(cell))
    for row in look.hidden_rows:
        sheet.row(row).hidden = True
    for column in look.hidden_columns:
        sheet.col(column).hidden = True
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def ods(rows, look=_PLAIN, repeats=1):
    styles = []

    def style(cell):
        styles.append(
            f'<style:style style:name="s{len(styles) + 1}"><style:table-cell-properties '
            f'fo:background-color="{"#ffff00" if cell.filled else "transparent"}"/>'
            f'<style:text-properties style:font-name="{cell.font}" '
            f'fo:font-weight="{"bold" if cell.bold else "normal"}" '
            f'style:text-underline-style="{"solid" if cell.underline else "none"}" '
            f'style:text-line-through-type="{"single" if cell.struck else "none"}" '
            f'style:text-position="{cell.script or "0%"} 58%"/></style:style>'
        )
        return f"s{len(styles)}"

    def cell_xml(row, column, cell):
        value = cell.value
        kind = 'office:value-type="string"'
        if isinstance(value, list):
            text = "".join(
                f'<text:span text:style-name="{style(run)}">{escape(run.value)}</text:span>'
                for run in map(_as_cell, value)
            )
        else:
            text = escape(cell.shown or str(value))
        if isinstance(value, datetime.date):
            kind = f'office:value-type="date" office:date-value="{value}"'
        elif isinstance(value, float | int):
            kind = f'office:value-type="float" office:value="{value}"'
        for first, last, merged in look.merged_down:
            if (first, merged) == (row, column):
                kind += f' table:number-rows-spanned="{last - first + 1}"'
            elif first < row <= last and merged == column:
                return "<table:covered-table-cell/>"
        frames = "".join(
            f'<draw:frame><draw:image xlink:href="Pictures/{number}.png"/>'
            "<svg:desc>A strip</svg:desc></draw:frame>"
            for number, picture in enumerate(look.pictures)
            if picture[:2] == (row, column)
        )
        lines = "".join(f"<text:p>{line}</text:p>" for line in text.split("\n"))
        return (
            f'<table:table-cell table:style-name="{style(cell)}" {kind}>{frames}{lines}'
            "</table:table-cell>"
        )

    def shown(is_hidden):
        return f'table:visibility="{"collapse" if is_hidden else "visible"}"'

    body = "".join(
        f"<table:table-column {shown(column in look.hidden_columns)}/>"
        for column in range(max(map(len, rows)))
    )
    for row, values in enumerate(rows):
        cells = "".join(cell_xml(row, *it) for it in enumerate(map(_as_cell, values)))
        body += (
            f"<table:table-row {shown(row in look.hidden_rows)} "
            f'table:number-rows-repeated="{repeats}">{cells}'
            '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
        )
    body += '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/>'
    spaces = {name: name for name in ("office", "style", "table", "text")}
    spaces |= {"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
    declared = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for short, name in spaces.items()
    )
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f'<office:document-content {declared} xmlns:xlink="http://www.w3.org/1999/xlink">'
            f"<office:automatic-styles>{''.join(styles)}</office:automatic-styles><office:body>"
            f'<office:spreadsheet><table:table table:name="Sheet1">{body}</table:table-row>'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
        for number, (_, _, picture) in enumerate(look.pictures):
            archive.writestr(f"Pictures/{number}.png", picture)
    return saved.getvalue()


WAYS_TO_SAVE = [xlsx, xls, ods]
