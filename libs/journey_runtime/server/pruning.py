"""Drops what the runtime keeps only to recognise a repeat or to explain a failure."""

import asyncio
import random
from datetime import timedelta

from journey_runtime.runtime import Runtime

_EVERY_SECONDS = 3600
_AT_ONCE = 10_000


def _dropping(table: str, is_old: str) -> str:
    return f"""
        WITH dropped AS (
            DELETE FROM {table}
            WHERE ctid = ANY(ARRAY(SELECT ctid FROM {table} WHERE {is_old} LIMIT $2))
            RETURNING true)
        SELECT count(*) FROM dropped
    """


_QUERIES = (
    _dropping("inbox", "received_at < now() - $1::interval"),
    # A failed job's last lease ended about when it failed.
    _dropping("jobs", "failure IS NOT NULL AND due_at < now() - $1::interval"),
    "SELECT prune_replies($1, $2)",
)


async def prune_hourly(runtime: Runtime) -> None:
    # At a random moment, so that services and replicas take turns.
    await asyncio.sleep(_EVERY_SECONDS * random.uniform(0.1, 1))
    while True:
        await prune(runtime)
        await asyncio.sleep(_EVERY_SECONDS)


async def prune(runtime: Runtime) -> None:
    age = timedelta(days=runtime.settings.keep_days)
    for query in _QUERIES:
        dropped = _AT_ONCE
        while dropped == _AT_ONCE:
            async with runtime.database.connection() as db:
                dropped = await db.fetchval(query, age, _AT_ONCE)
