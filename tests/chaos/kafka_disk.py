"""Takes a native broker's data back in time, as a power cut does to writes that were not synced."""

import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from journey_stack import processes, stores
from journey_stack.native.kafka import DATA


def is_native(home):
    return processes.running(home, "kafka") is not None


@contextmanager
def kafka_going_back(home, *folders):
    """At the end the broker is killed, and has the data of the beginning. It is left stopped.

    Only the named partitions' folders go back, if any are given.
    """
    places = [home.path / DATA / name for name in folders] or [home.path / DATA]
    broker = psutil.Process(processes.running(home, "kafka"))
    with tempfile.TemporaryDirectory(dir=home.path) as copies:
        broker.send_signal(signal.SIGSTOP)
        try:
            # The indexes are large and sparse, which shutil would fill in.
            subprocess.run(["cp", "-a", *places, copies], check=True)
        finally:
            broker.send_signal(signal.SIGCONT)
        yield
        stores.stop_store(home, "kafka", kill=True)
        for place in places:
            shutil.rmtree(place)
            Path(copies, place.name).rename(place)
