"""Tells a workbook's format by what it holds, and reads it."""

import zipfile
import zlib

from lxml import etree
from python_calamine import CalamineError

from journey_files.documents.model import UnreadableDocument
from journey_files.workbooks.ods import read_ods
from journey_files.workbooks.parts import Parts
from journey_files.workbooks.sheets import Detail, Sheet
from journey_files.workbooks.xls import read_xls
from journey_files.workbooks.xlsx import read_xlsx

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_workbook(data: bytes, detail: Detail) -> list[Sheet]:
    """Its visible sheets."""
    try:
        if data.startswith(OLD_OFFICE):
            return read_xls(data, detail)
        parts = Parts(data)
        if main := next((name for name in parts.names if name.endswith("workbook.xml")), None):
            return read_xlsx(data, parts, main, detail)
        if b"opendocument.spreadsheet" in parts.read("mimetype"):
            return read_ods(parts)
    except (
        CalamineError,
        etree.LxmlError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        OSError,
        OverflowError,
        RuntimeError,
        ValueError,
    ) as error:
        raise UnreadableDocument("The workbook is damaged. Save it as XLSX or CSV.") from error
    raise UnreadableDocument("The file is no XLSX, XLS or ODS workbook. Save it as XLSX or CSV.")
