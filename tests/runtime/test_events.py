import asyncio
import contextlib
from itertools import repeat
from uuid import uuid4

import pytest
from aiokafka import AIOKafkaProducer
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy

from journey_contracts.external import DocumentSubmitted, external_topic
from journey_runtime import Hopeless, Unavailable
from journey_runtime.consumer import polling
from journey_runtime.kafka.dead_letters import read_dead_letters, retry
from tests.harness.sample_service import NoteFiled, NoteTaken, migrated, serving
from tests.harness.school import SUBMITTED, inline_upload
from tests.harness.topics import Topics, binary, stamped
from tests.harness.waiting import eventually

SCHOOL = uuid4()


def taken(*texts, school=SCHOOL):
    return [stamped(NoteTaken(text=text), school) for text in texts]


async def file_note(note: NoteTaken, work):
    await work.db.execute("INSERT INTO notes (text) VALUES ($1)", note.text)
    work.publish(NoteFiled(text=note.text))


async def notes_once(sql, text):
    await eventually(lambda: sql("SELECT 1 FROM notes.notes WHERE text = $1", text))
    return await sql("SELECT text FROM notes.notes ORDER BY text")


async def filed(runtime, sql):
    await eventually(lambda: sql("SELECT 1 WHERE NOT EXISTS (SELECT FROM notes.outbox)"))
    return sorted(each["text"] for each in Topics(runtime.settings).data(NoteFiled.event_type))


@pytest.fixture
def in_order(corner):
    return corner | {"JOURNEY_KAFKA_PARTITIONS": "1"}


async def test_an_event_that_comes_three_times_takes_effect_once(in_order, tmp_path, sql):
    async with serving(await migrated(in_order, tmp_path, consumes=[file_note])) as runtime:
        first = taken("a")
        await runtime.kafka.send(first * 2)
        await notes_once(sql, "a")
        await runtime.kafka.send(first + taken("z"))
        assert await notes_once(sql, "z") == ["a", "z"]
        assert await filed(runtime, sql) == ["a", "z"]


async def test_replicas_that_join_and_leave_under_load_lose_and_double_nothing(
    corner, tmp_path, sql
):
    texts = [f"{number:03}" for number in range(600)]
    first, second = [await migrated(corner, tmp_path, consumes=[file_note]) for _ in "ab"]
    async with contextlib.AsyncExitStack() as leaving:
        await leaving.enter_async_context(serving(first))
        await first.kafka.send(taken(*texts[:200]))
        async with serving(second):
            await second.kafka.send(taken(*texts[200:400]))
            await leaving.aclose()
            await second.kafka.send(taken(*texts[400:]))
            await eventually(lambda: sql("SELECT 1 FROM notes.notes HAVING count(*) >= 600"))
            assert await notes_once(sql, "599") == texts
            # A relay that is stopped between sending and deleting sends again, under the same id.
            assert set(await filed(second, sql)) == set(texts)
            sent = Topics(second.settings).read(NoteFiled.event_type)
            assert len({dict(record.headers)["ce_id"] for record in sent}) == len(texts)


async def test_events_sent_before_the_first_start_are_not_missed(corner, tmp_path, sql):
    runtime = await migrated(corner, tmp_path, consumes=[file_note])
    await runtime.kafka.send(taken("early"))
    async with serving(runtime):
        assert await notes_once(sql, "early") == ["early"]


@pytest.mark.parametrize("error", [Hopeless("no such thing"), KeyError("no such thing")])
async def test_a_failing_event_leaves_nothing_behind_and_spares_its_batch(
    in_order, tmp_path, sql, error
):
    async def handle(notes: list[NoteTaken], work):
        for note in notes:
            await file_note(note, work)
            if note.text == "bad":
                raise error

    runtime = await migrated(in_order, tmp_path, consumes=[handle])
    await runtime.kafka.send(taken("a", "b", "bad", "y", "z"))
    async with serving(runtime):
        assert await notes_once(sql, "z") == ["a", "b", "y", "z"]
        assert await filed(runtime, sql) == ["a", "b", "y", "z"]
        (kept,) = await read_dead_letters(runtime.kafka)
    assert "no such thing" in kept.letter.cause
    assert kept.value == b'{"text":"bad"}'


async def test_an_outage_is_waited_for_and_dead_letters_nothing(corner, tmp_path, sql):
    outages = [Unavailable("down", retry_after=0)] * 10

    async def handle(note: NoteTaken, work):
        await file_note(note, work)
        if outages:
            raise outages.pop()

    async with serving(await migrated(corner, tmp_path, consumes=[handle])) as runtime:
        await runtime.kafka.send(taken("a"))
        assert await notes_once(sql, "a") == ["a"]
        assert await read_dead_letters(runtime.kafka) == []


