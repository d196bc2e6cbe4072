"""Room on the disks that this machine can see."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from more_itertools import map_reduce

from journey_cli.doctor.findings import Checkup
from journey_runtime.settings import variable
from journey_stack.home import home_path

_LEAST_FREE_BYTES = 2**30


def check_disks(checkup: Checkup, environment: Mapping[str, str]) -> None:
    home = home_path()
    general = environment.get(variable("originals"))
    originals = environment.get(variable("originals", "ingest")) or general
    folders = {
        "the originals": Path(originals).expanduser() if originals else home / "originals",
        "Postgres": home / "postgres" / "data",
        "Kafka": home / "kafka" / "data",
        "Neo4j": home / "neo4j" / "data",
        "the logs": home / "logs",
        "uploads on their way": Path(tempfile.gettempdir()),
    }
    with checkup.of("Disks", ""):
        present = [name for name, folder in folders.items() if folder.is_dir()]
        for names in map_reduce(present, lambda name: folders[name].stat().st_dev).values():
            folder = folders[names[0]]
            if (free := shutil.disk_usage(folder).free) < _LEAST_FREE_BYTES:
                problem = f"The disk under {', '.join(names)} has {free // 2**20} MB free"
                checkup.found("Disks", problem, f"Make room on the one that holds {folder}.")
