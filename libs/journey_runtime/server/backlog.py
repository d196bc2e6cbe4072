"""How much work is waiting for a service, for its metrics."""

import asyncio

from journey_runtime.failures.retries import is_outage
from journey_runtime.replica import Replica
from journey_runtime.server.store import backlog_of


async def report_backlogs(runtime: Replica) -> None:
    while True:
        is_ready = True
        try:
            if runtime.opened and runtime.service.migrations is not None:
                await _report(runtime)
            await runtime.require_ready()
        except Exception as error:
            if not is_outage(error):
                raise
            is_ready = False
        runtime.telemetry.metrics.ready.set(int(is_ready))
        await asyncio.sleep(runtime.settings.metrics_seconds / 2)


async def _report(runtime: Replica) -> None:
    async with runtime.database.connection() as db:
        backlog = await backlog_of(db)
    metrics = runtime.telemetry.metrics
    metrics.outbox_age.set(backlog.outbox_age)
    metrics.job_age.set(backlog.job_age)
    metrics.unsynced_age.set(backlog.patch_age)
    for state in ("due", "waiting", "failed"):
        metrics.jobs.set(getattr(backlog, state), {"state": state})
    metrics.unsynced.set(backlog.pending_patches, {"state": "pending"})
    metrics.unsynced.set(backlog.failed_patches, {"state": "failed"})
