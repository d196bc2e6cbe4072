"""The pictures of a Word file, within a limit on the work that they take."""

import posixpath

from journey_files.documents.metafiles import is_metafile
from journey_files.documents.model import Picture, Unread
from journey_files.documents.office.package import OfficePackage, Relationship
from journey_files.documents.pictures import UNCROPPED, PictureFrame, open_picture, shown_picture

# One small file can hold a huge picture that is cropped in a thousand ways.
_MOST_BYTES = 512 * 1024**2
_MOST_PIXELS = 10**9
_LEAST_PIXELS_COUNTED = 10**5
_OTHER_DRAWINGS = (".emz", ".wmz", ".pct", ".pict", ".eps", ".pdf")


class Media:
    def __init__(self, package: OfficePackage) -> None:
        self._package = package
        self._shown: dict[tuple[str, PictureFrame], bytes | Unread] = {}
        self._bytes = 0
        self._pixels = 0

    def picture(
        self, relation: Relationship | None, frame: PictureFrame, alt: str
    ) -> Picture | Unread:
        if relation is None:
            return Unread("A picture is missing from the file.")
        if relation.is_linked:
            return Unread("A picture is only linked, and is not in the file.")
        if (relation.target, frame) not in self._shown:
            self._shown[relation.target, frame] = self._show(relation.target, frame)
        shown = self._shown[relation.target, frame]
        name = posixpath.basename(relation.target)
        return shown if isinstance(shown, Unread) else Picture(name, shown, alt)

    def _show(self, name: str, frame: PictureFrame) -> bytes | Unread:
        if self._bytes > _MOST_BYTES or self._pixels > _MOST_PIXELS:
            return Unread("A picture is left out, as the file has too many. Split the file.")
        data = self._package.picture(name)
        if name.lower().endswith(".svg") and frame == UNCROPPED:
            shown = data
        else:
            shown = shown_picture(data, frame) or b""
        self._bytes += len(data)
        if shown is not data and (image := open_picture(data)):
            self._bytes += len(shown)
            self._pixels += max(image.width * image.height, _LEAST_PIXELS_COUNTED)
        if shown:
            return shown
        if is_metafile(data) or name.lower().endswith(_OTHER_DRAWINGS):
            return Unread(
                "A picture is a drawing, such as EMF or WMF, that can't be shown. "
                "Save it as PNG and add it again."
            )
        return Unread("A picture is missing, damaged or too large.")
