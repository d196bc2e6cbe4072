"""How much work is waiting for a service, for its metrics and for `journey doctor`."""

import asyncio

from journey_contracts.base import Model
from journey_runtime.failures.retries import is_outage
from journey_runtime.postgres.database import Connection
from journey_runtime.replica import Replica

_BACKLOG = """
    SELECT * FROM (
        SELECT coalesce(extract(epoch FROM now() - (
            SELECT time::timestamptz FROM outbox ORDER BY position LIMIT 1)), 0) AS outbox_age
    ) AS outbox, (
        SELECT count(*) FILTER (WHERE failure IS NULL AND lease IS NULL AND due_at <= now()) AS due,
               count(*) FILTER (WHERE failure IS NULL AND waits > 3) AS waiting,
               count(*) FILTER (WHERE failure IS NOT NULL) AS failed,
               coalesce(extract(epoch FROM now() - min(due_at)
                   FILTER (WHERE failure IS NULL AND due_at <= now())), 0) AS job_age
        FROM jobs
    ) AS jobs, (
        SELECT count(*) FILTER (WHERE state = 'pending') AS pending_patches,
               count(*) FILTER (WHERE state = 'failed') AS failed_patches,
               coalesce(extract(epoch FROM now() - min(sent_at)
                   FILTER (WHERE state = 'pending')), 0) AS patch_age
        FROM graph_sync WHERE state <> 'synced'
    ) AS patches
"""


class Backlog(Model):
    """Each age is that of the oldest, in seconds."""

    outbox_age: float
    due: int
    waiting: int
    """Jobs that have met an outage, or a spent budget, several times."""
    failed: int
    job_age: float
    pending_patches: int
    failed_patches: int
    patch_age: float


async def backlog_of(db: Connection) -> Backlog:
    """Of the service whose schema is first in the connection's search path."""
    (row,) = await db.fetch(_BACKLOG)
    return Backlog(**row)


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
