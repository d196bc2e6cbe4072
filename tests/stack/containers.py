"""The three stores through testcontainers, for a test run where a Docker engine answers."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from testcontainers.core.container import DockerContainer

from journey_stack import addresses, ports, processes
from journey_stack.containers import SHARED_MEMORY, describe
from journey_stack.parallel import for_each
from journey_stack.probes import Probe
from journey_stack.stores import NAMES, READY_SECONDS


@contextmanager
def containers() -> Iterator[dict[str, str]]:
    """Yields the same settings as `journey_stack.stores.up`, and removes everything afterwards."""
    settings: dict[str, str] = {}
    started: dict[str, DockerContainer] = {}
    chosen: set[int] = set()
    with ExitStack() as cleanup:
        for name in NAMES:
            # Chosen here, not by Docker, because Kafka has to advertise its port.
            port = ports.pick(avoid=chosen)
            chosen.add(port)
            password = secrets.token_hex(24)
            started[name] = cleanup.enter_context(_container(name, port, password))
            settings |= addresses.settings(name, port, password)
        for_each(NAMES, lambda name: _wait(name, started[name], settings))
        yield settings


def _container(name: str, port: int, password: str) -> DockerContainer:
    wanted = describe(name, port, password)
    container = DockerContainer(wanted.image).with_envs(**wanted.environment)
    container.with_kwargs(shm_size=SHARED_MEMORY)
    if wanted.command:
        container.with_command(list(wanted.command))
    # with_bind_ports would publish on every interface.
    container.ports[f"{wanted.inner_port}/tcp"] = (ports.LOOPBACK, port)
    return container


def _wait(name: str, container: DockerContainer, settings: dict[str, str]) -> None:
    def alive() -> bool:
        container.reload()
        return container.status not in ("exited", "dead")

    def log_tail() -> str:
        return b"".join(container.get_logs()).decode(errors="replace")[-4000:]

    processes.wait_for(name, Probe(name, settings), READY_SECONDS, alive, log_tail)
