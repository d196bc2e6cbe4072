"""What goes wrong, and how each is put right. Only processes of the installation are signalled."""

import signal
from contextlib import ExitStack, contextmanager
from functools import partial

import psutil

from journey_runtime.service import service_names
from journey_stack import processes, stores

BUSY = "ingest", "extract", "generation", "graph-writer", "mastery"


class Faults:
    def __init__(self, system, stores_home, stand_ins, settings_of, twice=BUSY):
        self._system, self._stores, self._settings_of = system, stores_home, settings_of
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
        chance.shuffle(targets)
        return dict(list(dict(targets).items())[:count])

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
            process.send_signal(signal.SIGCONT)

    @contextmanager
    def restart(self, store):
        stores.stop_store(self._stores, store, kill=True)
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
                stores.up(self._stores, lambda line: None)
