"""The download cache, and writing files so that they outlast a power cut."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """All of a user's homes share it."""
    chosen = os.environ.get("JOURNEY_CACHE")
    folder = Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("journey-os")
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def sync_folders(*folders: Path) -> None:
    for folder in folders:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_durably(file: Path, text: str) -> None:
    """For its owner alone. It replaces the file in one step, so a reader never sees half of it."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
        stream.write(text)
        stream.flush()
        os.fsync(descriptor)
    Path(draft).replace(file)
    sync_folders(file.parent)
    # The folder may be new too, and the one above it someone else's.
    with suppress(PermissionError):
        sync_folders(file.parent.parent)
