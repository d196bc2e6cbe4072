"""Zip files of questions and their images."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence

from journey_files.zip_archive import DamagedZip, ZipArchive
from journey_item_bank.formats.entries import FileEntry, Images, UnreadableItems
from journey_item_bank.formats.xml_elements import add, new_root, xml_file

_MOST_BYTES = 256 * 1024**2
_MOST_FILES = 50_000
# What Canvas and Blackboard put for the folder of a course's files.
_FILE_BASE = re.compile(r"^(?:\$IMS[-_]CC[-_]FILE_?BASE\$|@X@[\w.]+@X@)/?", re.IGNORECASE)
_BLACKBOARD_ID = re.compile(r"xid-\d+_\d+")
_PACKAGING = "http://www.imsglobal.org/xsd/imscp_v1p1"
MANIFEST = "imsmanifest.xml"
IMAGE_FOLDER = "images"
QTI21 = "http://www.imsglobal.org/xsd/imsqti_v2p1"


class Package:
    def __init__(self, data: bytes | None = None) -> None:
        """Without data it is empty, as beside a lone XML file."""
        try:
            self._zip = ZipArchive(io.BytesIO(data), _MOST_BYTES, _too_large()) if data else None
        except DamagedZip:
            raise UnreadableItems("The zip file is damaged or cut short.") from None
        members = self._zip.sizes if self._zip else {}
        if len(members) > _MOST_FILES:
            raise _too_large()
        self.names = [name for name in members if not name.endswith("/") and "__MACOSX" not in name]
        self._by_base: dict[str, list[str]] = {}
        self._by_blackboard_id: dict[str, str] = {}
        for name in self.names:
            base = posixpath.basename(name).casefold()
            self._by_base.setdefault(base, []).append(name)
            # Beside each of Blackboard's files is one that describes it, with ".xml" added.
            if (found := _BLACKBOARD_ID.search(base)) and not base.endswith(".xml"):
                self._by_blackboard_id[found[0]] = name

    def read(self, name: str) -> bytes:
        assert self._zip is not None
        try:
            return self._zip.read(name)
        except DamagedZip:
            raise UnreadableItems("The zip file is damaged, or has a password.") from None

    def find(self, address: str, beside: str) -> bytes | None:
        """Beside the file that names it, or else the one file whose path ends in that way."""
        if (found := _BLACKBOARD_ID.search(address)) and found[0] in self._by_blackboard_id:
            return self.read(self._by_blackboard_id[found[0]])
        address = posixpath.normpath(_FILE_BASE.sub("", address).replace("\\", "/"))
        near = posixpath.normpath(posixpath.join(posixpath.dirname(beside), address))
        if near in self._by_base.get(posixpath.basename(near).casefold(), ()):
            return self.read(near)
        ending = "/" + address.removeprefix("../").casefold()
        named = self._by_base.get(posixpath.basename(ending), [])
        fitting = [name for name in named if f"/{name.casefold()}".endswith(ending)]
        return self.read(fitting[0]) if len(fitting) == 1 else None


def _too_large() -> UnreadableItems:
    limits = f"{_MOST_BYTES // 1024**2} MiB or {_MOST_FILES:,} files"
    return UnreadableItems(f"The file unpacks to over {limits}. Split it.")


def image_files(entries: Iterable[FileEntry], images: Images) -> dict[str, bytes]:
    shown = (images[image.id] for entry in entries for image in entry.item.all_images)
    return {f"{IMAGE_FOLDER}/{image.name}": image.data for image in shown}


def content_package(
    kind: str, resources: Iterable[Sequence[str]], files: Mapping[str, bytes]
) -> bytes:
    """Each resource is the name of its XML file, and then those of its images."""
    # Canvas takes a package for QTI 1.2, unless its manifest says otherwise in one of these ways.
    is_qti21 = kind.endswith("v2p1")
    manifest = new_root(_PACKAGING, "manifest", **({"imsqti": QTI21} if is_qti21 else {}))
    manifest.set("identifier", "manifest")
    if is_qti21:
        metadata = add(manifest, "metadata")
        add(metadata, "schema", "QTIv2.1 Package")
        add(metadata, "schemaversion", "1.0.0")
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
