"""Reads a file in a process of its own, so that a hostile or huge one harms only that process."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from journey_contracts.base import Model
from journey_contracts.documents import DocumentKind
from journey_ingest.parsing.parsed import ParsedDocument, Unreadable

# A parser's exit codes. Python itself uses 1 and 2.
REFUSED = 10
OUT_OF_MEMORY = 11
CRASHED = 12
# It stands between a parser's output and its exit code.
THEN_THE_CODE = b"\0exit "

_FROM_OUTSIDE = {-signal.SIGTERM, -signal.SIGKILL, -signal.SIGINT, -signal.SIGHUP}
_SMALLER = "Split it into smaller parts, or export it again as a PDF."
_IDLE_SECONDS = 45


class Errand(Model):
    path: Path
    filename: str
    seconds: float
    megabytes: int
    kind: DocumentKind = DocumentKind.LECTURE
    pictures_to: Path | None = None


class Parsers:
    """Each is forked from a template that has done the imports, which take longer than most files.

    The template never reads a file, and runs only while files keep coming.
    """

    def __init__(self) -> None:
        self._template: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._reading = 0
        self._idling: asyncio.TimerHandle | None = None

    async def read(self, errand: Errand) -> ParsedDocument:
        """`Unreadable` is the file's fault. `RuntimeError` is not, so it may be tried again."""
        try:
            async with asyncio.timeout(errand.seconds), self._parser() as (reader, writer):
                writer.write(errand.model_dump_json().encode() + b"\n")
                output, has_ended, code = (await reader.read()).rpartition(THEN_THE_CODE)
        except TimeoutError:
            limit = f"the limit of {errand.seconds:g} seconds"
            raise Unreadable(f"Reading the file took longer than {limit}. {_SMALLER}") from None
        except ConnectionError:
            has_ended = b""
        if not has_ended:
            raise RuntimeError("The parser could not start, or was stopped from outside.")
        return _outcome(int(code), output, errand.megabytes)

    def close(self) -> None:
        if self._idling is not None:
            self._idling.cancel()
        if self._template is not None:
            (process, door), self._template = self._template, None
            door.close()
            process.kill()
            process.wait()

    @asynccontextmanager
    async def _parser(self) -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
        ours, theirs = socket.socketpair()
        with theirs:
            reader, writer = await asyncio.open_unix_connection(sock=ours)
            socket.send_fds(self._door(), [b"."], [theirs.fileno()])
        self._reading += 1
        try:
            yield reader, writer
        finally:
            self._reading -= 1
            self._start_idling()
            try:
                # That stops the parser, whose files the caller is about to remove.
                with suppress(OSError, RuntimeError):
                    writer.write_eof()
                    await reader.read()
            finally:
                writer.close()

    def _door(self) -> socket.socket:
        if self._template is None or self._template[0].poll() is not None:
            self.close()
            door, theirs = socket.socketpair()
            # -P keeps modules in the working folder from shadowing real ones.
            command = [sys.executable, "-P", "-m", "journey_ingest.parsing.child"]
            with theirs:
                quiet, bare = subprocess.DEVNULL, _without_secrets()
                process = subprocess.Popen(
                    command, stdin=theirs.fileno(), stdout=quiet, stderr=quiet, env=bare
                )
            self._template = process, door
        return self._template[1]

    def _start_idling(self) -> None:
        if self._idling is not None:
            self._idling.cancel()
        self._idling = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if not self._reading:
            self.close()


@asynccontextmanager
async def open_parsers(settings: object = None) -> AsyncIterator[Parsers]:
    parsers = Parsers()
    try:
        yield parsers
    finally:
        parsers.close()


def _without_secrets() -> dict[str, str]:
    wanted = ("PATH", "PYTHON", "LANG", "LC_", "LD_", "DYLD_", "HOME", "TMPDIR", "TESSDATA_")
    return {name: value for name, value in os.environ.items() if name.startswith(wanted)}


def _outcome(code: int, output: bytes, megabytes: int) -> ParsedDocument:
    if code == 0:
        return ParsedDocument.model_validate_json(output)
    said = output.decode(errors="replace")
    if code == REFUSED:
        raise Unreadable(said)
    if code == OUT_OF_MEMORY:
        raise Unreadable(
            f"Reading the file needs more memory than the limit of {megabytes} MB. {_SMALLER}"
        )
    if code in _FROM_OUTSIDE:
        raise RuntimeError(f"The parser was stopped from outside, by {signal.Signals(-code).name}.")
    if code < 0 or code == CRASHED:
        raise Unreadable(f"The file crashed the parser: it is corrupt or too complex. {_SMALLER}")
    raise RuntimeError(f"The parser could not run (exit code {code}). {said}".strip())
