"""Sends a service's present state again, for a reader that is new or was restored."""

from uuid import UUID

from journey_runtime.runtime import Runtime

_FLUSH_EVERY = 200


async def republish(runtime: Runtime, institution: UUID) -> int:
    """Readers that already hold a version pass over it. Returns how many events were queued."""
    assert runtime.service.republish is not None
    count = 0
    async with runtime.work(institution) as work:
        async for event in runtime.service.republish(work):
            work.publish(event)
            count += 1
            if count % _FLUSH_EVERY == 0:
                await work.flush()
    return count
