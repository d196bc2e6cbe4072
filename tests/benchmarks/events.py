"""One hop: consume, one transaction with an inbox mark, a row and an event, then relay."""

import asyncio
import contextlib
import os
import random
import time
from statistics import quantiles
from uuid import uuid4

from journey_runtime.kafka.client import Kafka
from tests.benchmarks.bare_loop import bare_loop
from tests.harness.sample_service import NoteFiled, NoteTaken, migrated, serving
from tests.harness.topics import stamped
from tests.harness.waiting import eventually

SCHOOL = uuid4()
BACKLOG = 40_000
HOPS = 150


def event():
    """Each in a trace of its own, as students' attempts are."""
    traceparent = f"00-{os.urandom(16).hex()}-{os.urandom(8).hex()}-01"
    return stamped(NoteTaken(text=uuid4().hex), SCHOOL)._replace(traceparent=traceparent)


@contextlib.asynccontextmanager
async def hop(corner, folder, bare, backlog=0):
    """Yields a Kafka client, and the times at which the hop took up each batch."""
    began = []

    async def file_notes(notes: list[NoteTaken], work):
        began.append(time.perf_counter())
        texts = [note.text for note in notes]
        await work.db.execute("INSERT INTO notes (text) SELECT unnest($1::text[])", texts)
        for note in notes:
            work.publish(NoteFiled(text=note.text), cause=note)

    runtime = await migrated(corner, folder, consumes=[file_notes])
    client = Kafka(runtime.settings)
    await client.ensure_topics([NoteTaken.event_type, NoteFiled.event_type])
    await client.send([event() for _ in range(backlog)])
    admin_url = corner["JOURNEY_POSTGRES_ADMIN_URL"]
    async with (
        bare_loop(admin_url, runtime.kafka, lambda: began.append(time.perf_counter()))
        if bare
        else serving(runtime)
    ):
        yield client, began
    await runtime.kafka.close()
    await client.close()


async def throughput(corner, folder, bare):
    """From the first batch until Kafka holds the last outgoing event."""
    async with hop(corner, folder, bare, BACKLOG) as (client, began), client.reader() as reader:
        partitions = await client.partitions([NoteFiled.event_type])

        async def all_sent():
            return sum((await reader.end_offsets(partitions)).values()) == BACKLOG

        await eventually(all_sent)
        return BACKLOG / (time.perf_counter() - began[0])


async def latency(corner, folder, bare):
    """From a client's send until it has read the event that follows, so Kafka counts twice."""
    gaps, seconds = random.Random(0), []
    async with hop(corner, folder, bare) as (client, _), client.reader() as reader:
        reader.assign(await client.partitions([NoteFiled.event_type]))
        await reader.seek_to_beginning()
        for _ in range(10 + HOPS):
            await asyncio.sleep(gaps.expovariate(1 / 0.2))
            sent = event()
            began = time.perf_counter()
            await client.send([sent])
            ((answer,),) = (await reader.getmany(timeout_ms=30_000)).values()
            assert answer.key.decode() == sent.key
            seconds.append(time.perf_counter() - began)
    return 1000 * quantiles(seconds[10:], n=10)[-1]


def bare_throughput(corner, folder):
    return throughput(corner, folder, bare=True)


def runtime_throughput(corner, folder):
    return throughput(corner, folder, bare=False)


def bare_latency(corner, folder):
    return latency(corner, folder, bare=True)


def runtime_latency(corner, folder):
    return latency(corner, folder, bare=False)
