"""Starts `journey` by forking a process that has done its imports, which are most of a start.

The child has its own environment, session and log, as a process from `processes.start` has.
"""

import gc
import json
import os
import signal
import subprocess
import sys
import threading
from functools import cache
from importlib import import_module

from journey_stack import processes
from tools import ROOT

# What the services import only once they run.
_LATE_IMPORTS = (
    "journey_cli.main",
    "journey_extract.reading.builtin.reader",
    "journey_llm.providers.anthropic",
    "journey_runtime.consumer.polling",
    "opentelemetry.exporter.otlp.proto.http.metric_exporter",
    "opentelemetry.exporter.otlp.proto.http.trace_exporter",
)
_one_at_a_time = threading.Lock()


def start(home, name, arguments, environment):
    assert not processes.running(home, name), f"{name} is running already"
    request = [arguments, environment, str(home.path), str(home.log_file(name))]
    home.log_file(name).touch()
    with _one_at_a_time:
        server = _server()
        print(json.dumps(request), file=server.stdin, flush=True)
        processes.record(home, name, int(server.stdout.readline()))


@cache
def _server():
    """It ends when the tests do, as that closes its input."""
    command = [sys.executable, "-m", __name__]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)


def _load_everything():
    from journey_cli.operator.services import chosen_services
    from journey_runtime.server.application import describe

    for service in chosen_services(["all"]):
        describe(*service.routes)
    for module in _LATE_IMPORTS:
        import_module(module)
    gc.freeze()


def _serve():
    # The kernel then removes a child that has ended.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for request in sys.stdin:
        if child := os.fork():
            print(child, flush=True)
        else:
            _become_journey(*json.loads(request))
            return


def _become_journey(arguments, environment, folder, log):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), 1)
    os.dup2(1, 2)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    # ingest's parsers would otherwise import this module as the program's own.
    sys.modules["__main__"].__spec__ = None
    del sys.modules["__main__"].__file__
    import_module("journey_cli.main").main()


if __name__ == "__main__":
    _load_everything()
    _serve()
