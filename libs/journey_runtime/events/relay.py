"""Moves a service's outbox to Kafka, and wakes its job worker."""

import asyncio
import logging
import time
from typing import TYPE_CHECKING

from asyncpg import Record

from journey_runtime.events.envelope import Outgoing
from journey_runtime.events.kafka import Kafka
from journey_runtime.failures import Unavailable
from journey_runtime.waiting import woken_or_after

if TYPE_CHECKING:
    from journey_runtime.runtime import Runtime

log = logging.getLogger(__name__)

_BATCH = 1000
_BATCH_BYTES = 8 * 1024 * 1024
_POLL_SECONDS = 2

# By what is still there and not from a cursor, because positions don't commit in order.
_UNSENT = f"""
    SELECT position, {", ".join(Outgoing._fields)} FROM (
        SELECT *, sum(octet_length(data)) OVER (ORDER BY position) AS bytes_so_far
        FROM (
            SELECT * FROM outbox WHERE topic <> ALL($1) ORDER BY position LIMIT {_BATCH}
        ) AS oldest
    ) AS measured
    WHERE bytes_so_far <= {_BATCH_BYTES}
    ORDER BY position
"""


async def relay_outbox(runtime: "Runtime") -> None:
    """Every replica listens, and the one that holds the lock sends."""
    database = runtime.database
    wakes = {"outbox": asyncio.Event(), "jobs": runtime.jobs_waiting}
    db = await database.connect_apart()
    try:
        await db.add_listener(database.schema, lambda *notice: wakes[str(notice[-1])].set())
        # A delete that a crash undoes only sends again, and inboxes drop the copy. A replica
        # that hangs loses its session, and with it the lock.
        await db.execute("SET synchronous_commit = off; SET idle_session_timeout = '30s'")
        lock = "SELECT pg_try_advisory_lock(hashtext('relay'), hashtext(current_schema))"
        while not await db.fetchval(lock, timeout=30):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        await runtime.kafka.producer()
        resting: dict[str, float] = {}
        while True:
            resting = {topic: end for topic, end in resting.items() if end > time.monotonic()}
            rows = await db.fetch(_UNSENT, list(resting), timeout=30)
            if not rows:
                await woken_or_after(wakes["outbox"], _POLL_SECONDS)
                continue
            sent = await _send(runtime.kafka, rows, resting)
            await db.execute("DELETE FROM outbox WHERE position = ANY($1)", sent, timeout=30)
            runtime.telemetry.sent.add(len(sent))
    finally:
        db.terminate()


async def _send(kafka: Kafka, rows: list[Record], resting: dict[str, float]) -> list[int]:
    """Returns the positions sent. A topic that takes nothing rests, so the others go on."""
    try:
        await kafka.send([Outgoing._make(row[1:]) for row in rows])
    except Unavailable as error:
        topic, *others = dict.fromkeys(row["topic"] for row in rows)
        if others:
            parts = ([row for row in rows if row["topic"] == each] for each in (topic, *others))
            return [position for part in parts for position in await _send(kafka, part, resting)]
        log.warning("waiting to send to %s: %s", topic, error)
        resting[topic] = time.monotonic() + _POLL_SECONDS
        return []
    return [row[0] for row in rows]
