import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from journey_stack import processes
from journey_stack.errors import StackError
from tests.harness.waiting import until

STAY = "print('ready', flush=True); signal.pause()"


@pytest.fixture
def start(home):
    def start_python(code, **options):
        argv = [sys.executable, "-c", f"import os, signal, sys\n{code}"]
        return processes.start(home, "job", argv, **options)

    yield start_python
    processes.stop(home, "job", signal.SIGKILL)


def log(home):
    return home.log_file("job").read_text()


def wait_for_it(home):
    processes.wait_until_ready(home, "job", lambda: "ready" in log(home), timeout=30)


def is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_process_is_detached_and_its_log_is_appended_to(home, start, tmp_path):
    home.log_file("job").write_text("earlier\n")
    code = f"print(os.environ['WORD'], os.getcwd()); {STAY}"
    pid = start(code, env=os.environ | {"WORD": "hi"}, cwd=tmp_path)
    wait_for_it(home)
    assert log(home) == f"earlier\nhi {tmp_path.resolve()}\nready\n"
    assert processes.running(home, "job") == pid == os.getsid(pid)


def test_a_name_runs_only_once(start):
    start(STAY)
    with pytest.raises(StackError, match="already running"):
        start(STAY)


def test_a_missing_program_is_named(home):
    with pytest.raises(StackError, match="no-such-program"):
        processes.start(home, "job", [home.path / "no-such-program"])


def test_a_process_that_ignores_the_signal_is_killed_with_its_children(home, start):
    pid = start(
        f"signal.signal(signal.SIGTERM, signal.SIG_IGN)\nos.fork() or signal.pause()\n{STAY}"
    )
    wait_for_it(home)
    (child,) = psutil.Process(pid).children()
    processes.stop(home, "job", grace=0.1)
    assert not psutil.pid_exists(pid)
    assert is_dead(child)


def test_a_process_gets_time_to_finish(home, start):
    start(f"signal.signal(signal.SIGINT, lambda *_: sys.exit('goodbye')); {STAY}")
    wait_for_it(home)
    processes.stop(home, "job", signal.SIGINT)
    assert "goodbye" in log(home)
    assert processes.running(home, "job") is None


def test_a_stranger_with_the_same_pid_is_neither_ours_nor_stopped(home):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stranger:
        home.write_private("run/job.json", json.dumps({"pid": stranger.pid, "birth": "earlier"}))
        assert processes.running(home, "job") is None
        processes.stop(home, "job")
        assert stranger.poll() is None


def test_a_zombie_that_another_command_started_is_not_running(home):
    starter = (
        "import sys; from journey_stack import home, processes;"
        "print(processes.start(home.Home(sys.argv[1]), 'job', ['sleep', '60']), flush=True);"
        "sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", starter, home.path], **pipes) as parent:
        job = psutil.Process(int(parent.stdout.readline()))
        assert processes.running(home, "job") == job.pid
        job.kill()
        until(lambda: job.status() == psutil.STATUS_ZOMBIE)
        assert processes.running(home, "job") is None
        processes.stop(home, "job")


def test_waiting_for_a_dead_process_fails_at_once_with_the_cause_from_its_log(home, start):
    start("print('disk is full'); print('\\tat some.Frame\\n' * 100)")
    began = time.monotonic()
    with pytest.raises(StackError, match=r"(?s)stopped before it was ready.*disk is full"):
        processes.wait_until_ready(home, "job", lambda: False, timeout=120)
    assert time.monotonic() - began < 60


def test_waiting_for_a_process_that_never_answers_runs_out(home, start):
    start(STAY)
    with pytest.raises(StackError, match=r"not ready after 0\.1 s"):
        processes.wait_until_ready(home, "job", lambda: False, timeout=0.1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports shares of a page")
def test_memory_counts_children_and_counts_shared_pages_once(home, start):
    megabyte = 2**20
    pid = start(
        f"shared = b'x' * {100 * megabyte}\n"
        "os.fork() or signal.pause()\n"
        "os.fork() and signal.pause()\n"
        f"own = b'y' * {50 * megabyte}\n{STAY}"
    )
    wait_for_it(home)
    assert 150 * megabyte < processes.memory(pid) < 190 * megabyte
