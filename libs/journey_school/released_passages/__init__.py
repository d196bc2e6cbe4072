"""What students may read, for a service that consumes `on_passages_released`.

Each such service makes the table `released_passages` in a migration of its own.
"""

import asyncio
from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.released_passages import PassagesReleased, ReleasedPassage
from journey_runtime import ServiceContext, Unavailable, Work
from journey_runtime.read_models import BatchArrival, register_batch
from journey_school.released_passages import store

# A student is waiting for the reply.
_CATCH_UP_SECONDS = 3


class Released(NamedTuple):
    passages: Sequence[ReleasedPassage] = ()
    quotes: Collection[str] = ()


async def on_passages_released(event: PassagesReleased, work: Work) -> None:
    aggregate = derived_id(event.event_type, event.document)
    status = await register_batch(work, aggregate, event.version, event.batch, event.batches)
    if status is not BatchArrival.STALE:
        await store.save_batch(work, event)


async def find_released(
    ctx: ServiceContext,
    courses: Sequence[UUID],
    chunks: Sequence[UUID] = (),
    quotes: Sequence[str] = (),
) -> Released:
    """Those of the chunks, in their order, and of the quotes that students may read. Hold no work.

    While Kafka can't confirm that nothing has been taken back, nothing counts as released.
    """
    if not chunks and not quotes:
        return Released()
    try:
        async with asyncio.timeout(_CATCH_UP_SECONDS):
            await ctx.catch_up(PassagesReleased)
    except (TimeoutError, Unavailable):
        return Released()
    async with ctx.work() as work:
        passages = await store.passages_of(work, courses, chunks)
        return Released(passages, await store.quotes_in(work, courses, quotes) if quotes else ())
