import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from journey_ingest.parsing.isolated import read_isolated
from journey_ingest.parsing.parsed import Unreadable
from journey_ingest.parsing.reader import read_file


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


async def parser_of(path, parent=None):
    while True:
        for child in psutil.Process(parent).children():
            # The second thread is its watcher, so it has finished starting.
            with suppress(psutil.Error):
                if str(path) in child.cmdline() and child.num_threads() > 1:
                    return child
        await asyncio.sleep(0.02)


async def test_the_child_gives_what_reading_in_place_gives(notes):
    assert await read_isolated(notes, "é.md", 60, 500) == read_file(notes, "é.md")


async def test_a_refusal_keeps_its_message(notes):
    with pytest.raises(Unreadable, match="plain text"):
        await read_isolated(notes, "notes.pdf", 60, 500)


async def test_a_stored_file_that_is_missing_is_not_the_users_fault(tmp_path):
    with pytest.raises(RuntimeError, match="FileNotFoundError"):
        await read_isolated(tmp_path / "gone", "a.md", 60, 500)


async def test_running_out_of_time_is_the_files_fault(slow):
    with pytest.raises(Unreadable, match="took longer"):
        await read_isolated(slow, "a.md", 0.3, 2000)


async def test_running_out_of_memory_is_the_files_fault(slow):
    with pytest.raises(Unreadable, match="memory than the limit of 80 MB"):
        await read_isolated(slow, "a.md", 120, 80)


@pytest.mark.parametrize(
    ("sent", "failure"),
    [
        (signal.SIGTERM, RuntimeError),
        (signal.SIGKILL, RuntimeError),
        (signal.SIGINT, RuntimeError),
        (signal.SIGSEGV, Unreadable),
    ],
)
async def test_only_a_crash_is_blamed_on_the_file(slow, sent, failure):
    reading = asyncio.create_task(read_isolated(slow, "a.md", 120, 2000))
    os.kill((await parser_of(slow)).pid, sent)
    with pytest.raises(failure):
        await reading


async def test_cancelling_ends_the_child(slow):
    reading = asyncio.create_task(read_isolated(slow, "a.md", 120, 2000))
    child = await parser_of(slow)
    reading.cancel()
    with pytest.raises(asyncio.CancelledError):
        await reading
    assert not child.is_running()


async def test_the_child_does_not_outlive_a_killed_parent(slow):
    program = (
        "import asyncio, sys; from journey_ingest.parsing.isolated import read_isolated;"
        "asyncio.run(read_isolated(sys.argv[1], 'a.md', 600, 4000))"
    )
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", program, slow)
    child = await parser_of(slow, parent.pid)
    parent.kill()
    await parent.wait()
    async with asyncio.timeout(20):
        while is_alive(child):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    assert not is_alive(child)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_reader_loads_no_formats_library_until_it_is_needed():
    program = "import sys, journey_ingest.parsing.child; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pypdfium2", "pptx", "mammoth", "markdown_it", "fastapi"} & set(loaded)