async def test_each_malformed_message_is_dead_lettered_with_its_reason(in_order, tmp_path, sql):
    (good,) = taken("good")
    headers = good.headers()
    malformed = {
        "neither a specversion header nor a JSON envelope": (b"\xff\xfe", []),
        "not a valid test.note.taken.v1: text: Fill this in": (b"{}", headers),
        "not valid JSON": (None, headers),
        "institution is missing": (good.data, [h for h in headers if h[0] != "ce_institution"]),
        "id must be": (good.data, [*headers, ("ce_id", b"\x00")]),
        "the type other is not taken here": (good.data, [*headers, ("ce_type", b"other")]),
    }
    odd_headers = [*headers, ("null", None), ("binary", b"\xff")]
    async with serving(await migrated(in_order, tmp_path, consumes=[file_note])) as runtime:
        messages = [*malformed.values(), (good.data, odd_headers)]
        await runtime.kafka.send_raw([(good.topic, "one", *message) for message in messages])
        assert await notes_once(sql, "good") == ["good"]
        letters = await read_dead_letters(runtime.kafka)
    for reason, kept in zip(malformed, letters, strict=True):
        assert reason in kept.letter.cause


async def test_a_record_that_the_client_cannot_decode_costs_no_other_record(corner, tmp_path, sql):
    runtime = await migrated(corner, tmp_path, consumes=[file_note])
    await runtime.kafka.send(taken(*"abcdef"))
    builder = _DefaultRecordBatchBuilderPy(2, 0, 0, -1, -1, -1, 1000)
    name = type("NotUtf8", (str,), {"encode": lambda *_: b"\xff\xfe"})()
    builder.append(0, None, None, b"{}", [(name, b"")])
    async with AIOKafkaProducer(**runtime.kafka.options()) as producer:
        batch = producer.create_batch()
        batch.append(key=None, value=b"", timestamp=None)
        batch._build = lambda: bytes(builder.build())
        topic = runtime.kafka.prefix + NoteTaken.event_type
        await (await producer.send_batch(batch, topic, partition=1))
    await runtime.kafka.send(taken(*"uvwxyz"))
    async with serving(runtime):
        await eventually(lambda: sql("SELECT 1 FROM notes.notes HAVING count(*) >= 12"))
        assert await filed(runtime, sql) == [*"abcdefuvwxyz"]
        (kept,) = await read_dead_letters(runtime.kafka)
    assert "can't decode" in kept.letter.cause


async def test_a_record_too_large_to_keep_does_not_block_its_partition(in_order, tmp_path, sql):
    async with serving(await migrated(in_order, tmp_path, consumes=[file_note])) as runtime:
        (good,) = taken("good")
        messages = [(data, good.headers()) for data in (bytes(5 * 2**20), good.data)]
        squeezed = {"compression_type": "gzip", "max_request_size": 2**23}
        Topics(runtime.settings).send(good.topic, *messages, **squeezed)
        assert await notes_once(sql, "good") == ["good"]
        (kept,) = await read_dead_letters(runtime.kafka)
    assert "too large to keep" in kept.letter.cause


async def test_a_topic_that_takes_nothing_holds_up_no_other(corner, tmp_path, sql):
    async with serving(await migrated(corner, tmp_path)) as runtime:
        async with runtime.work(SCHOOL) as work:
            work.publish(NoteFiled(text="stuck"), topic="not a legal topic")
            work.publish(NoteFiled(text="free"))
        await eventually(lambda: sql("SELECT 1 FROM notes.outbox HAVING count(*) = 1"))
        assert await sql("SELECT key FROM notes.outbox") == ["stuck"]
        assert Topics(runtime.settings).data(NoteFiled.event_type) == [{"text": "free"}]


async def test_a_route_waits_only_for_the_events_that_must_be_read_at_once(
    corner, tmp_path, sql, monkeypatch
):
    monkeypatch.setattr(NoteFiled, "read_your_writes", True)
    monkeypatch.setattr("journey_runtime.postgres.database._RELAY_PAUSES", repeat(0.01))
    async with serving(await migrated(corner, tmp_path)) as runtime:
        async with runtime.work(SCHOOL) as work:
            work.publish(NoteTaken(text="stuck"), topic="not a legal topic")
            work.publish(NoteFiled(text="awaited"))
            await work.flush()
            keys = await work.db.fetch("SELECT key FROM outbox ORDER BY position")
        async with asyncio.timeout(30):
            await runtime.database.wait_until_relayed(work.awaited_topics)
        assert [row["key"] for row in keys] == ["awaited", "stuck"]
        assert await sql("SELECT key FROM notes.outbox") == ["stuck"]


