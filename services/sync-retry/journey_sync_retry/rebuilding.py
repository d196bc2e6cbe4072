"""Empties Neo4j and fills it again from the patches in Postgres."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import groupby

from journey_contracts.base import PLATFORM
from journey_contracts.graph import Emptying, PatchesApplied
from journey_runtime import Runtime
from journey_runtime.work import patch_event
from journey_sync_retry.backlog import wait_until_drained
from journey_sync_retry.store import Ledger, installed_owners

_POLL_SECONDS, _ANSWERS_SECONDS = 0.2, 30


async def replay(runtime: Runtime, advance: Callable[[int], None]) -> None:
    async with runtime.database.connection() as db:
        ledgers = await installed_owners(db)
    # If this command dies from here on, the resending finishes its work.
    await _mark_all_pending(runtime, ledgers)
    emptying = Emptying()
    while not emptying.done:
        emptying = await runtime.client.ask(
            PLATFORM, "graph-writer", "/internal/graph/emptying", Emptying, body=emptying
        )
    # What was resent meanwhile has been acknowledged, and then emptied out.
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_ANSWERS_SECONDS):
            group = runtime.kafka.group(runtime.name)
            await wait_until_drained(runtime.kafka, group, PatchesApplied.topics())
    await _mark_all_pending(runtime, ledgers)
    for ledger in ledgers:
        async for page in ledger.pages(runtime.database):
            for institution, patches in groupby(page, lambda kept: kept.institution):
                async with runtime.work(institution) as work:
                    for kept in patches:
                        work.publish(patch_event(kept.patch, ledger.owner, kept.version, kept.bulk))
            advance(len(page))


async def _mark_all_pending(runtime: Runtime, ledgers: Sequence[Ledger]) -> None:
    async with runtime.database.connection() as db:
        for ledger in ledgers:
            await ledger.mark_all_pending(db)


async def count_patches(runtime: Runtime) -> int:
    async with runtime.database.connection() as db:
        return sum([await ledger.count(db) for ledger in await installed_owners(db)])


async def _count_pending_at(runtime: Runtime, moment: datetime) -> int:
    async with runtime.database.connection() as db:
        ledgers = await installed_owners(db)
        return sum([await ledger.count_pending_at(db, moment) for ledger in ledgers])


async def wait_for_pending(
    runtime: Runtime, moment: datetime, patience: float, show: Callable[[int], None]
) -> None:
    """For the patches up to that moment, or until they haven't shrunk for `patience` seconds."""
    fewest, since = float("inf"), time.monotonic()
    while pending := await _count_pending_at(runtime, moment):
        show(pending)
        if pending < fewest:
            fewest, since = pending, time.monotonic()
        if time.monotonic() - since >= patience:
            return
        await asyncio.sleep(_POLL_SECONDS)
    show(0)
