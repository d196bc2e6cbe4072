"""Sends a service's present state again, for a reader that is new or was restored."""

from uuid import UUID

from journey_runtime.jobs import JobRun
from journey_runtime.runtime import Runtime
from journey_runtime.work import Job

_FLUSH_EVERY = 200


class Republish(Job):
    """Queued when Kafka has lost events that are no longer kept."""


async def republish_as_job(job: Republish, run: JobRun) -> None:
    await republish(run.runtime, run.institution)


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
