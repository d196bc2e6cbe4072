"""The ZIP archive of an Office file, checked and stripped before any library sees it."""

import io
import re
import zipfile
from collections.abc import Callable
from typing import Literal

from journey_ingest.parsing.parsed import MAX_UNPACKED_BYTES, Unreadable
from journey_ingest.parsing.sniffing import SEND_INSTEAD

Parts = dict[str, bytes]
Media = Callable[[str], bytes]
"""Gives a picture's bytes by its name in the archive."""

_TYPES = "[Content_Types].xml"
_MOST_TYPE_BYTES = 8 * 1024**2
_MOST_XML_BYTES = 256 * 1024**2
_MOST_PICTURE_BYTES = 64 * 1024**2
_MAIN_PART = re.compile(rb'ContentType=["\']([^"\']{0,200})\.main(?:\+xml)?["\']')
_ENCRYPTED_FLAG = 1
_DECLARATIONS = [
    "<!DOCTYPE".encode(encoding) for encoding in ("ascii", "utf-16-le", "utf-16-be", "utf-32-le")
]
# Strict Open XML is the same vocabulary under other names, which the libraries don't all know.
_STRICT_NAME = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def identify(archive: zipfile.ZipFile) -> Literal["pptx", "docx"]:
    members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise Unreadable(
            "The file is an encrypted archive. Unpack it with its password and send the document."
        )
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Unreadable(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1024**3} GB. "
            "Compress its pictures or split it into parts."
        )
    names = set(archive.namelist())
    main_types = b""
    if _TYPES in names:
        with archive.open(_TYPES) as types:
            main_types = b" ".join(_MAIN_PART.findall(types.read(_MOST_TYPE_BYTES)))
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


def text_parts(archive: zipfile.ZipFile) -> Parts:
    """Every part, with pictures and films left empty so that they take no memory."""
    parts = dict.fromkeys(archive.namelist(), b"")
    members = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
    if sum(member.file_size for member in members) > _MOST_XML_BYTES:
        raise Unreadable(
            f"The file's text unpacks to more than the limit of {_MOST_XML_BYTES // 1024**2} MB. "
            "Split it into parts."
        )
    for member in members:
        name = member.filename
        with archive.open(member) as part:
            # The stated size may be a lie, and only a bounded read holds the file to it.
            data = part.read(member.file_size + 1)
        if any(declaration in data for declaration in _DECLARATIONS):
            raise Unreadable(
                "The file declares XML entities, which are unsafe and which Office never writes. "
                "Open it in PowerPoint or Word, save a new copy and send that."
            )
        parts[name] = _STRICT_NAME.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
    return parts


def picture_bytes(archive: zipfile.ZipFile, name: str) -> bytes:
    """One over the limit is cut short, and so counts as damaged."""
    with archive.open(name) as part:
        return part.read(_MOST_PICTURE_BYTES)


def packed(parts: Parts) -> io.BytesIO:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file
