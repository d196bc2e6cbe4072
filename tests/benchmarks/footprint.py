"""How soon each service is ready when it starts alone, and what an idle installation takes."""

import tempfile
import time
from pathlib import Path

import psutil

from journey_runtime.registry import service_names
from journey_runtime.terminal import note
from journey_stack import processes, stores
from tests.harness.classroom import Classroom
from tests.harness.installation import Installation, own_corner
from tests.harness.stores import temporary_stores

IDLE_SECONDS = 60
LARGER = {"embed": 400, "extract": 400}


def rows():
    note("Starting and idling")
    with (
        temporary_stores() as (home, settings),
        own_corner(settings) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder)) as system,
    ):
        starts = {name: _seconds_to_start(system, name) for name in service_names()}
        # So that each has loaded what it loads on first use.
        room = Classroom(system)
        room.confirm("Amlodipine", "Metoprolol", "Atorvastatin")
        room.draft("Amlodipine")
        room.rest()
        running = {it: psutil.Process(processes.running(system.home, it)) for it in starts}
        (postgres,) = (it.pid for it in stores.status(home) if it.name == "postgres")
        running["postgres"] = psutil.Process(postgres)
        before = {name: _processor_seconds(it) for name, it in running.items()}
        time.sleep(IDLE_SECONDS)
        shares = {
            k: (_processor_seconds(it) - before[k]) / IDLE_SECONDS for k, it in running.items()
        }
        memory = {
            name: sum(it.memory_info().rss for it in _family(running[name])) for name in starts
        }
    for name, seconds in starts.items():
        note(f"  {name}: {seconds:.1f} s, {memory[name] / 2**20:.0f} MB, {shares[name]:.2%}")
    slowest, idle = max(starts, key=starts.get), sum(shares.values())
    yield (
        f"Seconds until ready: {slowest}",
        f"{starts[slowest]:.1f}",
        "",
        "",
        "under 3",
        starts[slowest] < 3,
    )
    for name in [*LARGER, max(memory.keys() - LARGER.keys(), key=memory.get)]:
        megabytes, limit = memory[name] / 2**20, LARGER.get(name, 200)
        yield f"Idle MB: {name}", f"{megabytes:.0f}", "", "", f"under {limit}", megabytes < limit
    yield "Idle share of a core, with Postgres", f"{idle:.1%}", "", "", "under 5%", idle < 0.05


def _seconds_to_start(system, name):
    began = time.monotonic()
    system.start(name)
    return time.monotonic() - began


def _family(process):
    return [process, *process.children(recursive=True)]


def _processor_seconds(process):
    return sum(sum(each.cpu_times()[:4]) for each in _family(process))
