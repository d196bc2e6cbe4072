"""One run of a job, on a lease that each of its commits checks."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_runtime.context import ServiceContext
from journey_runtime.failures.retries import retry_transient
from journey_runtime.runtime import Runtime
from journey_runtime.work import Deps, Job, Work

LEASE_SECONDS = 15.0


class LeaseLost(Exception):
    """Another worker has the job now, so nothing of this run may commit."""


class ClaimedJob(Model):
    id: int
    institution: UUID
    name: str
    payload: dict[str, Any]
    actor: str
    traceparent: str
    lease: UUID
    waits: int
    errors: int
    lost_leases: int


class JobRun(ServiceContext[Deps]):
    """One run of a job. Any run may be cut short and repeated, so each commit must bear that."""

    def __init__(self, runtime: Runtime[Deps], claim: ClaimedJob) -> None:
        super().__init__(runtime, claim.institution, claim.actor)
        self.finished = False
        self._claim = claim

    @asynccontextmanager
    async def work(self) -> AsyncIterator[Work[Deps]]:
        """A step on the way. It commits only if this run still holds the lease."""
        async with self._fenced(
            "SELECT id FROM jobs WHERE id = $1 AND lease = $2 FOR SHARE"
        ) as work:
            yield work

    @asynccontextmanager
    async def finish(self) -> AsyncIterator[Work[Deps]]:
        """The last step. The job ends in the same commit, so it takes effect exactly once."""
        async with self._fenced(
            "DELETE FROM jobs WHERE id = $1 AND lease = $2 RETURNING id"
        ) as work:
            yield work
        self.finished = True

    async def fail(self, job: Job | None, cause: str) -> None:
        fence = "UPDATE jobs SET failure = $3 WHERE id = $1 AND lease = $2 RETURNING id"
        async with self._fenced(fence, cause) as work:
            if job is not None and (event := job.failure(self.runtime.name, cause)):
                work.publish(event)

    async def report_wait(self, subject: Subject, cause: str) -> None:
        stage = self.runtime.name
        detail = f"Waiting: {cause}"
        async with self.work() as work:
            work.publish(
                ProgressReported(
                    subject=subject, stage=stage, state=Progress.RUNNING, detail=detail
                )
            )

    async def put_back(self, seconds: float, *, waits: int = 0, errors: int = 0) -> None:
        async with self.runtime.database.connection() as db:
            await db.execute(
                """
                UPDATE jobs SET lease = NULL, due_at = now() + $3 * interval '1 second',
                                waits = waits + $4, errors = errors + $5
                WHERE id = $1 AND lease = $2
                """,
                self._claim.id,
                self._claim.lease,
                seconds,
                waits,
                errors,
            )
        asyncio.get_running_loop().call_later(seconds + 0.01, self.runtime.jobs_waiting.set)

    async def keep_lease(self) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 3)
            await retry_transient(self._renew)

    async def _renew(self) -> None:
        async with self.runtime.database.connection() as db:
            await db.execute(
                """
                UPDATE jobs SET due_at = now() + $3 * interval '1 second'
                WHERE id = $1 AND lease = $2
                """,
                self._claim.id,
                self._claim.lease,
                LEASE_SECONDS,
            )

    @asynccontextmanager
    async def _fenced(self, fence: str, *arguments: object) -> AsyncIterator[Work[Deps]]:
        share = self.runtime.database.share_of_jobs(self.institution)
        async with share, self.runtime.work(self.institution, self.actor) as work:
            yield work
            if await work.db.fetchval(fence, self._claim.id, self._claim.lease, *arguments) is None:
                raise LeaseLost


# Its first parameter's annotation says which job it takes.
JobHandler = Callable[[Any, JobRun[Deps]], Awaitable[None]]
