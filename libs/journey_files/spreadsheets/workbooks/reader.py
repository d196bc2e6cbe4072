"""Tells a workbook's format by what it holds, and reads it."""

from lxml import etree
from python_calamine import CalamineError

from journey_files.documents.model import UnreadableDocument
from journey_files.spreadsheets.workbooks.ods import read_ods
from journey_files.spreadsheets.workbooks.package import WorkbookPackage
from journey_files.spreadsheets.workbooks.sheets import Sheet, SheetDetail
from journey_files.spreadsheets.workbooks.xls import read_xls
from journey_files.spreadsheets.workbooks.xlsx import read_xlsx

OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_workbook(data: bytes, detail: SheetDetail) -> list[Sheet]:
    """Its visible sheets."""
    try:
        if data.startswith(OLD_OFFICE):
            return read_xls(data, detail)
        package = WorkbookPackage(data)
        workbooks = (name for name in package.names if name.lower().endswith("workbook.xml"))
        if main := next(workbooks, None):
            return read_xlsx(data, package, main, detail)
        if b"opendocument.spreadsheet" in package.read("mimetype"):
            return read_ods(package)
    except (
        CalamineError,
        etree.LxmlError,
        LookupError,
        OSError,
        OverflowError,
        RuntimeError,
        ValueError,
    ) as error:
        raise UnreadableDocument("The workbook is damaged. Save it as XLSX or CSV.") from error
    raise UnreadableDocument("The file is no XLSX, XLS or ODS workbook. Save it as XLSX or CSV.")
