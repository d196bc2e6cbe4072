"""Each store syncs before it acknowledges, and a log that goes back all the same loses nothing."""

import asyncio
import shutil
import subprocess
from contextlib import contextmanager
from uuid import uuid4

import pytest
from aiokafka.admin import NewTopic

from journey_contracts.common_events import NotificationRequested
from journey_runtime.kafka.client import Kafka
from journey_runtime.outbox import relay, sent_events
from journey_runtime.replica import Replica
from journey_runtime.settings import KafkaSettings, load_settings
from journey_stack import processes, stores
from tests.chaos.kafka_disk import is_native, kafka_going_back
from tests.harness.installation import graph_driver, own_corner, query
from tests.harness.sample_service import NoteFiled, NoteTaken, migrated, serving
from tests.harness.topics import Topics, stamped
from tests.harness.waiting import eventually, run


@pytest.fixture
def home(own_stores):
    stores.up(own_stores[0], print)
    if not is_native(own_stores[0]):
        pytest.skip("The stores' files and processes are in containers.")
    return own_stores[0]


@pytest.fixture
def corner(home, own_stores):
    with own_corner(own_stores[1]) as settings:
        yield settings | {"JOURNEY_KAFKA_PARTITIONS": "1"}
        stores.up(home, print)


@contextmanager
def traced(home, store, file):
    """Each write and sync of the store, with the file or socket that it was for."""
    if shutil.which("strace") is None:
        pytest.skip("strace is not installed.")
    calls = "trace=fsync,fdatasync,write,writev,pwrite64"
    pid = str(processes.running(home, store))
    command = ["strace", "-f", "-y", "-s", "300", "-e", calls, "-o", file, "-p", pid]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as tracing:
        try:
            if "attached" not in tracing.stderr.readline():
                pytest.skip("This user may not trace processes.")
            yield
        finally:
            tracing.terminate()


def test_the_broker_syncs_each_record_before_it_acknowledges_it(home, corner, tmp_path):
    topics = Topics(load_settings(KafkaSettings, corner))

    async def create():
        # With no settings of its own, like the topics that an earlier release has made.
        kafka = Kafka(load_settings(KafkaSettings, corner))
        async with kafka.admin() as admin:
            await admin.create_topics([NewTopic(f"{kafka.prefix}synced", 1, 1)])

    run(create())
    topics.send("synced", (b"warming up", []))
    with traced(home, "kafka", tmp_path / "trace"):
        topics.send("synced", *[(b"must be kept", [])] * 3)
    steps = []
    for line in (tmp_path / "trace").read_text().splitlines():
        if "synced-0/" in line and ".log>" in line:
            steps.append("sync" if "sync(" in line else "write")
        elif steps and "socket:" in line and ".synced" in line:
            steps.append("acknowledge")
    assert steps == ["write", "sync", "acknowledge"] * 3


def test_neo4j_syncs_its_log_before_a_commit_returns(home, own_stores, tmp_path):
    with graph_driver(own_stores[1]) as driver:
        driver.verify_connectivity()
        with traced(home, "neo4j", tmp_path / "trace"):
            driver.execute_query("CREATE (:Synced)")
        driver.execute_query("MATCH (node:Synced) DELETE node")
    lines = (tmp_path / "trace").read_text().splitlines()
    assert [line for line in lines if "sync(" in line and "neostore.transaction.db" in line]


async def keep_note(note: NoteTaken, work):
    await work.db.execute("INSERT INTO notes (text) VALUES ($1)", note.text)


async def state(work):
    yield NoteTaken(text="whole state")


