"""The one way to open a zip file that a user has sent: an Office file, a workbook or a package."""

import zipfile
import zlib
from lzma import LZMAError
from typing import IO

ZIP = b"PK\x03\x04"
_ENCRYPTED_FLAG = 1
# RuntimeError stands for a password, and for a kind of compression that Python lacks.
# OSError is how damaged bzip2 data fails.
_FAULTS = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, OSError, RuntimeError, ValueError)


class DamagedZip(ValueError):
    """Or it has a password. The caller words it for its own kind of file."""


class ZipArchive:
    def __init__(self, file: IO[bytes], most_bytes: int, too_large: Exception) -> None:
        """Raises `too_large` if it would unpack to more than `most_bytes`."""
        try:
            self._zip = zipfile.ZipFile(file)
        except _FAULTS as error:
            raise DamagedZip from error
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > most_bytes:
            raise too_large
        self.is_encrypted = any(member.flag_bits & _ENCRYPTED_FLAG for member in members)
        self._members = {member.filename.replace("\\", "/"): member for member in members}
        self.sizes = {name: member.file_size for name, member in self._members.items()}
        """Of every entry when unpacked, by its name with forward slashes."""

    def read(self, name: str, most_bytes: int | None = None) -> bytes:
        """An entry's stated size may be a lie, and only a bounded read holds the file to it."""
        bound = self.sizes[name] + 1
        try:
            with self._zip.open(self._members[name]) as entry:
                return entry.read(min(bound, most_bytes or bound))
        except _FAULTS as error:
            raise DamagedZip from error
