"""A home's stores as its own processes."""

from collections.abc import Sequence
from signal import SIGINT, SIGKILL, SIGTERM

from journey_stack import processes
from journey_stack.home import Home
from journey_stack.logs import tail
from journey_stack.native import jars, kafka, neo4j, postgres, programs
from journey_stack.store_backend import Report, ResourceUsage, Way

STARTERS = {"postgres": postgres.start, "kafka": kafka.start, "neo4j": neo4j.start}
# On SIGTERM PostgreSQL would wait for its clients to leave.
STOP_SIGNALS = {"postgres": SIGINT, "kafka": SIGTERM, "neo4j": SIGTERM}


class NativeStores:
    way: Way = "native"

    def __init__(self, home: Home) -> None:
        self._home = home

    def install(self, names: Sequence[str], report: Report) -> None:
        programs.install(report)
        for name in names:
            if name in jars.VERSIONS:
                jars.install(name, report)

    def start(self, name: str) -> None:
        # One that has just been killed may hold its port for a moment longer.
        self.stop(name, kill=True)
        STARTERS[name](self._home)

    def on_ready(self, name: str) -> None:
        if name == "neo4j":
            neo4j.mark_finished(self._home)

    def is_running(self, name: str) -> bool:
        return processes.running(self._home, name) is not None

    def lost_its_data(self, name: str) -> bool:
        return name == "neo4j" and not neo4j.has_data(self._home)

    def usage(self, name: str) -> ResourceUsage:
        pid = processes.running(self._home, name)
        return ResourceUsage(pid, processes.memory(pid)) if pid else ResourceUsage()

    def log_tail(self, name: str) -> str:
        return tail(self._home.log_file(name))

    def stop(self, name: str, kill: bool) -> None:
        processes.stop(self._home, name, SIGKILL if kill else STOP_SIGNALS[name])
        if name == "postgres":
            postgres.end_strays(self._home)

    def wipe_neo4j(self) -> None:
        neo4j.wipe(self._home)
