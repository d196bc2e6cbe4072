"""Reads a question file by what it holds, whatever its name, and writes one."""

import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from journey_files.decoding import decode
from journey_files.documents.model import UnreadableDocument
from journey_files.grids import UnreadableTable
from journey_item_bank.formats import gift, moodle, numbered, qti12, qti21, table, word
from journey_item_bank.formats.entries import Entry, Images, ItemFile, UnreadableItems
from journey_item_bank.formats.losses import Feature, Loss, count_features, losses
from journey_item_bank.formats.markup import Element, parse_xml
from journey_item_bank.formats.packages import MANIFEST, Package

MOST_FILE_BYTES = 64 * 1024**2
_READ = "CSV, XLSX, Word, QTI 1.2 and 2.1, Moodle XML, GIFT and Aiken are read."
_XML = re.compile(r"\s*(?:<\?xml[^>]*>|(?=<!--|<!DOCTYPE|<(?:\w+:)?(?:quiz|questest|assessment)))")
_LETTERED = re.compile(r"^\s*\*?\(?[bB][.)]", re.MULTILINE)


class ExportFormat(StrEnum):
    CSV = "csv"
    QTI12 = "qti12"
    QTI21 = "qti21"
    MOODLE = "moodle"
    DOCX = "docx"


class Export(NamedTuple):
    write: Callable[[Sequence[Entry], Images], bytes]
    suffix: str
    media_type: str
    name: str
    loses: tuple[Feature, ...]

    def losses(self, file: ItemFile) -> list[Loss]:
        suffixes = {image.id: image.suffix for image in file.images.values()}
        return losses(self.loses, count_features(file.entries, suffixes))


_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_ALWAYS = (Feature.CITATIONS,)
_PLAIN = (
    *(Feature.IMAGES, Feature.FORMATTING, Feature.LISTS, Feature.TABLES, Feature.FORMULAS),
    *(Feature.OPTION_COLUMNS, Feature.SHARED_CASES, *_ALWAYS),
)
EXPORTS = {
    ExportFormat.CSV: Export(table.write, "csv", "text/csv", "CSV", _PLAIN),
    ExportFormat.QTI12: Export(qti12.write, "zip", "application/zip", "QTI 1.2", _ALWAYS),
    ExportFormat.QTI21: Export(
        qti21.write, "zip", "application/zip", "QTI 2.1", (Feature.TAGS, *_ALWAYS)
    ),
    ExportFormat.MOODLE: Export(moodle.write, "xml", "application/xml", "Moodle XML", _ALWAYS),
    ExportFormat.DOCX: Export(word.write, "docx", _DOCX, "Word", (Feature.WEB_IMAGES, *_ALWAYS)),
}


def read_items(data: bytes, sheet: str | None = None) -> ItemFile:
    if len(data) > MOST_FILE_BYTES:
        raise UnreadableItems(f"The file is over {MOST_FILE_BYTES // 1024**2} MiB. Split it.")
    file = ItemFile()
    try:
        if data.startswith(b"PK\x03\x04"):
            _read_package(data, file, sheet)
        elif data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")):
            raise UnreadableItems(
                "The file is in an old Office format, or has a password. Save it as DOCX or XLSX."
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
    return file


def _read_package(data: bytes, file: ItemFile, sheet: str | None) -> None:
    package = Package(data)
    if any(name.endswith("workbook.xml") for name in package.names):
        table.read(data, file, sheet)
    elif any(name.startswith("word/") for name in package.names):
        file.holds_rich_text = True
        word.read(data, file)
    else:
        for name in package.names:
            if name.lower().endswith((".xml", ".qti", ".dat")) and not name.endswith(MANIFEST):
                content = package.read(name)
                if re.search(rb"questestinterop|assessmentItem\b|<quiz", content[:4000]):
                    _read_xml(parse_xml(content, f"“{name[-80:]}”"), file, package, name)


def _read_xml(root: Element, file: ItemFile, package: Package, name: str = "") -> None:
    file.holds_rich_text = True
    fetch = partial(package.find, beside=name)
    if root.tag == "questestinterop":
        qti12.read(root, file, fetch)
    elif root.tag == "assessmentItem":
        qti21.read(root, file, fetch)
    elif root.tag == "quiz":
        moodle.read(root, file)


def _read_text(data: bytes, file: ItemFile) -> None:
    if (decoded := decode(data)) is None:
        raise UnreadableItems(f"The file is not text, and no package. {_READ}")
    text = decoded.text
    if not text.strip():
        raise UnreadableItems("The file is empty.")
    if declaration := _XML.match(text):
        # An editor that saves in another encoding leaves the declaration as it was.
        is_true = decoded.guessed and re.search(r"(?i)encoding=.(?!utf)", declaration[0])
        body = data.lstrip() if is_true else text[declaration.end() :].encode(errors="replace")
        _read_xml(parse_xml(body), file, Package())
        return
    is_gift, is_lettered = gift.is_gift(text), len(_LETTERED.findall(text))
    try:
        table.read(data, file)
    except UnreadableTable:
        if not (is_gift or is_lettered):
            raise
        if is_gift and text.count("{") >= is_lettered:
            gift.read(text, file)
        else:
            numbered.read(map(numbered.Paragraph, text.split("\n")), file)
