"""Claims jobs in turn across institutions, runs them, and retries or fails those that raise."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Sequence
from functools import partial
from typing import get_type_hints
from uuid import UUID

from journey_runtime.failures import Hopeless, HopelessInPrivate
from journey_runtime.failures.retries import (
    TRIES,
    backoff_seconds,
    is_outage,
    log_message,
    retry_transient,
    user_message,
    wait_for_wakeup,
)
from journey_runtime.jobs.run import LEASE_SECONDS, JobHandler, JobRun, LeaseLost
from journey_runtime.jobs.store import ClaimedJob, claim_next, seconds_to_next
from journey_runtime.observability.telemetry import mark_failed
from journey_runtime.runtime import Runtime
from journey_runtime.work import Job

log = logging.getLogger(__name__)

# A job that brings its process down must not do so for ever.
MOST_LOST_LEASES = 10
# A hiccup is not worth showing, but a longer wait is.
_QUIET_WAITS = 3
_POLL_SECONDS = 2
# A job that is due and can't be claimed is locked, by a transaction that will soon end.
_LOCKED_SECONDS = 0.05


def kind_of(handler: JobHandler) -> type[Job]:
    kind: type[Job] = next(iter(get_type_hints(handler).values()))
    return kind


class Worker:
    def __init__(self, runtime: Runtime, handlers: Sequence[JobHandler]) -> None:
        self._runtime = runtime
        self._running: dict[asyncio.Task[None], UUID] = {}
        self._handlers = {
            kind_of(handler).__name__: (kind_of(handler), handler) for handler in handlers
        }

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            while True:
                if (claim := await retry_transient(self._claim)) is None:
                    pause = await retry_transient(self._pause)
                    await wait_for_wakeup(self._runtime.jobs_waiting, pause)
                    continue
                task = group.create_task(self._run_leased(claim))
                self._running[task] = claim.institution
                task.add_done_callback(self._free_slot)

    def _free_slot(self, task: asyncio.Task[None]) -> None:
        if len(self._running) >= self._runtime.settings.job_slots:
            self._runtime.jobs_waiting.set()
        del self._running[task]

    async def _claim(self) -> ClaimedJob | None:
        """Past the slots there is one spare, for a school that has none of them."""
        free = self._runtime.settings.job_slots - len(self._running)
        if free < 0:
            return None
        passed_over = [] if free else list(self._running.values())
        async with self._runtime.database.connection() as db:
            return await claim_next(db, list(self._handlers), LEASE_SECONDS, passed_over)

    async def _pause(self) -> float:
        """Nothing announces that a delayed job has fallen due."""
        if len(self._running) >= self._runtime.settings.job_slots:
            return _POLL_SECONDS
        async with self._runtime.database.connection() as db:
            seconds = await seconds_to_next(db, list(self._handlers), _POLL_SECONDS)
        return _POLL_SECONDS if seconds is None else max(seconds, _LOCKED_SECONDS)

    async def _run_leased(self, claim: ClaimedJob) -> None:
        run = JobRun(self._runtime, claim)
        renewing = asyncio.create_task(run.keep_lease())
        started = time.monotonic()
        try:
            await self._attempt(claim, run)
        except LeaseLost:
            log.warning("job %s %d passed to another worker", claim.name, claim.id)
        except asyncio.CancelledError:
            # At a clean stop the next worker need not wait for the lease to run out.
            with contextlib.suppress(Exception):
                await asyncio.wait_for(run.put_back(0), 1)
            raise
        except Exception:
            log.exception("job %s %d is left to its lease", claim.name, claim.id)
        finally:
            renewing.cancel()
            seconds = time.monotonic() - started
            self._runtime.telemetry.metrics.job_seconds.record(seconds, {"journey.job": claim.name})

    async def _attempt(self, claim: ClaimedJob, run: JobRun) -> None:
        kind, handler = self._handlers[claim.name]
        job = None
        with self._runtime.telemetry.span(
            f"job {claim.name}", traceparent=claim.traceparent
        ) as span:
            try:
                job = kind.model_validate(claim.payload)
                if claim.lost_leases >= MOST_LOST_LEASES:
                    raise Hopeless(f"the service stopped {MOST_LOST_LEASES} times during this work")
                await handler(job, run)
                if not run.finished:
                    async with run.finish():
                        pass
            except LeaseLost:
                raise
            except Exception as error:
                mark_failed(span, error)
                await retry_transient(partial(self._after_error, claim, run, job, error))

    async def _after_error(
        self, claim: ClaimedJob, run: JobRun, job: Job | None, error: Exception
    ) -> None:
        if is_outage(error):
            log.warning("job %s %d waits: %s", claim.name, claim.id, log_message(error))
            if claim.waits == _QUIET_WAITS and job is not None and job.watched is not None:
                await run.report_wait(job.watched, user_message(error))
            await run.put_back(backoff_seconds(error, claim.waits), waits=1)
        elif isinstance(error, Hopeless):
            cause = "its status says why" if isinstance(error, HopelessInPrivate) else error
            log.warning("job %s %d can't succeed: %s", claim.name, claim.id, cause)
            await run.fail(job, str(error))
        else:
            log.error("job %s %d failed", claim.name, claim.id, exc_info=error)
            if claim.errors + 1 < TRIES:
                await run.put_back(backoff_seconds(error, claim.errors), errors=1)
            else:
                await run.fail(job, user_message(error))
