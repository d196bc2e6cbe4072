"""The parts of an Office file, and the relations between them."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple
from urllib.parse import unquote

from journey_files.documents.model import UnreadableDocument
from journey_files.documents.office.markup import Element, parse_xml
from journey_files.zip_archive import ZipArchive
from journey_runtime import Hopeless

MAX_UNPACKED_BYTES = 2 * 1024**3
_MOST_XML_BYTES = 256 * 1024**2
_MOST_PICTURE_BYTES = 64 * 1024**2
_DECLARATIONS = [
    "<!DOCTYPE".encode(encoding) for encoding in ("ascii", "utf-16-le", "utf-16-be", "utf-32-le")
]
# Strict Open XML is the same vocabulary under other names, which the libraries don't all know.
_STRICT_NAME = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


class Relationship(NamedTuple):
    kind: str
    """Such as "styles" or "image"."""
    target: str
    """A part's name, or the address of a linked file, which is never opened."""
    is_linked: bool


class OfficePackage:
    def __init__(self, archive: ZipArchive) -> None:
        self.names = list(archive.sizes)
        self._archive = archive
        self._names_by_key = {_key(name): name for name in self.names}

    def read(self, name: str, most_bytes: int | None = None) -> bytes:
        """Empty if there is no such part."""
        stored_name = self._names_by_key.get(_key(name))
        return b"" if stored_name is None else self._archive.read(stored_name, most_bytes)

    def markup(self, name: str) -> bytes:
        """Empty if there is no such XML part."""
        data = self.read(name) if _is_xml(name) else b""
        if any(declaration in data for declaration in _DECLARATIONS):
            raise UnreadableDocument(
                "The file declares XML entities, which are unsafe and which Office never writes. "
                "Open it in PowerPoint or Word, save a new copy and send that."
            )
        return _STRICT_NAME.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)

    def root(self, name: str) -> Element | None:
        return parse_xml(data) if (data := self.markup(name)) else None

    def required(self, name: str) -> Element:
        """Without it, the package is damaged."""
        return parse_xml(self.markup(name))

    def picture(self, name: str) -> bytes:
        """One over the limit is cut short, and so counts as damaged."""
        return self.read(name, _MOST_PICTURE_BYTES)

    def relations(self, name: str) -> dict[str, Relationship]:
        """What a part refers to, by id. The empty name stands for the package itself."""
        folder, base = posixpath.split(name)
        listed = self.root(posixpath.join(folder, "_rels", f"{base}.rels"))
        relations = {}
        for entry in [] if listed is None else listed:
            target = entry.get("Target", "").replace("\\", "/")
            is_linked = entry.get("TargetMode") == "External"
            if not is_linked:
                target = posixpath.normpath(posixpath.join("/", folder, target))[1:]
            kind = posixpath.basename(entry.get("Type", ""))
            relations[entry.get("Id", "")] = Relationship(kind, target, is_linked)
        return relations

    def related(self, name: str, kind: str) -> list[str]:
        """The parts of one kind that a part refers to."""
        relations = self.relations(name).values()
        return sorted({relation.target for relation in relations if relation.kind == kind})


@contextmanager
def open_package(file: IO[bytes], damaged: str) -> Iterator[OfficePackage]:
    """A Word or PowerPoint file. `damaged` is what to tell the user if reading it fails."""
    too_large = UnreadableDocument(
        f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1024**3} GB. "
        "Compress its pictures or split it into parts."
    )
    try:
        archive = ZipArchive(file, MAX_UNPACKED_BYTES, too_large)
        if archive.is_encrypted:
            raise UnreadableDocument(
                "The file is an encrypted archive. "
                "Unpack it with its password and send the document."
            )
        if sum(size for name, size in archive.sizes.items() if _is_xml(name)) > _MOST_XML_BYTES:
            raise UnreadableDocument(
                "The file's text unpacks to more than the limit of "
                f"{_MOST_XML_BYTES // 1024**2} MB. Split it into parts."
            )
        yield OfficePackage(archive)
    except (Hopeless, MemoryError, ImportError):
        raise
    except Exception as error:
        # Given a damaged package, the libraries raise errors of every kind.
        raise UnreadableDocument(damaged) from error


def _is_xml(name: str) -> bool:
    return name.lower().endswith((".xml", ".rels"))


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").casefold()
