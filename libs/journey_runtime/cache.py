"""Where downloads are kept. All of a user's homes share it."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    chosen = os.environ.get("JOURNEY_CACHE")
    folder = Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("journey-os")
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()