async def test_a_retried_dead_letter_takes_effect_and_leaves_the_list(corner, tmp_path, sql):
    faults = [Hopeless("not yet")]

    async def handle(note: NoteTaken, work):
        if faults:
            raise faults.pop()
        await file_note(note, work)

    async with serving(await migrated(corner, tmp_path, consumes=[handle])) as runtime:
        await runtime.kafka.send(taken("a"))
        (kept,) = await eventually(lambda: read_dead_letters(runtime.kafka))
        await retry(runtime.kafka, kept)
        assert await notes_once(sql, "a") == ["a"]
        assert await read_dead_letters(runtime.kafka) == []


async def test_one_batch_keeps_each_school_to_its_own_rows(corner, tmp_path, sql):
    other = uuid4()
    runtime = await migrated(corner, tmp_path, consumes=[file_note])
    await runtime.kafka.send(taken("a") + taken("b", school=other) + taken("c"))
    async with serving(runtime):
        await eventually(lambda: sql("SELECT 1 FROM notes.notes HAVING count(*) = 3"))
    assert await sql("SELECT institution FROM notes.notes ORDER BY text") == [SCHOOL, other, SCHOOL]


async def test_a_service_outlives_the_loss_of_its_connections(corner, tmp_path, sql):
    cuts = ["once"]

    async def handle(note: NoteTaken, work):
        await file_note(note, work)
        if cuts and cuts.pop():
            await sql(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE usename = current_database() || '_notes'"
            )

    async with serving(await migrated(corner, tmp_path, consumes=[handle])) as runtime:
        await runtime.kafka.send(taken("a"))
        assert await notes_once(sql, "a") == ["a"]
        assert await filed(runtime, sql) == ["a"]
        assert await read_dead_letters(runtime.kafka) == []


async def test_the_relay_sends_an_event_that_commits_after_a_later_one(corner, tmp_path, sql):
    async with serving(await migrated(corner, tmp_path)) as runtime:
        async with runtime.work(SCHOOL) as slow:
            slow.publish(NoteFiled(text="first"))
            await slow.flush()
            async with runtime.work(SCHOOL) as quick:
                quick.publish(NoteFiled(text="second"))
            assert await filed(runtime, sql) == ["second"]
        assert await filed(runtime, sql) == ["first", "second"]


async def test_a_busy_handler_does_not_strand_a_partition(corner, tmp_path, sql, monkeypatch):
    monkeypatch.setattr(polling, "_LONG_POLL_MS", 35_000)

    async def handle(note: NoteTaken, work):
        await file_note(note, work)
        if note.text == "slow":
            await runtime.kafka.send([stamped(NoteTaken(text="next"), SCHOOL)._replace(key="k")])
            # The work itself: longer than aiokafka lets fetched records wait.
            await asyncio.sleep(0.5)
        if note.text == "next":
            await runtime.kafka.send([stamped(NoteTaken(text="last"), SCHOOL)._replace(key="k")])

    async with serving(await migrated(corner, tmp_path, consumes=[handle])) as runtime:
        await runtime.kafka.send(taken("slow"))
        assert await eventually(lambda: sql("SELECT 1 FROM notes.notes WHERE text = 'last'"), 20)


async def test_an_event_over_the_size_limit_is_refused_by_its_sender(corner, tmp_path):
    async with serving(await migrated(corner, tmp_path)) as runtime, runtime.work(SCHOOL) as work:
        with pytest.raises(Hopeless, match="over 512 KiB"):
            work.publish(NoteFiled(text="x" * 512 * 1024))


async def test_a_named_replica_that_comes_back_reads_topics_that_are_new_to_it(
    corner, tmp_path, sql
):
    """As after a restore that brings integrations, or an upgrade that brings a handler."""

    async def on_upload(upload: DocumentSubmitted, work):
        await file_note(NoteTaken(text=upload.id), work)

    async def on_filed(note: NoteFiled, work):
        await work.db.execute("INSERT INTO notes (text) VALUES ($1)", f"filed {note.text}")

    named = corner | {"JOURNEY_INSTANCE": "local"}
    first = await migrated(named, tmp_path, consumes=[file_note, on_upload])
    second = await migrated(named, tmp_path, consumes=[file_note, on_upload, on_filed])
    before, since = (external_topic(SCHOOL, uuid4(), "uploads") for _ in "ab")

    async def upload(runtime, topic, name):
        await runtime.kafka.send_raw([(topic, name, *binary(SUBMITTED, inline_upload(id=name)))])

    await upload(first, before, "before")
    async with serving(first):
        await notes_once(sql, "before")
    await upload(second, since, "since")
    async with serving(second):
        await eventually(lambda: sql("SELECT 1 FROM notes.notes WHERE text = 'filed since'"), 30)
