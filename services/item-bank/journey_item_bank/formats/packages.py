"""Zip files of questions and their images."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence

from lxml import etree

from journey_item_bank.formats.entries import UnreadableItems
from journey_item_bank.formats.markup import add, xml_file

MOST_UNPACKED_BYTES = 256 * 1024**2
_MOST_FILES = 50_000
_FILE_BASE = re.compile(r"^\$IMS[-_]CC[-_]FILE_?BASE\$/?", re.IGNORECASE)
_PACKAGING = "http://www.imsglobal.org/xsd/imscp_v1p1"
MANIFEST = "imsmanifest.xml"


class Package:
    def __init__(self, data: bytes | None = None) -> None:
        """Without data it is empty, as beside a lone XML file."""
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data)) if data else None
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise UnreadableItems("The zip file is damaged or cut short.") from None
        parts = self._archive.infolist() if self._archive else []
        if len(parts) > _MOST_FILES or sum(it.file_size for it in parts) > MOST_UNPACKED_BYTES:
            limits = f"{MOST_UNPACKED_BYTES // 1024**2} MiB or {_MOST_FILES:,} files"
            raise UnreadableItems(f"The file unpacks to over {limits}. Split it.")
        self._parts = {
            part.filename.replace("\\", "/"): part
            for part in parts
            if not (part.is_dir() or "__MACOSX" in part.filename)
        }
        self._by_base: dict[str, list[str]] = {}
        for name in self._parts:
            self._by_base.setdefault(posixpath.basename(name).casefold(), []).append(name)

    @property
    def names(self) -> list[str]:
        return list(self._parts)

    def read(self, name: str) -> bytes:
        assert self._archive is not None
        try:
            return self._archive.read(self._parts[name])
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise UnreadableItems("The zip file is damaged, or has a password.") from None

    def find(self, address: str, beside: str) -> bytes | None:
        """Beside the file that names it, or else the one file whose path ends in that way."""
        address = posixpath.normpath(_FILE_BASE.sub("", address))
        near = posixpath.normpath(posixpath.join(posixpath.dirname(beside), address))
        if near in self._parts:
            return self.read(near)
        ending = "/" + address.removeprefix("../").casefold()
        named = self._by_base.get(posixpath.basename(ending), [])
        fitting = [name for name in named if f"/{name.casefold()}".endswith(ending)]
        return self.read(fitting[0]) if len(fitting) == 1 else None


def content_package(
    kind: str, resources: Iterable[Sequence[str]], files: Mapping[str, bytes]
) -> bytes:
    """Each resource is the name of its XML file, and then those of its images."""
    manifest = etree.Element(f"{{{_PACKAGING}}}manifest", nsmap={None: _PACKAGING})  # type: ignore[dict-item]
    manifest.set("identifier", "manifest")
    add(manifest, "organizations")
    listed = add(manifest, "resources")
    for number, names in enumerate(resources, 1):
        resource = add(listed, "resource", identifier=f"resource{number}", type=kind, href=names[0])
        for name in dict.fromkeys(names):
            add(resource, "file", href=name)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {MANIFEST: xml_file(manifest), **files}.items():
            archive.writestr(name, data)
    return packed.getvalue()
