"""Rendered files on this replica's disk. Any of them may be deleted at any time."""

import asyncio
import os
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from journey_runtime import Unavailable

# Nothing else in the folder is ever deleted.
_KEPT = "rendered-"
_SCRATCH = "rendering-"
# A request may be about to read it.
_IN_USE_SECONDS = 60
_ABANDONED_SECONDS = 24 * 3600


class SlideCache:
    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._folder = folder.expanduser().absolute()
        self._most_bytes = most_bytes

    def find(self, key: str, name: str) -> Path | None:
        """It then counts as just used."""
        file = self._file(key, name)
        try:
            os.utime(file)
        except OSError:
            return None
        return file

    @asynccontextmanager
    async def scratch_folder(self) -> AsyncIterator[Path]:
        """It is deleted afterwards, with all that `keep` has not taken."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            scratch = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=self._folder))
        except OSError as error:
            raise Unavailable(f"pictures of slides can't be written ({error.strerror})") from error
        try:
            yield scratch
        finally:
            await asyncio.to_thread(shutil.rmtree, scratch, ignore_errors=True)

    def _file(self, key: str, name: str) -> Path:
        return self._folder / f"{_KEPT}{key}-{name}"

    def keep(self, key: str, scratch: Path) -> None:
        for file in filter(Path.is_file, scratch.iterdir()):
            # After a power cut, an empty file would pass for a slide with nothing to show.
            with file.open("rb") as written:
                os.fsync(written.fileno())
            os.utime(file)
            file.replace(self._file(key, file.name))
        self._trim()

    def _trim(self) -> None:
        now = time.time()
        kept = []
        for file in self._folder.iterdir():
            with suppress(FileNotFoundError):
                facts = file.stat()
                if file.name.startswith(_KEPT):
                    kept.append((facts.st_mtime, facts.st_size, file))
                elif file.name.startswith(_SCRATCH) and facts.st_mtime < now - _ABANDONED_SECONDS:
                    shutil.rmtree(file, ignore_errors=True)
        excess = sum(size for _, size, _ in kept) - self._most_bytes
        for used_at, size, file in sorted(kept):
            if excess <= 0 or used_at > now - _IN_USE_SECONDS:
                break
            file.unlink(missing_ok=True)
            excess -= size
