"""Moves a service's outbox to Kafka, and wakes its job worker."""

import asyncio
from typing import TYPE_CHECKING

from journey_runtime.events.envelope import Outgoing
from journey_runtime.waiting import woken_or_after

if TYPE_CHECKING:
    from journey_runtime.runtime import Runtime

_BATCH = 1000
_BATCH_BYTES = 8 * 1024 * 1024
_POLL_SECONDS = 2

# By what is still there and not from a cursor, because positions don't commit in order.
_UNSENT = f"""
    SELECT position, {", ".join(Outgoing._fields)} FROM (
        SELECT *, sum(octet_length(data)) OVER (ORDER BY position) AS bytes_so_far
        FROM (SELECT * FROM outbox ORDER BY position LIMIT {_BATCH}) AS oldest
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
        # A delete that a crash undoes only sends again, and inboxes drop the copy.
        await db.execute("SET synchronous_commit = off")
        lock = "SELECT pg_try_advisory_lock(hashtext('relay'), hashtext(current_schema))"
        while not await db.fetchval(lock, timeout=30):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        await runtime.kafka.producer()
        while True:
            rows = await db.fetch(_UNSENT, timeout=30)
            if not rows:
                await woken_or_after(wakes["outbox"], _POLL_SECONDS)
                continue
            await runtime.kafka.send([Outgoing._make(row[1:]) for row in rows])
            sent = [row[0] for row in rows]
            await db.execute("DELETE FROM outbox WHERE position = ANY($1)", sent, timeout=30)
            runtime.telemetry.sent.add(len(sent))
    finally:
        db.terminate()
