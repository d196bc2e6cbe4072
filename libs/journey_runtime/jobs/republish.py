"""Sends a service's present state again, for a reader that is new or was restored."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from journey_contracts.base import Event
from journey_runtime.jobs.run import JobHandler, JobRun
from journey_runtime.work import Job, Work

StateSource = Callable[[Work[Any]], AsyncIterator[Event]]

_FLUSH_EVERY = 200


class Republish(Job):
    """Queued when Kafka has lost events that are no longer kept, or by a migration."""


def republish_job(states: StateSource) -> JobHandler:
    async def handle(job: Republish, run: JobRun) -> None:
        async with run.runtime.work(run.institution) as work:
            await queue_states(work, states)

    return handle


async def queue_states(work: Work, states: StateSource) -> int:
    """Readers that already hold a version pass over it. Returns how many events were queued."""
    count = 0
    async for event in states(work):
        work.publish(event)
        count += 1
        if count % _FLUSH_EVERY == 0:
            await work.flush()
    return count
