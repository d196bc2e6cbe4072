"""Getting PostgreSQL, Kafka and Neo4j: from the settings, else in Docker, else natively."""

import os
import time
from dataclasses import dataclass

from journey_stack import addresses, backends, ports, processes
from journey_stack.errors import StackError
from journey_stack.home import Home
from journey_stack.parallel import for_each, one_at_a_time
from journey_stack.probes import Probe, listens
from journey_stack.store_backend import Report, ResourceUsage, StoreBackend, Way
from journey_stack.tuning import Neo4jMemory, postgres

NAMES = ("postgres", "kafka", "neo4j")
TITLES = {"postgres": "PostgreSQL", "kafka": "Kafka", "neo4j": "Neo4j"}
READY_SECONDS = 180


@dataclass(frozen=True)
class StoreStatus:
    name: str
    provided: Way
    address: str  # Without a password. Empty before the first start.
    running: bool
    pid: int | None
    memory: int | None  # Bytes.


def up(home: Home, report: Report) -> dict[str, str]:
    """Starts what is not running, and returns the settings once the home's stores answer."""
    # A wrong setting should not wait for the downloads.
    Neo4jMemory.from_environment()
    postgres()
    report = one_at_a_time(report)
    with home.lock():
        given = {name: addresses.given(home, name, os.environ) for name in NAMES}
        for name in NAMES:
            if given[name]:
                report(f"Using {TITLES[name]} at {addresses.shown(name, given[name])}")
        if own := [name for name in NAMES if not given[name]]:
            backend = backends.install(home, own, report)
            for_each(own, lambda name: _bring_up(home, backend, name, report))
        settings: dict[str, str] = {}
        for name in NAMES:
            settings |= given[name] or addresses.own(home, name)
        return settings


def down(home: Home) -> None:
    """Stops the stores that the home started. Their data stays."""
    with home.lock():
        if backend := backends.remembered(home):
            for_each(NAMES, lambda name: backend.stop(name, kill=False))


def status(home: Home) -> list[StoreStatus]:
    backend = backends.remembered(home)
    found = []
    for name in NAMES:
        if given := addresses.given(home, name, os.environ):
            address = addresses.shown(name, given)
            found.append(StoreStatus(name, "settings", address, listens(name, given), None, None))
            continue
        backend = backend or backends.choose(home)
        running = backend.is_running(name)
        usage = backend.usage(name) if running else ResourceUsage()
        address = addresses.shown(name, addresses.own(home, name))
        found.append(StoreStatus(name, backend.way, address, running, usage.pid, usage.memory))
    return found


def stop_store(home: Home, name: str, kill: bool = False) -> None:
    with home.lock():
        _backend_of(home, name).stop(name, kill)


def wipe_neo4j(home: Home) -> None:
    """Stops Neo4j and deletes its data. The next `up` starts it empty."""
    with home.lock():
        backend = _backend_of(home, "neo4j")
        backend.stop("neo4j", kill=True)
        backend.wipe_neo4j()


def _backend_of(home: Home, name: str) -> StoreBackend:
    if name not in NAMES:
        raise StackError(f"There is no store named {name!r}. Choose from {', '.join(NAMES)}.")
    if addresses.given(home, name, os.environ):
        raise StackError(
            f"{TITLES[name]} comes from {addresses.VARIABLES[name][0]}, so it is not this home's "
            "to stop. Stop it where it runs, or unset that variable."
        )
    backend = backends.remembered(home)
    if backend is None:
        raise StackError(f"Nothing was ever started in {home.path}. Run `journey up` first.")
    return backend


def _bring_up(home: Home, backend: StoreBackend, name: str, report: Report) -> None:
    if backend.is_running(name) and not backend.lost_its_data(name):
        try:
            _wait(home, backend, name)
            return
        except StackError:
            # If it was only just going down, it can be started like any other.
            if backend.is_running(name):
                raise
    report(f"Starting {TITLES[name]}")
    began = time.monotonic()
    try:
        backend.start(name)
        _wait(home, backend, name)
    except StackError:
        if backend.is_running(name) or not _lost_its_port(home, name):
            raise
        backend.start(name)
        _wait(home, backend, name)
    address = addresses.shown(name, addresses.own(home, name))
    report(f"{TITLES[name]} is ready at {address} ({time.monotonic() - began:.1f} s)")


def _lost_its_port(home: Home, name: str) -> bool:
    """Another program can take a port in the seconds before the server binds it."""
    port = home.remembered_port(name)
    return port is not None and not ports.is_free(port)


def _wait(home: Home, backend: StoreBackend, name: str) -> None:
    probe = Probe(name, addresses.own(home, name))
    processes.wait_for(
        TITLES[name],
        probe,
        READY_SECONDS,
        alive=lambda: backend.is_running(name),
        log_tail=lambda: f"{backend.log_tail(name)}\nWhen last asked: {probe.refusal}",
    )
    backend.on_ready(name)
