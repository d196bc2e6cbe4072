"""What it takes for a file's name, and not only its content, to outlast a power cut."""

import os
from pathlib import Path


def sync_folders(*folders: Path) -> None:
    for folder in folders:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
