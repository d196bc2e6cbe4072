"""The template that `isolated` starts. For each socket that it is sent, it forks a keeper.

The keeper forks the parser, holds it to its limits, and tells how it has ended.
"""

import gc
import math
import os
import resource
import select
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil

from journey_ingest.parsing.isolated import CRASHED, OUT_OF_MEMORY, REFUSED, THEN_THE_CODE, Errand
from journey_ingest.parsing.parsed import Unreadable
from journey_ingest.parsing.reader import read_file

_WATCH_SECONDS = 0.1
_GRACE_SECONDS = 5


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # So that keepers need no waiting for.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Or each fork's collector would copy every page.
    gc.freeze()
    door = socket.socket(fileno=0)
    while sent := socket.recv_fds(door, 1, 1)[1]:
        with socket.socket(fileno=sent[0]) as line:
            _fork(partial(_keep, line))


def _fork(act: Callable[[], int]) -> int:
    if process := os.fork():
        return process
    code = 1
    try:
        code = act()
    finally:
        os._exit(code)


def _keep(line: socket.socket) -> int:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    # A parser must not be able to take another file's socket from the template's door.
    os.dup2(1, 0)
    line.set_inheritable(False)
    errand = Errand.model_validate_json(line.makefile("rb").readline())
    ended, held_open = os.pipe()
    parser = psutil.Process(_fork(partial(_parse, errand, line)))
    os.close(held_open)
    # The line becomes readable once the service has lost interest, or has died.
    watched, is_too_large = [line.fileno(), ended], False
    while not (is_too_large or (ready := select.select(watched, [], [], _WATCH_SECONDS)[0])):
        with suppress(psutil.Error):
            is_too_large = parser.memory_info().rss > errand.megabytes * 1024**2
    if ended not in ready:
        parser.kill()
    code = os.waitstatus_to_exitcode(os.waitpid(parser.pid, 0)[1])
    line.sendall(b"%b%d" % (THEN_THE_CODE, OUT_OF_MEMORY if is_too_large else code))
    return 0


def _parse(errand: Errand, line: socket.socket) -> int:
    # Ends one whose keeper was killed.
    signal.alarm(math.ceil(errand.seconds) + _GRACE_SECONDS)
    _cap_memory(errand.megabytes)
    code, said = _read(errand)
    line.sendall(said.encode(errors="replace"))
    return code


def _read(errand: Errand) -> tuple[int, str]:
    try:
        parsed = read_file(errand.path, errand.filename, errand.kind, errand.pictures_to)
        return 0, parsed.model_dump_json()
    except Unreadable as refusal:
        return REFUSED, str(refusal)
    except MemoryError:
        return OUT_OF_MEMORY, ""
    except (OSError, ImportError) as error:
        return 1, f"{type(error).__name__}: {error}"
    except Exception:
        return CRASHED, ""


def _cap_memory(megabytes: int) -> None:
    """The keeper stops steady growth and names it. This stops one huge allocation."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    backstop = (2 * megabytes + 256) * 1024**2
    with suppress(ValueError, OSError):  # macOS refuses, as does a lower limit already in force
        resource.setrlimit(resource.RLIMIT_DATA, (backstop, backstop))


if __name__ == "__main__":
    main()
