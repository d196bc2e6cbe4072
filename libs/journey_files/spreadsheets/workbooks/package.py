"""The zip archive of an XLSX or ODS workbook, and the XML in it."""

import io
import posixpath
from collections.abc import Iterator
from functools import cache

from lxml import etree

from journey_files.documents.model import Picture, UnreadableDocument
from journey_files.documents.office.markup import Element, parse_xml
from journey_files.documents.office.package import OfficePackage
from journey_files.zip_archive import ZipArchive

_MOST_UNPACKED_BYTES = 128 * 1024**2


class WorkbookPackage(OfficePackage):
    def __init__(self, data: bytes) -> None:
        limit = _MOST_UNPACKED_BYTES // 1024**2
        too_large = UnreadableDocument(f"The workbook unpacks to over {limit} MiB. Split it.")
        super().__init__(ZipArchive(io.BytesIO(data), _MOST_UNPACKED_BYTES, too_large))
        self._read_picture = cache(self.read)

    def xml(self, name: str) -> Element:
        """A part that is not there has no children."""
        return parse_xml(self.read(name) or b"<absent/>")

    def named_picture(self, name: str, alt: str) -> Picture:
        return Picture(posixpath.basename(name), self._read_picture(name) or None, alt)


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
