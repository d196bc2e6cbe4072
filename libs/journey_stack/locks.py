"""Locks between processes. The system releases them when their holder dies."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock


def locked(file: Path) -> AbstractContextManager[object]:
    # One object per file is what lets a thread take a lock that it already holds.
    return FileLock(file, is_singleton=True)
