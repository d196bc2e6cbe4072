"""Original files, kept write-once under their hash, in a folder or on S3."""

import asyncio
import contextlib
import hashlib
import os
import shutil
import tempfile
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID

from journey_ingest.parsing.model import MAX_FILE_BYTES
from journey_ingest.settings import IngestSettings
from journey_runtime import Hopeless, Unavailable
from journey_runtime.failures.retries import is_disk_full
from journey_runtime.filesystem import sync_folders
from journey_runtime.service import Files
from journey_runtime.settings import BadSettings

if TYPE_CHECKING:
    from obstore.store import S3Store

TOO_LARGE = f"The file is over {MAX_FILE_BYTES // 2**20} MB. Split it into parts."
_LOST = "The stored original is missing. Upload the file again."


class Original(NamedTuple):
    sha256: str
    bytes: int


def name_of(institution: UUID, sha256: str) -> str:
    return f"{institution}/{sha256}"


@asynccontextmanager
async def _spooled(content: AsyncIterable[bytes]) -> AsyncIterator[tuple[Path, Original]]:
    digest = hashlib.sha256()
    size = 0
    with tempfile.NamedTemporaryFile(prefix="journey-") as spool:
        async for block in content:
            size += len(block)
            if size > MAX_FILE_BYTES:
                raise Hopeless(TOO_LARGE)
            digest.update(block)
            await asyncio.to_thread(spool.write, block)
        spool.flush()
        yield Path(spool.name), Original(digest.hexdigest(), size)


async def store_original(
    originals: Files, institution: UUID, content: AsyncIterable[bytes]
) -> Original:
    async with _spooled(content) as (file, original):
        await originals.add(name_of(institution, original.sha256), file)
    return original


class FolderOriginals:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def add(self, name: str, file: Path) -> None:
        try:
            await asyncio.to_thread(self._add, self._folder / name, file)
        except OSError as error:
            raise Unavailable(f"the originals can't be written ({error.strerror})") from error

    def _add(self, target: Path, file: Path) -> None:
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=target.parent, prefix=".") as draft:
                shutil.copyfile(file, draft.name)
                os.fchmod(draft.fileno(), 0o444)
                os.fsync(draft.fileno())
                # Unlike a rename, a link never replaces.
                with contextlib.suppress(FileExistsError):
                    os.link(draft.name, target)
        # Also for a name that is there, as whoever made it may not have come this far.
        sync_folders(target.parent, self._folder)

    @asynccontextmanager
    async def open(self, name: str) -> AsyncIterator[Path]:
        if not (self._folder / name).exists():
            raise Hopeless(_LOST)
        yield self._folder / name

    async def names(self) -> list[str]:
        # A name that begins with a dot is still being written.
        files = await asyncio.to_thread(sorted, self._folder.glob("*/[!.]*"))
        return [file.relative_to(self._folder).as_posix() for file in files]


class S3Originals:
    def __init__(self, url: str) -> None:
        self._store = s3_store(url)

    async def add(self, name: str, file: Path) -> None:
        with _s3_outages():
            try:
                await self._store.head_async(name)
            except FileNotFoundError:
                # A rival with the same name has the same bytes, so a race changes nothing.
                await self._store.put_async(name, file)

    @asynccontextmanager
    async def open(self, name: str) -> AsyncIterator[Path]:
        async with _spooled(read_s3(self._store, name, _LOST)) as (file, _):
            yield file

    async def names(self) -> list[str]:
        with _s3_outages():
            return [entry["path"] for entry in await self._store.list().collect_async()]


def s3_store(url: str) -> "S3Store":
    from obstore.store import S3Store

    # The job's own backoff takes the place of the library's three minutes of retries.
    return S3Store.from_url(url, retry_config={"max_retries": 1})


async def read_s3(store: "S3Store", name: str, if_missing: str) -> AsyncIterator[bytes]:
    with _s3_outages():
        try:
            found = await store.get_async(name)
        except FileNotFoundError:
            raise Hopeless(if_missing) from None
        if found.meta["size"] > MAX_FILE_BYTES:
            raise Hopeless(TOO_LARGE)
        async for block in found.stream():
            yield bytes(block)


@contextlib.contextmanager
def _s3_outages() -> Iterator[None]:
    from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError

    try:
        yield
    except (PermissionDeniedError, UnauthenticatedError) as error:
        raise Hopeless("S3 denies access. The operator should check the AWS_* settings.") from error
    except BaseError as error:
        raise Unavailable(f"S3 does not answer ({type(error).__name__})") from error


@asynccontextmanager
async def open_originals(settings: IngestSettings) -> AsyncIterator[Files]:
    if settings.originals.startswith("s3://"):
        yield S3Originals(settings.originals)
    else:
        yield FolderOriginals(_writable(settings.originals))


def _writable(place: str) -> Path:
    folder = Path(place).expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        if is_disk_full(error):
            # All but uploading still works, and that says why it does not.
            return folder
        raise BadSettings(
            f"JOURNEY_ORIGINALS is wrong: can't write in {folder} ({error.strerror})."
        ) from None
    return folder
