"""The database: its migrations, its limits, and what waits in each service's tables."""

import time
from collections.abc import Sequence

import asyncpg

from journey_cli.doctor import store
from journey_cli.doctor.findings import Checkup
from journey_contracts.formatting import counted
from journey_runtime import Service
from journey_runtime.jobs.stalls import stalled
from journey_runtime.migrator import require_migrated
from journey_runtime.postgres import Connection
from journey_runtime.postgres.database import active_institutions, connect, enter_institution
from journey_runtime.server.store import Backlog, backlog_of
from journey_runtime.settings import Settings, variable

_IF_DOWN = "Start it (`journey up` on one machine), or mend its address."
_OUTBOX_SECONDS = 60
_STUCK_SECONDS = 600
_CLOCK_SECONDS = 30
_LEAST_PGVECTOR = (0, 8, 4)


async def check_postgres(checkup: Checkup, wired: Sequence[tuple[Service, Settings]]) -> None:
    is_first = True
    for service, settings in wired:
        if service.migrations is None or settings.postgres_url is None:
            continue
        url = settings.postgres_url.get_secret_value()
        with checkup.of("Postgres", _IF_DOWN):
            db = await connect(url, variable("postgres_url", service.name), service.schema)
            try:
                if is_first:
                    is_first = False
                    await _check_server(checkup, db)
                await require_migrated(db, service)
                _check_backlog(checkup, service.name, await backlog_of(db))
                await _check_stalls(checkup, db, service, settings.stalled_seconds)
                await _check_history(checkup, db, service.name)
            finally:
                await db.close()
        if is_first and any(finding.cure == _IF_DOWN for finding in checkup.findings):
            return


async def _check_server(checkup: Checkup, db: Connection) -> None:
    ((pgvector, used, most, clock, is_synced),) = await db.fetch(store.SERVER)
    if pgvector and tuple(map(int, pgvector.split("."))) < _LEAST_PGVECTOR:
        problem = f"pgvector is {pgvector}, whose vacuum can damage the search index"
        cure = "For production, install 0.8.4 or later, and run ALTER EXTENSION vector UPDATE."
        checkup.found("Postgres", problem, cure, is_advice=True)
    if used > 0.9 * most:
        cure = "Raise max_connections. Allow 6 for each replica of each service."
        checkup.found("Postgres", f"{used} of its {most} connections are in use", cure)
    if (apart := abs(clock - time.time())) > _CLOCK_SECONDS:
        cure = "Keep every machine's time with NTP. Tokens and exams depend on it."
        checkup.found("Postgres", f"Its clock is {apart:.0f} s from this machine's", cure)
    if not is_synced:
        problem = "It acknowledges commits before it has synced them, so a power cut loses work"
        checkup.found("Postgres", problem, "Turn fsync and synchronous_commit on.", is_advice=True)
    try:
        await db.execute(store.TAKE_16_MB)
    except asyncpg.DiskFullError:
        checkup.found("Postgres", "Its disk is full", "Make room there. Waiting work then goes on.")
    except asyncpg.ReadOnlySQLTransactionError:
        cure = "Managed servers do that when their disk is full. Make room, or name the primary."
        checkup.found("Postgres", "It only reads", cure)
    except asyncpg.InsufficientPrivilegeError:
        problem = "The room on its disk was not checked"
        checkup.found("Postgres", problem, "Grant TEMPORARY on the database.", is_advice=True)


async def _check_stalls(checkup: Checkup, db: Connection, service: Service, seconds: float) -> None:
    institutions = await active_institutions(db)
    for stall in service.stalls:
        count = 0
        for institution in institutions:
            async with db.transaction():
                await enter_institution(db, institution)
                # Sooner than the service takes them up, or most would never be seen.
                count += len(await stalled(db, stall, seconds / 10))
        if count:
            problem = f"It has {counted(count, stall.noun)} standing still"
            cure = "See that every service is ready. Stalled work is then taken up by itself."
            checkup.found(service.name, problem, cure)


async def _check_history(checkup: Checkup, db: Connection, service: str) -> None:
    if truncated_at := await db.fetchval(store.TRUNCATED):
        problem = f"On {truncated_at:%Y-%m-%d at %H:%M} UTC it sent again what Kafka had lost"
        cure = "If nobody put older data back, Kafka's disk does not keep what it has synced."
        checkup.found(service, problem, cure, is_advice=True)
    ((count, name),) = await db.fetch(store.BROKEN_JOBS)
    if count:
        problem = f"{counted(count, 'job')} ended in an internal error, such as {name}"
        cure = "Its log has the stack. Please report it."
        checkup.found(service, problem, cure, is_advice=True)


def _check_backlog(checkup: Checkup, service: str, backlog: Backlog) -> None:
    if backlog.outbox_age > _OUTBOX_SECONDS:
        problem = f"An event has waited {backlog.outbox_age:,.0f} s in its outbox"
        checkup.found(service, problem, "It is down, or Kafka refuses it. Its log names the topic.")
    if backlog.job_age > _STUCK_SECONDS:
        problem = f"A job has been due for {backlog.job_age / 60:,.0f} minutes"
        checkup.found(service, problem, "Start it, add a replica, or raise JOURNEY_JOB_SLOTS.")
    if backlog.waiting:
        cure = "Its log says for what: a store, a service, a provider, or a school's budget."
        checkup.found(service, f"It has {counted(backlog.waiting, 'job')} waiting", cure)
    if backlog.failed_patches:
        problem = f"The graph has failed to take {backlog.failed_patches:,} of its changes"
        checkup.found(service, problem, "See `journey dlq`, and then run `journey graph rebuild`.")
    if backlog.patch_age > _STUCK_SECONDS:
        problem = f"The graph is {backlog.patch_age / 60:,.0f} minutes behind it"
        checkup.found(service, problem, "graph-writer and sync-retry must both be running.")