async def test_a_log_that_was_cut_and_has_grown_again_loses_and_skips_nothing(
    home, corner, tmp_path, monkeypatch
):
    school, other_school = uuid4(), uuid4()
    reader = await migrated(corner, tmp_path, "reader", consumes=[keep_note])
    writer = await migrated(corner, tmp_path, "writer", republish=state)
    topics = Topics(reader.settings)

    async def sql(statement, *arguments):
        return await query(corner["JOURNEY_POSTGRES_ADMIN_URL"], statement, *arguments)

    async def notes():
        return sorted(row["text"] for row in await sql("SELECT text FROM reader.notes"))

    async def has_read(count):
        return len(await notes()) >= count

    async def publish(institution, *texts):
        async with writer.work(institution) as work:
            for text in texts:
                work.publish(NoteTaken(text=text))
        await eventually(lambda: sql("SELECT WHERE NOT EXISTS (SELECT FROM writer.outbox)"))

    monkeypatch.setattr(sent_events, "_PRUNE_SECONDS", 0)
    monkeypatch.setattr(sent_events, "CHECK_SECONDS", 0)
    monkeypatch.setattr(relay, "CHECK_SECONDS", 0.2)
    aged = "UPDATE writer.sent_events SET sent_at = now() - interval '1 day' WHERE institution = $1"
    folder = f"{reader.kafka.prefix}{NoteTaken.event_type}-0"
    await reader.kafka.send([stamped(NoteTaken(text="safe"), school)])
    with kafka_going_back(home, folder):
        async with serving(writer):
            async with serving(reader):
                await publish(school, "read 1", "read 2")
                await eventually(lambda: has_read(3))
            await publish(other_school, "long ago")
            await sql(aged, str(other_school))
            await eventually(lambda: sql("SELECT FROM writer.sent_events HAVING count(*) = 2"))
            await publish(school, "unread")
    await asyncio.to_thread(stores.up, home, print)
    # Past the reader's committed offset, and past the writer's last one.
    later = [f"later {number}" for number in range(6)]
    for text in later:
        await asyncio.to_thread(topics.publish, school, NoteTaken(text=text))

    async with serving(Replica(reader.service, reader.settings)):
        await eventually(lambda: has_read(9), 30)
        assert await notes() == [*later, "read 1", "read 2", "safe"]
        async with serving(Replica(writer.service, writer.settings)):
            await eventually(lambda: has_read(11), 30)
    assert await notes() == [*later, "read 1", "read 2", "safe", "unread", "whole state"]
    told = {
        dict(record.headers)["ce_institution"].decode(): record.value.decode()
        for record in topics.read(NotificationRequested.event_type)
    }
    assert "none of your school's work is lost" in told[str(school)]
    assert "present state" in told[str(other_school)]


async def test_a_running_service_outlasts_all_of_kafkas_data_going_back(home, corner, tmp_path):
    """The consumers' offsets go back with it, and nothing is restarted but the broker."""
    school = uuid4()
    may_file = asyncio.Event()

    async def pass_on(note: NoteTaken, work):
        await may_file.wait()
        work.publish(NoteFiled(text=note.text))

    async def file(note: NoteFiled, work):
        await keep_note(note, work)

    async def notes():
        rows = await query(corner["JOURNEY_POSTGRES_ADMIN_URL"], "SELECT text FROM notes.notes")
        return sorted(row["text"] for row in rows)

    async def has_filed(count):
        return len(await notes()) >= count

    async def is_sent():
        return not await query(corner["JOURNEY_POSTGRES_ADMIN_URL"], "SELECT FROM notes.outbox")

    async with serving(await migrated(corner, tmp_path, consumes=[pass_on, file])) as runtime:

        async def publish(text):
            async with runtime.work(school) as work:
                work.publish(NoteTaken(text=text))
            await eventually(is_sent)

        may_file.set()
        await publish("a")
        await eventually(lambda: has_filed(1))
        with kafka_going_back(home):
            await publish("b")
            await eventually(lambda: has_filed(2))
            may_file.clear()
            for text in "cde":
                await publish(text)
        await asyncio.to_thread(stores.up, home, print)
        for text in "fghijk":
            await publish(text)
        may_file.set()
        await eventually(lambda: has_filed(11), 45)
        assert await notes() == [*"abcdefghijk"]
