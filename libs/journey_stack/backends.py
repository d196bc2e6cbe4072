"""Docker or native. A home keeps the way that it began with, because its data lives there."""

import os
from collections.abc import Sequence

from journey_stack.docker import DockerStores, engine_answers
from journey_stack.errors import StackError
from journey_stack.home import Home
from journey_stack.native.stores import NativeStores
from journey_stack.store_backend import Report, StoreBackend

WAY_FILE = "stack"


def choose(home: Home) -> StoreBackend:
    wanted = os.environ.get("JOURNEY_STACK") or "auto"
    if wanted not in ("auto", "docker", "native"):
        raise StackError(f"JOURNEY_STACK is {wanted!r}. Set it to auto, docker or native.")
    if backend := remembered(home):
        if wanted not in ("auto", backend.way):
            raise StackError(
                f"JOURNEY_STACK is {wanted}, but the data of {home.path} is in its {backend.way} "
                "stores. Unset JOURNEY_STACK, or set JOURNEY_HOME to a new folder."
            )
        return backend
    if wanted == "docker" or (wanted == "auto" and engine_answers()):
        return DockerStores(home)
    return NativeStores(home)


def remembered(home: Home) -> StoreBackend | None:
    file = home.path / WAY_FILE
    if not file.exists():
        return None
    return DockerStores(home) if file.read_text().strip() == "docker" else NativeStores(home)


def install(home: Home, names: Sequence[str], report: Report) -> StoreBackend:
    """Where nobody asked for Docker and it can't get the images, a new home goes native."""
    backend = choose(home)
    is_free = os.environ.get("JOURNEY_STACK", "") in ("", "auto") and remembered(home) is None
    try:
        backend.install(names, report)
    except StackError as error:
        if backend.way != "docker" or not is_free:
            raise
        report(f"{error} The stores will run without Docker.")
        backend = NativeStores(home)
        backend.install(names, report)
    home.write_private(WAY_FILE, backend.way)
    return backend
