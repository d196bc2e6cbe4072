"""The floor for one hop: asyncpg and aiokafka alone, making the runtime's writes in batches.

It validates nothing, traces nothing, and as the superuser it meets no row-level security.
"""

import asyncio
import contextlib
import json
import os

import asyncpg
from aiokafka import AIOKafkaConsumer

from journey_runtime.kafka.envelope import Outgoing
from tests.harness.sample_service import NoteFiled, NoteTaken

BATCH = 1000
COLUMNS = ", ".join(Outgoing._fields)


@contextlib.asynccontextmanager
async def bare_loop(admin_url, kafka, on_batch):
    settings = {"search_path": "notes"}
    writing, relaying = [await asyncpg.connect(admin_url, server_settings=settings) for _ in "ab"]
    await relaying.execute("SET synchronous_commit = off")
    await kafka.ensure_topics([NoteTaken.event_type, NoteFiled.event_type])
    consumer = AIOKafkaConsumer(
        kafka.prefix + NoteTaken.event_type,
        **kafka.options(),
        group_id=kafka.group("bare"),
        auto_offset_reset="earliest",
        enable_auto_commit=False,
    )
    written = asyncio.Event()
    async with consumer, asyncio.TaskGroup() as group:
        # Or the floor would suffer a stall that the runtime avoids.
        consumer._fetcher._prefetch_backoff = 3600
        tasks = [
            group.create_task(_consume(consumer, writing, written, on_batch)),
            group.create_task(_relay(relaying, await kafka.producer(), kafka.prefix, written)),
        ]
        yield
        for task in tasks:
            task.cancel()
    for db in (writing, relaying):
        await db.close()


async def _consume(consumer, db, written, on_batch):
    while True:
        fetched = await consumer.getmany(timeout_ms=5000, max_records=BATCH)
        records = [record for part in fetched.values() for record in part]
        if not records:
            continue
        on_batch()
        headers = [{name: value.decode() for name, value in each.headers} for each in records]
        texts = [json.loads(record.value)["text"] for record in records]
        school = headers[0]["ce_institution"]
        outgoing = [
            (
                *(NoteFiled.event_type, text, os.urandom(16).hex(), "/bare", NoteFiled.event_type),
                *(each["ce_time"], school, each["ce_actor"], each["traceparent"]),
                json.dumps({"text": text}).encode(),
            )
            for text, each in zip(texts, headers, strict=True)
        ]
        async with db.transaction():
            await db.execute(
                "INSERT INTO inbox SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING",
                school,
                [each["ce_source"] + each["ce_id"] for each in headers],
            )
            await db.execute("INSERT INTO notes SELECT $1, unnest($2::text[])", school, texts)
            arrays = ", ".join(f"${n}::text[]" for n in range(1, 10))
            await db.execute(
                f"INSERT INTO outbox ({COLUMNS}) SELECT * FROM unnest({arrays}, $10::bytea[])",
                *zip(*outgoing, strict=True),
            )
        written.set()
        await consumer.commit()


async def _relay(db, producer, prefix, written):
    while True:
        written.clear()
        rows = await db.fetch(f"SELECT position, {COLUMNS} FROM outbox ORDER BY 1 LIMIT {BATCH}")
        if not rows:
            await written.wait()
            continue
        receipts = []
        for event in (Outgoing._make(row[1:]) for row in rows):
            key, headers = event.key.encode(), event.headers()
            receipts.append(
                await producer.send(prefix + event.topic, event.data, key, headers=headers)
            )
        for receipt in receipts:
            await receipt
        await db.execute("DELETE FROM outbox WHERE position = ANY($1)", [row[0] for row in rows])
