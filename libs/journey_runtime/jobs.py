"""Slow or remote work: claimed in turn across institutions, on a lease that each commit checks."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, get_type_hints
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.reports import Progress, ProgressReported, Subject
from journey_runtime.database import fetch_one
from journey_runtime.failures import Hopeless, HopelessInPrivate
from journey_runtime.runtime import Runtime
from journey_runtime.service import JobHandler
from journey_runtime.telemetry import mark_failed
from journey_runtime.waiting import (
    TRIES,
    cause_of,
    is_outage,
    outlast_outages,
    pause_after,
    plain_cause,
    woken_or_after,
)
from journey_runtime.work import Job, Work

log = logging.getLogger(__name__)

LEASE_SECONDS = 15.0
# A job that brings its process down must not do so for ever.
MOST_LOST_LEASES = 10
# A hiccup is not worth showing, but a longer wait is.
_QUIET_WAITS = 3
_POLL_SECONDS = 2

_CLAIM = """
    WITH chosen AS (
        SELECT job.id, turn.institution
        FROM (
            SELECT institution FROM job_turns WHERE institution <> ALL($3) ORDER BY served_at
        ) AS turn
        CROSS JOIN LATERAL (
            SELECT id FROM jobs
            WHERE institution = turn.institution AND failure IS NULL AND due_at <= now()
              AND name = ANY($1)
            ORDER BY due_at, id LIMIT 1 FOR UPDATE SKIP LOCKED
        ) AS job
        LIMIT 1
    ), served AS (
        UPDATE job_turns SET served_at = clock_timestamp()
        WHERE institution = (SELECT institution FROM chosen)
    )
    UPDATE jobs
    SET lease = gen_random_uuid(), due_at = now() + $2 * interval '1 second',
        lost_leases = lost_leases + (lease IS NOT NULL)::integer
    WHERE id = (SELECT id FROM chosen)
    RETURNING *
"""


async def institutions_with_jobs(runtime: Runtime) -> list[UUID]:
    """Each that has ever queued one here. Row-level security allows no other way to list them."""
    async with runtime.database.connection() as db:
        return [row["institution"] for row in await db.fetch("SELECT institution FROM job_turns")]


async def job_trouble(work: Work, kind: type[Job]) -> tuple[bool, str | None]:
    """Whether one of the institution's is still to run and, if not, why the last one failed."""
    query = "SELECT failure FROM jobs WHERE institution = $1 AND name = $2 ORDER BY id"
    rows = await work.db.fetch(query, work.institution, kind.__name__)
    is_pending = any(row["failure"] is None for row in rows)
    return is_pending, rows[-1]["failure"] if rows and not is_pending else None


def problem_of(kind: type[Job], field: str, column: str) -> str:
    """SQL for why an unfinished row's last job has failed. Null while that may still succeed."""
    return f"""(
        SELECT CASE WHEN count(*) = 0 THEN 'its cause is no longer kept'
                    ELSE (array_agg(failure ORDER BY jobs.id DESC))[1] END
        FROM jobs WHERE name = '{kind.__name__}' AND jobs.institution = current_institution()
        AND payload->>'{field}' = {column}::text
    )"""


def kind_of(handler: JobHandler) -> type[Job]:
    kind: type[Job] = next(iter(get_type_hints(handler).values()))
    return kind


class LeaseLost(Exception):
    """Another worker has the job now, so nothing of this run may commit."""


class Claim(Model):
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


class JobRun:
    """One run of a job. Any run may be cut short and repeated, so each commit must bear that."""

    def __init__(self, runtime: Runtime, claim: Claim) -> None:
        self.runtime = runtime
        self.institution = claim.institution
        self.actor = claim.actor
        self.finished = False
        self._claim = claim

    @asynccontextmanager
    async def work(self) -> AsyncIterator[Work]:
        """A step on the way. It commits only if this run still holds the lease."""
        async with self._fenced(
            "SELECT id FROM jobs WHERE id = $1 AND lease = $2 FOR SHARE"
        ) as work:
            yield work

    @asynccontextmanager
    async def finish(self) -> AsyncIterator[Work]:
        """The last step. The job ends in the same commit, so it takes effect exactly once."""
        async with self._fenced(
            "DELETE FROM jobs WHERE id = $1 AND lease = $2 RETURNING id"
        ) as work:
            yield work
        self.finished = True

    async def fail(self, job: Job | None, cause: str) -> None:
        fence = "UPDATE jobs SET failure = $3 WHERE id = $1 AND lease = $2 RETURNING id"
        async with self._fenced(fence, cause) as work:
            if job is not None and (event := job.failure(self.runtime.service.name, cause)):
                work.publish(event)

    async def tell_of_wait(self, subject: Subject, cause: str) -> None:
        stage, detail = self.runtime.service.name, f"Waiting: {cause}"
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
            await outlast_outages(self._renew)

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
    async def _fenced(self, fence: str, *arguments: object) -> AsyncIterator[Work]:
        share = self.runtime.database.share_of_jobs(self.institution)
        async with share, self.runtime.work(self.institution, self.actor) as work:
            yield work
            if await work.db.fetchval(fence, self._claim.id, self._claim.lease, *arguments) is None:
                raise LeaseLost


class Worker:
    def __init__(self, runtime: Runtime, *more: JobHandler) -> None:
        self._runtime = runtime
        self._running: dict[asyncio.Task[None], UUID] = {}
        self._handlers = {
            kind_of(handler).__name__: (kind_of(handler), handler)
            for handler in (*runtime.service.jobs, *more)
        }

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            while True:
                if (claim := await outlast_outages(self._claim)) is None:
                    await woken_or_after(self._runtime.jobs_waiting, _POLL_SECONDS)
                    continue
                task = group.create_task(self._see_through(claim))
                self._running[task] = claim.institution
                task.add_done_callback(self._free_slot)

    def _free_slot(self, task: asyncio.Task[None]) -> None:
        if len(self._running) >= self._runtime.settings.job_slots:
            self._runtime.jobs_waiting.set()
        del self._running[task]

    async def _claim(self) -> Claim | None:
        """Past the slots there is one spare, for a school that has none of them."""
        free = self._runtime.settings.job_slots - len(self._running)
        if free < 0:
            return None
        passed_over = [] if free else list(self._running.values())
        async with self._runtime.database.connection() as db:
            asked = list(self._handlers), LEASE_SECONDS, passed_over
            return await fetch_one(db, Claim, _CLAIM, *asked)

    async def _see_through(self, claim: Claim) -> None:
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

    async def _attempt(self, claim: Claim, run: JobRun) -> None:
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
                await outlast_outages(partial(self._after_error, claim, run, job, error))

    async def _after_error(
        self, claim: Claim, run: JobRun, job: Job | None, error: Exception
    ) -> None:
        if is_outage(error):
            log.warning("job %s %d waits: %s", claim.name, claim.id, cause_of(error))
            if claim.waits == _QUIET_WAITS and job is not None and job.watched is not None:
                await run.tell_of_wait(job.watched, plain_cause(error))
            await run.put_back(pause_after(error, claim.waits), waits=1)
        elif isinstance(error, Hopeless):
            cause = "its status says why" if isinstance(error, HopelessInPrivate) else error
            log.warning("job %s %d can't succeed: %s", claim.name, claim.id, cause)
            await run.fail(job, str(error))
        else:
            log.error("job %s %d failed", claim.name, claim.id, exc_info=error)
            if claim.errors + 1 < TRIES:
                await run.put_back(pause_after(error, claim.errors), errors=1)
            else:
                await run.fail(job, plain_cause(error))
