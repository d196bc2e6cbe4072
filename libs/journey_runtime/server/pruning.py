"""Drops what the runtime keeps only to recognise a repeat or to explain a failure."""

import asyncio
import random
from datetime import timedelta

from journey_runtime.runtime import Runtime
from journey_runtime.server.store import PRUNING

_EVERY_SECONDS = 3600
_AT_ONCE = 10_000


async def prune_hourly(runtime: Runtime) -> None:
    # At a random moment, so that services and replicas take turns.
    await asyncio.sleep(_EVERY_SECONDS * random.uniform(0.1, 1))
    while True:
        await prune(runtime)
        await asyncio.sleep(_EVERY_SECONDS)


async def prune(runtime: Runtime) -> None:
    age = timedelta(days=runtime.settings.keep_days)
    for query in PRUNING:
        dropped = _AT_ONCE
        while dropped == _AT_ONCE:
            async with runtime.database.connection() as db:
                dropped = await db.fetchval(query, age, _AT_ONCE)
