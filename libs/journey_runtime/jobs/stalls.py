"""Work that waits for an answer which is not coming is taken up again, or ended with a cause."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from journey_runtime.postgres.database import Connection
from journey_runtime.runtime import Runtime
from journey_runtime.work import Work

log = logging.getLogger(__name__)


class Stall(NamedTuple):
    noun: str
    """What a user calls it, such as "document"."""
    query: str
    """Selects the id of each that has stood still for longer than the interval $1."""
    revive: Callable[[Work[Any], Sequence[UUID]], Awaitable[None]]
    """It must bear being called for one that has moved on meanwhile."""


async def stalled(db: Connection, stall: Stall, seconds: float) -> list[UUID]:
    return [row["id"] for row in await db.fetch(stall.query, timedelta(seconds=seconds))]


async def revive_stalled(runtime: Runtime, stall: Stall) -> None:
    """At the 2nd, 4th, 8th… sweep that finds it, so that a long outage piles up few copies."""
    seconds = runtime.settings.stalled_seconds
    sightings: dict[UUID, int] = {}
    while True:
        await asyncio.sleep(seconds / 5)
        institutions = await runtime.active_institutions()
        earlier = sightings
        sightings = {}
        for institution in institutions:
            async with runtime.work(institution) as work:
                found = await stalled(work.db, stall, seconds)
                sightings |= {key: earlier.get(key, 0) + 1 for key in found}
                if due := [key for key in found if _is_due(sightings[key])]:
                    log.warning("taking up stalled work again: %d of %s", len(due), stall.noun)
                    await stall.revive(work, due)


def _is_due(sightings: int) -> bool:
    return sightings > 1 and sightings.bit_count() == 1
