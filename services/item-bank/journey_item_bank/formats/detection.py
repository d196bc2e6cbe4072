"""Reads a question file by what it holds, whatever its name."""

import re

from journey_files.documents.model import UnreadableDocument
from journey_files.spreadsheets.grids import UnreadableTable
from journey_files.spreadsheets.workbooks.reader import OLD_OFFICE
from journey_files.text.decoding import decode
from journey_files.zip_archive import ZIP
from journey_item_bank.formats.entries import ItemFile, UnreadableItems
from journey_item_bank.formats.keys.leaks import remark_on_leaks
from journey_item_bank.formats.lms import blackboard, gift
from journey_item_bank.formats.lms.reader import LmsReader
from journey_item_bank.formats.numbered.reader import count_questions, read_numbered_text
from journey_item_bank.formats.packages import Package
from journey_item_bank.formats.spreadsheets.reader import read_spreadsheet
from journey_item_bank.formats.word.reader import read_docx
from journey_item_bank.formats.xml_elements import parse_xml

MOST_FILE_BYTES = 64 * 1024**2
_READ = (
    "CSV, XLSX, XLS, ODS, Word, QTI 1.2 and 2.1, Moodle XML, GIFT, Aiken, numbered text "
    "and Blackboard's upload are read."
)
_ENOUGH_TO_TELL = 50_000
_XML = re.compile(r"\s*(?:<\?xml[^>]*>|(?=<!--|<!DOCTYPE|<(?:\w+:)?(?:quiz|questest|assessment)))")


def read_items(data: bytes, sheet: str | None = None) -> ItemFile:
    if len(data) > MOST_FILE_BYTES:
        raise UnreadableItems(f"The file is over {MOST_FILE_BYTES // 1024**2} MiB. Split it.")
    file = ItemFile()
    try:
        if data.startswith(ZIP):
            _read_package(data, file, sheet)
        elif _is_old_workbook(data):
            read_spreadsheet(data, file, sheet)
        elif data.startswith((OLD_OFFICE, b"{\\rtf")):
            raise UnreadableItems(
                "The file is in an old Office format, or has a password. Save it as DOCX or XLSX."
            )
        elif data.startswith(b"%PDF-"):
            raise UnreadableItems(
                "Questions are not read from a PDF. Import the Word file that it was made from."
            )
        else:
            _read_text(data, file)
    except (UnreadableTable, UnreadableDocument) as fault:
        raise UnreadableItems(str(fault)) from None
    except RecursionError:
        raise UnreadableItems("The file's markup is nested too deeply to be read.") from None
    if not file.entries and not file.skipped:
        raise UnreadableItems(f"No question was found in the file. {_READ}")
    file.settle_cases()
    remark_on_leaks(file)
    return file


def _is_old_workbook(data: bytes) -> bool:
    """By the names of its streams. An old Word file may have a workbook inside it."""

    def has(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le") in data

    return (
        data.startswith(OLD_OFFICE) and (has("Workbook") or has("Book")) and not has("WordDocument")
    )


def _read_package(data: bytes, file: ItemFile, sheet: str | None) -> None:
    package = Package(data)
    is_ods = "mimetype" in package.names and b"spreadsheet" in package.read("mimetype")
    if is_ods or any(name.endswith("workbook.xml") for name in package.names):
        read_spreadsheet(data, file, sheet)
    elif any(name.startswith("word/") for name in package.names):
        file.holds_rich_text = True
        read_docx(data, file)
    else:
        LmsReader(file, package).read_package()


def _read_text(data: bytes, file: ItemFile) -> None:
    if (decoded := decode(data)) is None:
        advice = "If it is text in an old encoding, save it as UTF-8."
        raise UnreadableItems(f"The file is not text, and no package. {_READ} {advice}")
    text = decoded.text
    if not text.strip():
        raise UnreadableItems("The file is empty.")
    if declaration := _XML.match(text):
        # An editor that saves in another encoding leaves the declaration as it was.
        is_true = decoded.guessed and re.search(r"(?i)encoding=.(?!utf)", declaration[0])
        if not is_true:
            file.warn_of_encoding(decoded)
        body = data.lstrip() if is_true else text[declaration.end() :].encode(errors="replace")
        LmsReader(file, Package()).read(parse_xml(body))
        return
    file.warn_of_encoding(decoded)
    if blackboard.is_upload(text):
        blackboard.read(text, file)
        return
    try:
        read_spreadsheet(data, file)
    except UnreadableTable:
        opening = text[:_ENOUGH_TO_TELL]
        typed_questions = count_questions(opening)
        if gift.is_gift(text) and opening.count("{") >= typed_questions:
            gift.read(text, file)
        elif typed_questions:
            read_numbered_text(text, file)
        else:
            raise
