"""Starts `journey` by forking a process that has done its imports, which are most of a start.

The child has its own environment, session and files, as a process from `processes.start` has.
"""

import atexit
import gc
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from journey_stack import processes
from tools import ROOT

# What the services and commands import only once they run.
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
    log = home.log_file(name)
    log.touch()
    child = _fork(arguments, environment, home.path, [os.devnull, log, log])
    processes.record(home, name, child)


def run(arguments, environment, stdin=None):
    """A command that runs to its end, as by `subprocess.run` with its text captured."""
    arguments = [*map(str, arguments)]
    with TemporaryDirectory() as folder:
        given, printed, errors, code = (Path(folder, name) for name in ("0", "1", "2", "code"))
        given.write_text(stdin or "")
        child = _fork(arguments, environment, Path.cwd(), [given, printed, errors], code)
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(child)
            try:
                process.wait()
            finally:
                process.kill()
        assert code.exists(), f"{arguments} was killed: {errors.read_text()}"
        return subprocess.CompletedProcess(
            arguments, int(code.read_text()), printed.read_text(), errors.read_text()
        )


def _fork(arguments, environment, folder, streams, code_file=os.devnull):
    request = json.dumps([arguments, environment, folder, streams, code_file], default=str)
    with _one_at_a_time:
        server = _server()
        print(request, file=server.stdin, flush=True)
        return int(server.stdout.readline())


@cache
def _server():
    """It ends when the tests do, as that closes its input."""
    command = [sys.executable, "-m", __name__]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)


def _load_everything():
    from journey_cli.operator.services import chosen_services
    from journey_runtime.server.application import describe
    from journey_terminology.prose.english import is_everyday

    for service in chosen_services(["all"]):
        describe(*service.routes)
    for module in _LATE_IMPORTS:
        import_module(module)
    # The first question reads the dictionary.
    is_everyday("heart")


def _serve():
    # The kernel then removes a child that has ended.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for request in sys.stdin:
        if child := os.fork():
            print(child, flush=True)
        else:
            _become_journey(*json.loads(request))
            return
    os._exit(0)


def _become_journey(arguments, environment, folder, streams, code_file):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    os.chdir(folder)
    for number, path in enumerate(streams):
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT if number else os.O_RDONLY
        os.dup2(os.open(path, flags), number)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    # ingest's parsers would otherwise import this module as the program's own.
    sys.modules["__main__"].__spec__ = None
    del sys.modules["__main__"].__file__
    code = 1
    # Registered first, so it runs after the threads have ended and the program has cleaned up.
    atexit.register(lambda: _exit(code, code_file))
    try:
        import_module("journey_cli.main").main()
        code = 0
    except SystemExit as ending:
        code = ending.code or 0
        raise


def _exit(code, code_file):
    """Without taking the modules apart, which would copy every page shared with the server."""
    sys.stdout.flush()
    sys.stderr.flush()
    Path(code_file).write_text(str(code if isinstance(code, int) else 1))
    os._exit(0)


if __name__ == "__main__":
    # Nearly all that is loaded stays, so a collection would find nothing.
    gc.disable()
    _load_everything()
    gc.freeze()
    gc.enable()
    _serve()
