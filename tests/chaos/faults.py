"""What goes wrong, and how each is put right. Only processes of the installation are signalled."""

import signal
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import psutil

from journey_runtime.registry import service_names
from journey_stack import processes, stores
from tests.chaos.kafka_disk import is_native, kafka_going_back

BUSY = "ingest", "extract", "generation", "graph-writer", "mastery"
# How far Kafka's data goes back.
LOST_SECONDS = 5
REWIND = "take kafka back"


class Faults:
    def __init__(self, system, stores_home, stand_ins, settings_of, twice=BUSY):
        self._system, self._settings_of = system, settings_of
        self.stores_home = stores_home
        self.is_native = is_native(stores_home)
        self.replicas = [(name, "") for name in service_names()] + [(name, "-2") for name in twice]
        self._stand_ins = stand_ins

    def start_the_rest(self):
        for name, replica in self.replicas:
            if not processes.running(self._system.home, name + replica):
                self._launch(name, replica)

    def _launch(self, name, replica):
        self._system.launch(name, replica, **self._settings_of(name))

    def gone(self):
        """Those that would need someone to start them."""
        names = ["".join(each) for each in self.replicas]
        return [name for name in names if not processes.running(self._system.home, name)]

    def draw(self, chance, count):
        """That many, on different targets, each by its title."""
        targets = [
            *(
                (f"{it.__name__} {''.join(each)}", partial(it, *each))
                for each in self.replicas
                for it in [chance.choice((self.kill, self.kill, self.pause))]
            ),
            *[(f"restart {name}", partial(self.restart, name)) for name in stores.NAMES] * 2,
            *[(f"fail {name}", partial(self.fail, name, chance)) for name in self._stand_ins] * 2,
        ]
        targets += [(REWIND, self.rewind_kafka)] * 2 * self.is_native
        chance.shuffle(targets)
        drawn = dict(list(dict(targets).items())[:count])
        if REWIND in drawn:
            # It needs a broker to copy. Coming last, it strikes while the other faults still hold.
            drawn.pop("restart kafka", None)
            drawn[REWIND] = drawn.pop(REWIND)
        return drawn

    def kill_all(self):
        running = [processes.running(self._system.home, "".join(name)) for name in self.replicas]
        processes.end([psutil.Process(pid) for pid in running if pid], signal.SIGKILL, grace=30)

    def kafka_going_back(self):
        return kafka_going_back(self.stores_home)

    @contextmanager
    def rewind_kafka(self):
        with self.kafka_going_back():
            # This is how far back the data goes, and no wait for anything.
            time.sleep(LOST_SECONDS)
        yield

    @contextmanager
    def kill(self, name, replica=""):
        """Starting it again is the orchestrator's part."""
        self._system.kill(name + replica)
        try:
            yield
        finally:
            self._launch(name, replica)

    @contextmanager
    def pause(self, name, replica=""):
        process = psutil.Process(processes.running(self._system.home, name + replica))
        process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGCONT)

    @contextmanager
    def restart(self, store):
        stores.stop_store(self.stores_home, store, kill=True)
        yield

    @contextmanager
    def fail(self, provider, chance):
        stand_in, passing = self._stand_ins[provider]
        stand_in.fail_next(*chance.choices(passing, k=200))
        try:
            yield
        finally:
            stand_in.recover()

    @contextmanager
    def together(self, faults):
        """It ends once the stores answer, and as the services are only just being started."""
        with ExitStack() as held:
            for fault in faults:
                held.enter_context(fault())
            try:
                yield
            finally:
                stores.up(self.stores_home, lambda line: None)
