import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from journey_ingest.parsing import isolated
from journey_ingest.parsing.isolated import Errand, open_parsers
from journey_ingest.parsing.parsed import Unreadable
from journey_ingest.parsing.reader import read_file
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


@pytest.fixture
async def read_isolated():
    async with open_parsers() as parsers:
        yield lambda path, filename, seconds, megabytes: parsers.read(
            Errand(path=path, filename=filename, seconds=seconds, megabytes=megabytes)
        )


def template_of(parent=None):
    for child in psutil.Process(parent).children():
        with suppress(psutil.Error):
            if "journey_ingest.parsing.child" in child.cmdline():
                return child
    return None


async def parser_of(parent=None):
    template = await eventually(lambda: template_of(parent))
    return (await eventually(lambda: [it for k in template.children() for it in k.children()]))[0]


async def test_the_child_gives_what_reading_in_place_gives(read_isolated, notes):
    assert await read_isolated(notes, "é.md", 60, 500) == read_file(notes, "é.md")


async def test_a_refusal_keeps_its_message(read_isolated, notes):
    with pytest.raises(Unreadable, match="plain text"):
        await read_isolated(notes, "notes.pdf", 60, 500)


async def test_a_stored_file_that_is_missing_is_not_the_users_fault(read_isolated, tmp_path):
    with pytest.raises(RuntimeError, match="FileNotFoundError"):
        await read_isolated(tmp_path / "gone", "a.md", 60, 500)


async def test_running_out_of_time_is_the_files_fault(read_isolated, slow):
    with pytest.raises(Unreadable, match="took longer"):
        await read_isolated(slow, "a.md", 0.3, 2000)


async def test_running_out_of_memory_is_the_files_fault(read_isolated, slow):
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
async def test_only_a_crash_is_blamed_on_the_file(read_isolated, slow, sent, failure):
    reading = asyncio.create_task(read_isolated(slow, "a.md", 120, 2000))
    os.kill((await parser_of()).pid, sent)
    with pytest.raises(failure):
        await reading


async def test_cancelling_ends_the_child(read_isolated, slow):
    reading = asyncio.create_task(read_isolated(slow, "a.md", 120, 2000))
    child = await parser_of()
    reading.cancel()
    with pytest.raises(asyncio.CancelledError):
        await reading
    assert not child.is_running()


async def test_the_child_does_not_outlive_a_killed_parent(slow):
    program = (
        "import asyncio, sys; from journey_ingest.parsing.isolated import Errand, Parsers;"
        "errand = Errand(path=sys.argv[1], filename='a.md', seconds=600, megabytes=4000);"
        "asyncio.run(Parsers().read(errand))"
    )
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", program, slow)
    child = await parser_of(parent.pid)
    family = [child, child.parent(), template_of(parent.pid)]
    parent.kill()
    await parent.wait()
    assert await eventually(lambda: not any(map(is_alive, family)), 20)


async def test_a_slow_file_holds_up_no_other_and_none_sees_a_secret(
    read_isolated, slow, notes, monkeypatch
):
    monkeypatch.setenv("JOURNEY_SECRET", "sample")
    reading = asyncio.create_task(read_isolated(slow, "a.md", 120, 2000))
    assert "JOURNEY_SECRET" not in (await parser_of()).environ()
    read = await asyncio.gather(*(read_isolated(notes, "a.md", 60, 500) for _ in range(5)))
    assert (read, reading.done()) == ([read_file(notes, "a.md")] * 5, False)
    reading.cancel()
    await asyncio.wait([reading])


async def test_a_template_that_was_killed_or_has_idled_is_replaced(
    read_isolated, notes, monkeypatch
):
    first = await read_isolated(notes, "a.md", 60, 500)
    template = template_of()
    template.kill()
    await eventually(lambda: not is_alive(template))
    monkeypatch.setattr(isolated, "_IDLE_SECONDS", 0)
    assert await read_isolated(notes, "a.md", 60, 500) == first
    await eventually(lambda: template_of() is None)
    assert await read_isolated(notes, "a.md", 60, 500) == first


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_reader_loads_no_formats_library_until_it_is_needed():
    program = "import sys, journey_ingest.parsing.child; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pypdfium2", "pptx", "mammoth", "markdown_it", "fastapi"} & set(loaded)
