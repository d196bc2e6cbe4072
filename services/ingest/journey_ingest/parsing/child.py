"""The process that `isolated` starts. It answers with an exit code and its standard output."""

import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from journey_contracts.documents import DocumentKind
from journey_ingest.parsing.isolated import CRASHED, OUT_OF_MEMORY, REFUSED
from journey_ingest.parsing.parsed import Unreadable
from journey_ingest.parsing.reader import read_file

_WATCH_SECONDS = 0.1
_GRACE_SECONDS = 5


def main(
    path: Path, seconds: int, megabytes: int, parent: int, kind: DocumentKind, pictures: Path | None
) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Ends an orphan even while a library holds the interpreter and the watcher can't run.
    signal.alarm(seconds + _GRACE_SECONDS)
    # A library that prints must not spoil the answer.
    answer = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    threading.Thread(target=_watch, args=(parent, megabytes), daemon=True).start()
    _cap_memory(megabytes)
    code, said = _read(path, sys.stdin.buffer.read().decode(), kind, pictures)
    with answer:
        answer.write(said)
    return code


def _read(path: Path, filename: str, kind: DocumentKind, pictures: Path | None) -> tuple[int, str]:
    try:
        return 0, read_file(path, filename, kind, pictures).model_dump_json()
    except Unreadable as refusal:
        return REFUSED, str(refusal)
    except MemoryError:
        return OUT_OF_MEMORY, ""
    except (OSError, ImportError) as error:
        return 1, f"{type(error).__name__}: {error}"
    except Exception:
        return CRASHED, ""


def _cap_memory(megabytes: int) -> None:
    """The watcher stops steady growth and names it. This stops one huge allocation."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    backstop = (2 * megabytes + 256) * 1024**2
    with suppress(ValueError, OSError):  # macOS refuses, as does a lower limit already in force
        resource.setrlimit(resource.RLIMIT_DATA, (backstop, backstop))


def _watch(parent: int, megabytes: int) -> None:
    process = psutil.Process()
    while os.getppid() == parent:
        if process.memory_info().rss > megabytes * 1024**2:
            os._exit(OUT_OF_MEMORY)
        time.sleep(_WATCH_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    _, file, seconds, megabytes, parent, kind, folder = sys.argv
    pictures = Path(folder) if folder else None
    sys.exit(
        main(Path(file), int(seconds), int(megabytes), int(parent), DocumentKind(kind), pictures)
    )
