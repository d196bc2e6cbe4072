"""Named background processes that outlive the command that started them."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from signal import SIGTERM

import psutil

from journey_stack.errors import StackError
from journey_stack.home import Home
from journey_stack.logs import tail

POLL_SECONDS = 0.05
KILL_SECONDS = 30.0

# A child stays a zombie until its parent polls it.
_children: dict[int, subprocess.Popen[bytes]] = {}


def start(
    home: Home,
    name: str,
    argv: Sequence[str | Path],
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> int:
    """Returns the pid. `env` is the whole environment, and `cwd` defaults to the home."""
    if pid := running(home, name):
        raise StackError(f"{name} is already running, as process {pid}. Stop it first.")
    with home.log_file(name).open("ab") as log:
        try:
            child = subprocess.Popen(
                argv,
                env=env,
                cwd=cwd or home.path,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except OSError as error:
            raise StackError(
                f"Can't start {name}: {error}. Check that {argv[0]} is there and may be run."
            ) from error
    record(home, name, child.pid)
    _children[child.pid] = child
    return child.pid


def record(home: Home, name: str, pid: int) -> None:
    # It may have ended already, and on some systems a zombie can't be asked its age.
    with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
        home.write_private(_record_name(name), json.dumps({"pid": pid, "birth": _birth(pid)}))


def running(home: Home, name: str) -> int | None:
    process = _recorded(home, name)
    with suppress(psutil.NoSuchProcess):
        if process and process.status() != psutil.STATUS_ZOMBIE:
            return process.pid
    return None


def stop(home: Home, name: str, signal: int = SIGTERM, grace: float = 30.0) -> None:
    """Returns once the process and its children are gone, and their ports and files are free."""
    if process := _recorded(home, name):
        family = _family(process)
        end([process], signal, grace)
        end(family, SIGTERM, grace=0)
    (home.path / _record_name(name)).unlink(missing_ok=True)


def end(targets: Sequence[psutil.Process], signal: int, grace: float) -> None:
    """Signals them, and kills those that are still there after `grace` seconds."""
    for target in targets:
        with suppress(psutil.NoSuchProcess):
            target.send_signal(signal)
    if _wait_until_gone(targets, grace):
        return
    for target in targets:
        with suppress(psutil.NoSuchProcess):
            target.kill()
    if not _wait_until_gone(targets, KILL_SECONDS):
        stuck = ", ".join(str(target.pid) for target in targets if not _is_gone(target))
        raise StackError(f"Process {stuck} outlived SIGKILL. Check for a disk that has hung.")


def wait_until_ready(home: Home, name: str, probe: Callable[[], bool], timeout: float) -> None:
    wait_for(
        name,
        probe,
        timeout,
        alive=lambda: running(home, name) is not None,
        log_tail=lambda: tail(home.log_file(name)),
    )


def wait_for(
    name: str,
    probe: Callable[[], bool],
    timeout: float,
    alive: Callable[[], bool],
    log_tail: Callable[[], str],
) -> None:
    """The same wait, for something that need not be a process of ours."""
    deadline = time.monotonic() + timeout
    while alive():
        if probe():
            return
        if time.monotonic() > deadline:
            raise StackError(
                f"{name} was not ready after {timeout:g} s. Mend what its log names, "
                f"then run `journey down` and `journey up`. {log_tail()}"
            )
        time.sleep(2 * POLL_SECONDS)
    raise StackError(
        f"{name} stopped before it was ready. Mend what its log names, "
        f"then run `journey up` again. {log_tail()}"
    )


def memory(pid: int) -> int:
    """Bytes held by a process and its children. A shared page is split among those that map it."""
    try:
        return sum(_own_share(member, pid) for member in _family(psutil.Process(pid)))
    except psutil.NoSuchProcess:
        return 0


def _own_share(process: psutil.Process, parent: int) -> int:
    with suppress(psutil.NoSuchProcess):
        try:
            usage = process.memory_full_info()
        except psutil.AccessDenied:
            # Another user's pages can't be inspected, so the shared ones count for the parent.
            rough = process.memory_info()
            return rough.rss - (0 if process.pid == parent else int(getattr(rough, "shared", 0)))
        # Only Linux reports proportional shares.
        return int(getattr(usage, "pss", usage.uss))
    return 0


def _record_name(name: str) -> str:
    return f"run/{name}.json"


def _recorded(home: Home, name: str) -> psutil.Process | None:
    """The process that was started under this name, never another that has its pid now."""
    try:
        saved = json.loads((home.path / _record_name(name)).read_bytes())
        _reap(saved["pid"])
        process = psutil.Process(saved["pid"])
        return process if _birth(process.pid) == saved["birth"] else None
    except (OSError, ValueError, KeyError, psutil.Error):
        return None


def _birth(pid: int) -> str:
    if sys.platform == "linux":
        # Ticks since boot: psutil's time of day shifts whenever the clock is set.
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        after_name = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        return f"{boot}+{int(after_name[19])}"
    else:  # noqa: RET505 - mypy skips a platform's branch only in this form
        return str(psutil.Process(pid).create_time())


def _family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def _reap(pid: int) -> None:
    child = _children.get(pid)
    if child and child.poll() is not None:
        _children.pop(pid, None)


def _is_gone(process: psutil.Process) -> bool:
    _reap(process.pid)
    try:
        if not process.is_running():
            return True
        # A JVM shows as a zombie while its other threads still hold its sockets and locks.
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def _wait_until_gone(targets: Sequence[psutil.Process], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not all(_is_gone(target) for target in targets):
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True
