"""One run of a job, on a lease that each of its commits checks."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_runtime.context import ServiceContext
from journey_runtime.failures.retries import retry_transient
from journey_runtime.jobs import store
from journey_runtime.runtime import Runtime
from journey_runtime.work import Deps, Job, Work

LEASE_SECONDS = 15.0


class LeaseLost(Exception):
    """Another worker has the job now, so nothing of this run may commit."""


class JobRun(ServiceContext[Deps]):
    """One run of a job. Any run may be cut short and repeated, so each commit must bear that."""

    def __init__(self, runtime: Runtime[Deps], claim: store.ClaimedJob) -> None:
        super().__init__(runtime, claim.institution, claim.actor)
        self.finished = False
        self._claim = claim

    def work(self) -> AbstractAsyncContextManager[Work[Deps]]:
        """A step on the way. It commits only if this run still holds the lease."""
        return self._fenced(store.HOLD)

    @asynccontextmanager
    async def finish(self) -> AsyncIterator[Work[Deps]]:
        """The last step. The job ends in the same commit, so it takes effect exactly once."""
        async with self._fenced(store.FINISH) as work:
            yield work
        self.finished = True

    async def fail(self, job: Job | None, cause: str) -> None:
        async with self._fenced(store.FAIL, cause) as work:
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
            await store.put_back(db, self._claim, seconds, waits, errors)
        asyncio.get_running_loop().call_later(seconds + 0.01, self.runtime.jobs_waiting.set)

    async def keep_lease(self) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 3)
            await retry_transient(self._renew)

    async def _renew(self) -> None:
        async with self.runtime.database.connection() as db:
            await store.renew_lease(db, self._claim, LEASE_SECONDS)

    @asynccontextmanager
    async def _fenced(self, fence: str, *arguments: object) -> AsyncIterator[Work[Deps]]:
        share = self.runtime.database.share_of_jobs(self.institution)
        async with share, self.runtime.work(self.institution, self.actor) as work:
            yield work
            if await work.db.fetchval(fence, self._claim.id, self._claim.lease, *arguments) is None:
                raise LeaseLost


# Its first parameter's annotation says which job it takes.
JobHandler = Callable[[Any, JobRun[Deps]], Awaitable[None]]
