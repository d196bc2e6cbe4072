"""Gets the file that an upload event carries or points to."""

import asyncio
import base64
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit
from uuid import UUID

import httpx2

from journey_contracts.external import MAX_INLINE_BYTES
from journey_ingest.originals import TOO_LARGE, read_s3, s3_store
from journey_ingest.parsing.model import MAX_FILE_BYTES
from journey_runtime import Hopeless, Unavailable

_BLOCK_BYTES = 2**20
_NOT_ALLOWED = (
    "The URI is not under a prefix that the operator allows (JOURNEY_ALLOWED_URIS). "
    "Put the file under one, or send it inline."
)
_MISSING = "There is no file at the URI."


async def inline(content_base64: str) -> AsyncIterator[bytes]:
    try:
        content = base64.b64decode("".join(content_base64.split()), validate=True)
    except ValueError:
        raise Hopeless("content_base64 is not valid Base64.") from None
    if len(content) > MAX_INLINE_BYTES:
        raise Hopeless("An inline file may have at most 256 KiB. Send this one by URI.")
    yield content


def allowing_prefix(uri: str, prefixes: Sequence[str], institution: UUID) -> SplitResult:
    """Compares whole path segments, so neither ".." nor a longer name leads out of a prefix."""
    try:
        wanted = urlsplit(uri)
    except ValueError:
        raise Hopeless("The URI can't be read as one.") from None
    segments = unquote(wanted.path).split("/")
    # Some servers decode a second time, take a backslash for a slash, or cut at a semicolon.
    steps = unquote(unquote(wanted.path)).replace("\\", "/").replace(";", "/").split("/")
    if ".." not in steps and "\x00" not in "".join(steps) and uri.isprintable():
        for text in prefixes:
            prefix = urlsplit(text.replace("{institution}", str(institution)))
            start = unquote(prefix.path).rstrip("/").split("/")
            same_place = (wanted.scheme, wanted.netloc) == (prefix.scheme, prefix.netloc)
            if same_place and segments[: len(start)] == start and any(segments[len(start) :]):
                return prefix
    raise Hopeless(_NOT_ALLOWED)


def at_uri(uri: str, prefixes: Sequence[str], institution: UUID) -> AsyncIterator[bytes]:
    prefix = allowing_prefix(uri, prefixes, institution)
    path = unquote(urlsplit(uri).path)
    if prefix.scheme == "file":
        return _from_disk(Path(path), Path(unquote(prefix.path)))
    if prefix.scheme == "s3":
        return read_s3(s3_store(f"s3://{prefix.netloc}"), path.lstrip("/"), _MISSING)
    return _from_the_web(uri)


def _checked(file: Path, folder: Path) -> Path:
    real = file.resolve()
    if not real.is_relative_to(folder.resolve()):
        raise Hopeless(_NOT_ALLOWED)
    if not real.is_file():
        raise Hopeless(_MISSING)
    if real.stat().st_size > MAX_FILE_BYTES:
        raise Hopeless(TOO_LARGE)
    return real


async def _from_disk(file: Path, folder: Path) -> AsyncIterator[bytes]:
    try:
        with (await asyncio.to_thread(_checked, file, folder)).open("rb") as stream:
            while block := await asyncio.to_thread(stream.read, _BLOCK_BYTES):
                yield block
    except OSError as error:
        raise Hopeless(f"The file at the URI can't be read: {error.strerror}.") from None


async def _from_the_web(uri: str) -> AsyncIterator[bytes]:
    """Follows no redirect, as that could leave the allowed prefix."""
    try:
        async with httpx2.AsyncClient(timeout=60) as client, client.stream("GET", uri) as reply:
            status = reply.status_code
            if status in (408, 429) or status >= 500:
                raise Unavailable(f"the server at the URI answers {status}")
            if status != 200:
                raise Hopeless(f"The server at the URI answers {status}, and not with the file.")
            declared = reply.headers.get("content-length", "")
            if declared.isdecimal() and int(declared) > MAX_FILE_BYTES:
                raise Hopeless(TOO_LARGE)
            async for block in reply.aiter_bytes(_BLOCK_BYTES):
                yield block
    except httpx2.TransportError as error:
        raise Unavailable("the server at the URI does not answer") from error
