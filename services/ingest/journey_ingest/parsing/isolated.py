"""Reads a file in a child process, so that a hostile or huge one harms only that child."""

import asyncio
import math
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from journey_contracts.documents import DocumentKind
from journey_ingest.parsing.parsed import ParsedDocument, Unreadable

# The child's exit codes. Python itself uses 1 and 2.
REFUSED = 10
OUT_OF_MEMORY = 11
CRASHED = 12

_FROM_OUTSIDE = {-signal.SIGTERM, -signal.SIGKILL, -signal.SIGINT, -signal.SIGHUP}
_SMALLER = "Split it into smaller parts, or export it again as a PDF."


async def read_isolated(
    path: Path,
    filename: str,
    seconds: float,
    megabytes: int,
    kind: DocumentKind = DocumentKind.LECTURE,
    pictures_to: Path | None = None,
) -> ParsedDocument:
    """`Unreadable` is the file's fault. `RuntimeError` is not, so the work may be tried again."""
    child = await asyncio.create_subprocess_exec(
        # -P keeps modules in the working folder from shadowing real ones.
        *(sys.executable, "-P", "-m", "journey_ingest.parsing.child"),
        *(os.fspath(path), str(math.ceil(seconds)), str(megabytes), str(os.getpid())),
        *(kind, os.fspath(pictures_to or "")),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env=_without_secrets(),
    )
    try:
        async with asyncio.timeout(seconds):
            output, _ = await child.communicate(filename.encode(errors="replace"))
    except TimeoutError:
        raise Unreadable(
            f"Reading the file took longer than the limit of {seconds:g} seconds. {_SMALLER}"
        ) from None
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()
            # Draining too, as a full pipe would keep the wait from ending.
            await child.communicate()
    return _outcome(await child.wait(), output, megabytes)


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
