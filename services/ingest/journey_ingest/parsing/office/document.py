"""Which Office file a ZIP archive is, and what to say when it is broken."""

import re
from pathlib import Path
from typing import Literal

from journey_files.documents.model import UnreadableDocument
from journey_files.documents.office.package import OfficePackage, open_package
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.parsed import Format, Unreadable
from journey_ingest.parsing.sniffing import SEND_INSTEAD

_MAIN_PART = re.compile(rb'ContentType=["\']([^"\']{0,200})\.main(?:\+xml)?["\']')
_DAMAGED = (
    "The file is corrupt or truncated. "
    "Open it in PowerPoint or Word, save a new copy and send that."
)


def read_office(path: Path, outline: Outline) -> Format:
    try:
        with path.open("rb") as file, open_package(file, _DAMAGED) as package:
            found = _identify(package)
            if found == "pptx":
                from journey_ingest.parsing.office.slides import read_slides

                read_slides(package, outline)
            else:
                from journey_ingest.parsing.office.word import read_word_lecture

                read_word_lecture(package, outline)
    except UnreadableDocument as fault:
        raise Unreadable(str(fault)) from fault
    return found


def _identify(package: OfficePackage) -> Literal["pptx", "docx"]:
    names = package.names
    main_types = b" ".join(_MAIN_PART.findall(package.markup("[Content_Types].xml")))
    if re.search(rb"presentationml|powerpoint", main_types) or "ppt/presentation.xml" in names:
        return "pptx"
    if re.search(rb"wordprocessingml|ms-word", main_types) or "word/document.xml" in names:
        return "docx"
    if any(name.startswith("xl/") for name in names):
        raise Unreadable(f"The file is an Excel spreadsheet, which can't be read. {SEND_INSTEAD}")
    if "content.xml" in names or any(name.endswith(".iwa") for name in names):
        raise Unreadable(
            "The file is an OpenDocument, Keynote or Pages file. Export it as PPTX, DOCX or PDF."
        )
    raise Unreadable(
        f"The file is a ZIP archive, not a PowerPoint or Word document. Unpack it. {SEND_INSTEAD}"
    )
