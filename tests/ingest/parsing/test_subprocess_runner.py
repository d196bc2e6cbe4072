import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing import subprocess_runner
from journey_ingest.parsing.reader import read_file
from journey_ingest.parsing.subprocess_runner import ParseRequest, parse_in_subprocess
from tests.harness.waiting import eventually


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "0a1b2c"
    path.write_text("# Dose\n\nGive 50 µg.", encoding="utf-8")
    return path


@pytest.fixture
def slow(tmp_path):
    """It takes many seconds and hundreds of megabytes."""
    path = tmp_path / "slow"
    path.write_text("- **Renin** rises.\n" * 1_000_000)
    return path


def read_isolated(path, filename, seconds, megabytes):
    request = ParseRequest(path=path, filename=filename, seconds=seconds, megabytes=megabytes)
    return parse_in_subprocess(request)


def fork_server_of(parent=None):
    for child in psutil.Process(parent).children():
        with suppress(psutil.Error):
            if "multiprocessing.forkserver" in " ".join(child.cmdline()):
                return child
    return None


async def parser_of(parent=None):
    """Once it is at work, and has set its signals."""
    server = await eventually(lambda: fork_server_of(parent))
    (parser,) = await eventually(server.children)
    await eventually(lambda: parser.num_threads() > 1)
    return parser


async def test_the_child_gives_what_reading_in_place_gives(notes):
    assert await read_isolated(notes, "é.md", 60, 500) == read_file(notes, "é.md")


async def test_a_refusal_keeps_its_message(notes):
    with pytest.raises(UnreadableDocument, match="plain text"):
        await read_isolated(notes, "notes.pdf", 60, 500)


async def test_a_stored_file_that_is_missing_is_not_the_users_fault(tmp_path):
    with pytest.raises(RuntimeError, match="FileNotFoundError"):
        await read_isolated(tmp_path / "gone", "a.md", 60, 500)


async def test_running_out_of_time_is_the_files_fault(slow):
    with pytest.raises(UnreadableDocument, match="took longer"):
        await read_isolated(slow, "a.md", 0.3, 2000)


async def test_running_out_of_memory_is_the_files_fault(slow):
    with pytest.raises(UnreadableDocument, match="memory than the limit of 80 MB"):
        await read_isolated(slow, "a.md", 120, 80)


@pytest.mark.parametrize(
    ("sent", "failure"),
    [
        (signal.SIGTERM, RuntimeError),
        (signal.SIGKILL, RuntimeError),
        (signal.SIGINT, RuntimeError),
        (signal.SIGSEGV, UnreadableDocument),
    ],
)
async def test_only_a_crash_is_blamed_on_the_file(slow, sent, failure):
    reading = asyncio.create_task(read_isolated(slow, "a.md", 120, 2000))
    os.kill((await parser_of()).pid, sent)
    with pytest.raises(failure):
        await reading


async def test_cancelling_ends_the_child(slow):
    reading = asyncio.create_task(read_isolated(slow, "a.md", 120, 2000))
    child = await parser_of()
    reading.cancel()
    with pytest.raises(asyncio.CancelledError):
        await reading
    assert not child.is_running()


async def test_the_child_does_not_outlive_a_killed_parent(slow):
    program = (
        "import asyncio, sys; from journey_ingest.parsing.subprocess_runner import *;"
        "request = ParseRequest(path=sys.argv[1], filename='a.md', seconds=600, megabytes=4000);"
        "asyncio.run(parse_in_subprocess(request))"
    )
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", program, slow)
    child = await parser_of(parent.pid)
    family = [child, fork_server_of(parent.pid)]
    parent.kill()
    await parent.wait()
    assert await eventually(lambda: not any(map(is_alive, family)), 20)


async def test_a_slow_file_holds_up_no_other_and_none_sees_a_secret(slow, notes, monkeypatch):
    monkeypatch.setenv("JOURNEY_SECRET", "sample")
    await kill_fork_server()
    reading = asyncio.create_task(read_isolated(slow, "a.md", 120, 2000))
    assert "JOURNEY_SECRET" not in (await parser_of()).environ()
    read = await asyncio.gather(*(read_isolated(notes, "a.md", 60, 500) for _ in range(5)))
    assert (read, reading.done()) == ([read_file(notes, "a.md")] * 5, False)
    reading.cancel()
    await asyncio.wait([reading])


async def test_a_fork_server_that_was_killed_or_has_idled_is_replaced(notes, monkeypatch):
    first = await read_isolated(notes, "a.md", 60, 500)
    await kill_fork_server()
    monkeypatch.setattr(subprocess_runner, "_IDLE_SECONDS", 0)
    monkeypatch.setattr(subprocess_runner, "_server_users", set())
    assert await read_isolated(notes, "a.md", 60, 500) == first
    await eventually(lambda: fork_server_of() is None)
    assert await read_isolated(notes, "a.md", 60, 500) == first


async def kill_fork_server():
    if server := fork_server_of():
        server.kill()
        await eventually(lambda: not is_alive(server))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_reader_loads_no_formats_library_until_it_is_needed():
    program = "import sys, journey_ingest.parsing.subprocess_runner; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pypdfium2", "pptx", "mammoth", "markdown_it", "fastapi"} & set(loaded)
