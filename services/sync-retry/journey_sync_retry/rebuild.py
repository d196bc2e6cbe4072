"""Empties Neo4j and fills it again from the patches in Postgres."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import groupby

from journey_contracts.base import PLATFORM
from journey_contracts.graph import EmptyingRequested, GraphEmptied, PatchesApplied
from journey_runtime import Runtime, Unavailable
from journey_runtime.kafka.envelope import Stamp
from journey_runtime.kafka.offsets import unassigned
from journey_runtime.postgres.database import Database
from journey_runtime.work import patch_event
from journey_sync_retry import store
from journey_sync_retry.resend import wait_until_handled

_POLL_SECONDS = 0.2
_GRAPH_WRITER_SECONDS = 10
_ANSWERS_SECONDS = 30
_REQUEST_LIFETIME = timedelta(hours=1)


async def rebuild_graph(runtime: Runtime, advance: Callable[[int], None]) -> None:
    await _require_graph_writer(runtime)
    # Not through the outbox, so that Kafka has it before the wait begins.
    request = EmptyingRequested(expires_at=datetime.now(UTC) + _REQUEST_LIFETIME)
    stamp = Stamp.now(runtime.name, PLATFORM, f"service:{runtime.name}")
    await runtime.kafka.send([stamp.wrap(request, "")])
    await wait_until_handled(runtime, "graph-writer", EmptyingRequested)
    # What was sent meanwhile has been acknowledged, and then emptied out.
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_ANSWERS_SECONDS):
            await wait_until_handled(runtime, runtime.name, PatchesApplied, GraphEmptied)
    await store.mark_all_pending(runtime.database)
    async for owner, page in store.all_pages(runtime.database):
        for institution, patches in groupby(page, lambda stored: stored.institution):
            async with runtime.work(institution) as work:
                for stored in patches:
                    work.publish(patch_event(stored.patch, owner, stored.version, stored.bulk))
        advance(len(page))


async def _require_graph_writer(runtime: Runtime) -> None:
    """Or the graph would be emptied whenever graph-writer next starts."""
    topics = EmptyingRequested.topics()
    await runtime.kafka.ensure_topics(topics)
    deadline = time.monotonic() + _GRAPH_WRITER_SECONDS
    while await unassigned(runtime.kafka, {runtime.kafka.group("graph-writer"): topics}):
        if time.monotonic() > deadline:
            raise Unavailable("the graph-writer service does not answer")
        await asyncio.sleep(_POLL_SECONDS)


async def _count_pending_at(database: Database, moment: datetime) -> int:
    async with database.connection() as db:
        tables = await store.sync_tables(db)
        return sum([await table.count_pending_at(db, moment) for table in tables])


async def wait_for_pending(
    database: Database, moment: datetime, patience: float, show: Callable[[int], None]
) -> None:
    """For the patches up to that moment, or until they haven't shrunk for `patience` seconds."""
    fewest = math.inf
    since = time.monotonic()
    while pending := await _count_pending_at(database, moment):
        show(pending)
        if pending < fewest:
            fewest = pending
            since = time.monotonic()
        if time.monotonic() - since >= patience:
            return
        await asyncio.sleep(_POLL_SECONDS)
    show(0)
