"""Tells a PowerPoint file from a Word file, and reads it."""

import re
from pathlib import Path

from journey_files.documents.model import UnreadableDocument
from journey_files.documents.office.package import OfficePackage, open_package
from journey_ingest.parsing.blocks import add_blocks
from journey_ingest.parsing.file_types import SEND_INSTEAD
from journey_ingest.parsing.model import Format
from journey_ingest.parsing.office.slides import read_slides
from journey_ingest.parsing.outline import Outline

_MAIN_PART = re.compile(rb'ContentType=["\']([^"\']{0,200})\.main(?:\+xml)?["\']')
DAMAGED = (
    "The file is corrupt or truncated. "
    "Open it in PowerPoint or Word, save a new copy and send that."
)


def read_office(path: Path, outline: Outline) -> Format:
    with path.open("rb") as file, open_package(file, DAMAGED) as package:
        if is_deck(package):
            read_slides(package, outline)
            return "pptx"
        from journey_files.documents.word import read_word_package

        document = read_word_package(package, with_pictures=False)
        # Often the only place that names the course.
        for line in document.page_header:
            outline.paragraph(line)
        add_blocks(document.blocks, outline)
        return "docx"


def is_deck(package: OfficePackage) -> bool:
    """If not, it is a Word file. Any other is refused."""
    names = package.names
    main_types = b" ".join(_MAIN_PART.findall(package.markup("[Content_Types].xml")))
    if re.search(rb"presentationml|powerpoint", main_types) or "ppt/presentation.xml" in names:
        return True
    if re.search(rb"wordprocessingml|ms-word", main_types) or "word/document.xml" in names:
        return False
    if any(name.startswith("xl/") for name in names):
        raise UnreadableDocument(
            f"The file is an Excel spreadsheet, which can't be read. {SEND_INSTEAD}"
        )
    if "content.xml" in names or any(name.endswith(".iwa") for name in names):
        raise UnreadableDocument(
            "The file is an OpenDocument, Keynote or Pages file. Export it as PPTX, DOCX or PDF."
        )
    raise UnreadableDocument(
        f"The file is a ZIP archive, not a PowerPoint or Word document. Unpack it. {SEND_INSTEAD}"
    )
