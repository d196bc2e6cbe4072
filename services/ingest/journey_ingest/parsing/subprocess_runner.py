"""Parses or renders a file in its own process, so that a hostile one harms only that process.

Each is forked from a server that has done the imports, which take longer than most files.
"""

import asyncio
import gc
import math
import multiprocessing
import os
import resource
import signal
import threading
from abc import abstractmethod
from concurrent import futures
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar
from uuid import uuid4

import pebble.concurrent
import psutil

from journey_contracts.base import Model
from journey_contracts.documents import DocumentKind
from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing.model import ParsedDocument
from journey_ingest.parsing.reader import read_file

_FORK_SERVER = multiprocessing.get_context("forkserver")
# A parser imports the program's main module again, unless the server has done so.
_FORK_SERVER.set_forkserver_preload(
    ["journey_ingest.parsing.clean_environment", __name__, "journey_cli.main"]
)

_FROM_OUTSIDE = {signal.SIGTERM, signal.SIGKILL, signal.SIGINT, signal.SIGHUP}
_SMALLER = "Split it into smaller parts, or export it again as a PDF."
_CRASHED = f"The file crashed the parser: it is corrupt or too complex. {_SMALLER}"
_WATCH_SECONDS = 0.1
_GRACE_SECONDS = 5
_IDLE_SECONDS = 45

# One for each file that is being parsed, or was a moment ago.
_server_users: set[threading.Event] = set()


class IsolatedRequest(Model):
    # Such programs count against its memory, and end with it.
    starts_programs: ClassVar[bool] = False

    path: Path
    seconds: float
    megabytes: int

    @abstractmethod
    def run(self) -> str | None:
        """Runs in the parser's process."""


class ParseRequest(IsolatedRequest):
    filename: str
    kind: DocumentKind = DocumentKind.LECTURE
    pictures_to: Path | None = None

    def run(self) -> str:
        return read_file(self.path, self.filename, self.kind, self.pictures_to).model_dump_json()


async def parse_in_subprocess(request: ParseRequest) -> ParsedDocument:
    parsed = await run_in_subprocess(request)
    return await asyncio.to_thread(ParsedDocument.model_validate_json, parsed)


async def run_in_subprocess(request: IsolatedRequest) -> str:
    """`UnreadableDocument` is the file's fault. `RuntimeError` is not, so it may be tried again."""
    abandoned = threading.Event()
    _server_users.add(abandoned)
    parsing = asyncio.wrap_future(_supervise(request, abandoned))
    try:
        return await asyncio.shield(parsing)
    except TimeoutError:
        limit = f"the limit of {request.seconds:g} seconds"
        raise UnreadableDocument(f"Reading the file took longer than {limit}. {_SMALLER}") from None
    except MemoryError:
        limit = f"the limit of {request.megabytes} MB"
        raise UnreadableDocument(
            f"Reading the file needs more memory than {limit}. {_SMALLER}"
        ) from None
    except pebble.ProcessExpired as ended:
        if ended.exitcode < 0 and -ended.exitcode not in _FROM_OUTSIDE:
            raise UnreadableDocument(_CRASHED) from None
        raise RuntimeError(f"The parser was stopped from outside ({ended.exitcode}).") from None
    except (OSError, ImportError, EOFError) as error:
        raise RuntimeError(f"The parser could not run. {type(error).__name__}: {error}") from None
    finally:
        # The caller is about to remove the parser's files, so it must have ended.
        abandoned.set()
        await asyncio.gather(parsing, return_exceptions=True)
        asyncio.get_running_loop().call_later(_IDLE_SECONDS, _release_server, abandoned)


def _release_server(user: threading.Event) -> None:
    """An idle server gives its memory back. multiprocessing replaces a dead one when it must."""
    _server_users.discard(user)
    if _server_users:
        return
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "multiprocessing.forkserver" in " ".join(child.cmdline()):
                child.kill()
                # No file may find it dying. It is not reaped, as multiprocessing waits for it too.
                os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)


@pebble.concurrent.thread
def _supervise(request: IsolatedRequest, abandoned: threading.Event) -> str:
    """pebble keeps the limit on time, and this the one on memory."""
    name = f"parser-{uuid4()}"
    # pebble's annotations say `mp_context`, which it ignores.
    options: dict[str, Any] = {"name": name, "timeout": request.seconds, "context": _FORK_SERVER}
    isolate = pebble.concurrent.process(**options)
    parsing = isolate(_parse)(request)
    limit = request.megabytes * 1024**2
    is_too_large = False
    parsers = [child for child in multiprocessing.active_children() if child.name == name]
    while not futures.wait([parsing], _WATCH_SECONDS).done:
        for parser in parsers:
            with suppress(psutil.Error):
                is_too_large |= _memory_of(parser.pid, request.starts_programs) > limit
            if is_too_large or abandoned.is_set():
                parser.kill()
    for parser in parsers:
        if request.starts_programs and parser.pid:
            _kill_group(parser.pid)
    if is_too_large:
        raise MemoryError
    return parsing.result() or ""


def _memory_of(pid: int | None, with_programs: bool) -> int:
    parser = psutil.Process(pid)
    programs = parser.children(recursive=True) if with_programs else []
    return sum(process.memory_info().rss for process in (parser, *programs))


def _kill_group(leader: int) -> None:
    """Does nothing unless that process has made a group of its own."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def _parse(request: IsolatedRequest) -> str | None:
    """Runs in the parser's process."""
    if request.starts_programs:
        os.setpgid(0, 0)
    # Or its collector would copy every page that it shares with the server.
    gc.freeze()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_exit_with_service, daemon=True).start()
    # OCR reads from the alarm how much time is left.
    signal.alarm(math.ceil(request.seconds) + _GRACE_SECONDS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The supervisor stops steady growth. This stops one huge allocation.
    backstop = (2 * request.megabytes + 256) * 1024**2
    with suppress(ValueError, OSError):  # macOS refuses, as does a lower limit already in force
        resource.setrlimit(resource.RLIMIT_DATA, (backstop, backstop))
    try:
        return request.run()
    except (UnreadableDocument, MemoryError, OSError, ImportError):
        raise
    except Exception:
        raise UnreadableDocument(_CRASHED) from None


def _exit_with_service() -> None:
    if service := multiprocessing.parent_process():
        service.join()
        _kill_group(os.getpid())
        os._exit(1)
