"""Folders in the cache that are filled once, by whichever home gets there first."""

import shutil
from collections.abc import Callable
from pathlib import Path

from journey_runtime.filesystem import cache_folder
from journey_stack.errors import StackError
from journey_stack.locks import locked

NETWORK_CURE = "Check the network, any proxy and the free disk space, then run `journey up` again."
COMPLETE = ".complete"


def folder(name: str) -> Path:
    try:
        root = cache_folder() / "stack"
        root.mkdir(exist_ok=True)
    except OSError as error:
        raise StackError(
            f"Can't keep downloads: {error}. Set JOURNEY_CACHE to a folder of your own."
        ) from error
    return root / name


def is_complete(target: Path) -> bool:
    return (target / COMPLETE).exists()


def fill_once(target: Path, fill: Callable[[], None]) -> None:
    """In place, with a mark at the end, because a conda prefix can't be moved."""
    with locked(target.with_name(f"{target.name}.lock")):
        if is_complete(target):
            return
        if target.exists():
            shutil.rmtree(target)
        target.mkdir()
        fill()
        (target / COMPLETE).touch()
