"""What a file is, going by its content. Its name only says what the user believes it is."""

import mmap
import re
from pathlib import Path
from typing import Literal

from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing.model import MAX_FILE_BYTES

SEND_INSTEAD = "Send a PDF, PPTX, DOCX, HTML, Markdown or text file."
_HEAD_BYTES = 1024
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_FOREIGN = (
    (rb"\x89PNG", "a PNG image"),
    (rb"\xff\xd8\xff", "a JPEG image"),
    (rb"GIF8[79]a", "a GIF image"),
    (rb"II\*\x00|MM\x00\*", "a TIFF image"),
    (rb"RIFF....WEBP", "a WebP image"),
    (rb"RIFF....(?:WAVE|AVI )|ID3[\x02-\x04]|OggS\x00|\x1aE\xdf\xa3", "a recording"),
    (rb"\x00\x00..ftyp", "a video, recording or photo"),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY", "a compressed archive"),
    (rb"\x7fELF|MZ.\x00", "a program"),
    (rb"\{\\rtf", "a Rich Text (RTF) document"),
    (rb"%!PS", "a PostScript file"),
)
# Old Office files and encrypted new ones share a container; a stream's name tells them apart.
_OLE_STREAMS = {
    "EncryptedPackage": (
        "The file is encrypted with a password. Save a copy without the password and send that."
    ),
    "PowerPoint Document": (
        "The file is in the old PowerPoint format (.ppt). Open it and save it as .pptx or PDF."
    ),
    "WordDocument": (
        "The file is in the old Word format (.doc). Open it and save it as .docx or PDF."
    ),
    "Workbook": f"The file is an Excel spreadsheet. {SEND_INSTEAD}",
}


def container_of(path: Path) -> Literal["pdf", "zip", "other"]:
    size = path.stat().st_size
    if size == 0:
        raise UnreadableDocument("The file is empty (0 bytes). Save or download it again.")
    if size > MAX_FILE_BYTES:
        raise UnreadableDocument(
            f"The file is larger than the limit of {MAX_FILE_BYTES // 1024**2} MB. "
            "Compress its pictures or split it into parts."
        )
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    if head.startswith(_OLE):
        raise UnreadableDocument(_ole_refusal(path))
    for signature, kind in _FOREIGN:
        if re.match(signature, head, re.DOTALL):
            raise UnreadableDocument(f"The file is {kind}, which can't be read. {SEND_INSTEAD}")
    # Readers allow a little rubbish before the header, but notes may also just mention it.
    is_pdf = head.startswith(b"%PDF-") or re.search(rb"%PDF-\d\.\d.*\d+ 0 obj", head, re.DOTALL)
    return "pdf" if is_pdf else "other"


def _ole_refusal(path: Path) -> str:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for stream, refusal in _OLE_STREAMS.items():
            if data.find(stream.encode("utf-16-le")) >= 0:
                return refusal
    return (
        "The file is in an old Office format (.ppt or .doc), or is encrypted. "
        "Open it and save it as .pptx, .docx or PDF, without a password."
    )
