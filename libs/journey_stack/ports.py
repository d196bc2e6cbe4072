"""Choosing loopback ports that will still be free at the next start."""

import json
import secrets
import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from journey_runtime.filesystem import cache_folder
from journey_stack.errors import StackError
from journey_stack.locks import locked

LOOPBACK = "127.0.0.1"
# Above the well-known servers' ports, and below Kubernetes' node ports and the usual client ports.
PREFERRED = range(12_000, 30_000)


class Claims:
    """The user's homes that hold ports. One must not pick a port that another is about to use."""

    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            listed = [Path(home) for home in json.loads(file.read_bytes())]
        except (OSError, ValueError):
            listed = []
        self.homes = {home for home in listed if _exists(home)}

    def add(self, home: Path) -> None:
        self.homes.add(home)
        self._file.write_text(json.dumps(sorted(map(str, self.homes))), encoding="utf-8")


@contextmanager
def claims() -> Iterator[Claims]:
    with locked(cache_folder() / "homes.lock"):
        yield Claims(cache_folder() / "homes.json")


def pick(avoid: Collection[int]) -> int:
    """At random, because other users' homes can't be seen."""
    clients = ephemeral_range()
    candidates = [port for port in PREFERRED if port not in clients] or list(PREFERRED)
    first = secrets.randbelow(len(candidates))
    for port in candidates[first:] + candidates[:first]:
        if port not in avoid and is_free(port):
            return port
    raise StackError(
        f"No port from {PREFERRED[0]} to {PREFERRED[-1]} is free on {LOOPBACK}. "
        "Check that this user may listen on the loopback interface."
    )


def ephemeral_range() -> range:
    """The ports that the system hands to client sockets."""
    try:
        low, high = Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split()
    except OSError:
        return range(49_152, 65_536)
    return range(int(low), int(high) + 1)


def is_free(port: int) -> bool:
    with socket.socket() as trial:
        # As the servers do, so that their closed connections don't make the port look taken.
        trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            trial.bind((LOOPBACK, port))
        except OSError:
            return False
    return True


def accepts(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=2).close()
    except OSError:
        return False
    return True


def _exists(home: Path) -> bool:
    try:
        return home.exists()
    except PermissionError:
        return False
