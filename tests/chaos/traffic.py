"""Keeps the workloads going, times their recovery, and checks them at the end."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event
from time import monotonic

import httpx2

from tests.chaos.deadlines import Deadlines
from tests.chaos.ledger import Outcome
from tests.chaos.workloads import KINDS
from tests.harness.waiting import until
from tests.system.checks import verify, wait_until_quiet


class Traffic:
    def __init__(self, room, seed=0, kinds=KINDS):
        self.room, self._seed = room, seed
        self.workloads = [kind(room) for kind in kinds]
        self.deadlines = Deadlines(room)

    @contextmanager
    def flowing(self):
        stop = Event()

        def keep_up(workload):
            chance = random.Random(f"{self._seed} {workload.name}")
            while not stop.is_set():
                workload.step(tries=chance.choice((1, 3)))
                stop.wait(workload.seconds_between * chance.uniform(0.5, 1.5))

        with ThreadPoolExecutor(len(self.workloads)) as threads:
            running = [threads.submit(keep_up, each) for each in self.workloads]
            try:
                yield
            finally:
                stop.set()
            for each in running:
                each.result()

    def seconds_to_resume(self, patience=180):
        """Until each workload has a new request through to its end, and all before that one."""
        began, seconds = monotonic(), {}

        def is_through(workload):
            with suppress(httpx2.TransportError):
                for entry in list(workload.entries):
                    if entry.outcome is Outcome.ACKNOWLEDGED:
                        entry.is_finished = entry.is_finished or workload.has_finished(entry)
                        if not entry.is_finished or entry.sent_at > began:
                            return entry.is_finished
            return False

        def all_are_through():
            for each in self.workloads:
                if each.name not in seconds and is_through(each):
                    seconds[each.name] = monotonic() - began
            return len(seconds) == len(self.workloads)

        with suppress(AssertionError):
            until(all_are_through, patience)
        return {each.name: seconds.get(each.name, float("inf")) for each in self.workloads}

    def faults(self):
        """Once all has drained."""
        system = self.room.installation
        found = list(self.deadlines.faults())
        wait_until_quiet(system)
        found += [f"{each.name}: {fault}" for each in self.workloads for fault in each.faults()]
        graph = verify(system)
        if graph["differing"] or graph["pending"] or graph["failed"]:
            found.append(f"drift: {graph}")
        return found + [f"dead letter: {each}" for each in system.topics.dead_letters()]
