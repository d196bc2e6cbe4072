"""The zip archive of an XLSX or ODS workbook, and the XML in it."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from journey_files.documents.model import Picture, UnreadableDocument
from journey_files.documents.office.markup import Element, parse_xml

_MOST_UNPACKED_BYTES = 128 * 1024**2


class Link(NamedTuple):
    kind: str
    part: str


class Parts:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        members = self._archive.infolist()
        if sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
            limit = _MOST_UNPACKED_BYTES // 1024**2
            raise UnreadableDocument(f"The workbook unpacks to over {limit} MiB. Split it.")
        self._members = {member.filename.replace("\\", "/").lower(): member for member in members}
        self._pictures: dict[str, bytes] = {}

    @property
    def names(self) -> list[str]:
        """In lower case."""
        return list(self._members)

    def read(self, name: str) -> bytes:
        """Nothing for a part that is not there."""
        member = self._members.get(name.lower())
        if member is None:
            return b""
        with self._archive.open(member) as part:
            return part.read(member.file_size)

    def root(self, name: str) -> Element:
        return parse_xml(self.read(name) or b"<absent/>")

    def links(self, name: str) -> dict[str, Link]:
        """What a part refers to, by the ids that it uses."""
        folder, file = posixpath.split(name)
        return {
            link.get("Id", ""): Link(
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:],
            )
            for link in self.root(posixpath.join(folder, "_rels", f"{file}.rels"))
        }

    def picture(self, name: str, alt: str) -> Picture:
        if name not in self._pictures:
            self._pictures[name] = self.read(name) or self.read(unquote(name))
        return Picture(posixpath.basename(name), self._pictures[name] or None, alt)


def streamed(xml: bytes, *tags: str) -> Iterator[Element]:
    """The elements with these names, each dropped after its turn, as a sheet may be huge."""
    if not xml:
        return
    for _, element in etree.iterparse(
        io.BytesIO(xml),
        tag=[f"{{*}}{tag}" for tag in tags],
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    ):
        yield element
        element.clear()


def attributes(element: Element) -> dict[str, str]:
    """By their names alone, as each of these formats has several namespaces for one word."""
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}
