"""The database: its migrations, its limits, and what waits in each service's tables."""

import time
from collections.abc import Sequence

from journey_cli.doctor.findings import Examination
from journey_contracts.phrasing import counted
from journey_runtime.backlogs import Backlog, backlog_of
from journey_runtime.database import Connection, connect
from journey_runtime.migrator import require_migrated
from journey_runtime.service import Service
from journey_runtime.settings import Settings, variable

_IF_DOWN = "Start it (`journey up` on one machine), or mend its address."
_OUTBOX_SECONDS, _STUCK_SECONDS, _CLOCK_SECONDS = 60, 600, 30
_LEAST_PGVECTOR = (0, 8, 4)
_SERVER = """
    SELECT (SELECT extversion FROM pg_extension WHERE extname = 'vector'),
           (SELECT sum(numbackends) FROM pg_stat_database),
           current_setting('max_connections')::integer,
           extract(epoch FROM clock_timestamp())::float8
"""


async def check_postgres(exam: Examination, wired: Sequence[tuple[Service, Settings]]) -> None:
    is_first = True
    for service, settings in wired:
        if service.migrations is None or settings.postgres_url is None:
            continue
        url = settings.postgres_url.get_secret_value()
        with exam.of("Postgres", _IF_DOWN):
            db = await connect(url, variable("postgres_url", service.name), service.schema)
            try:
                if is_first:
                    is_first = False
                    await _check_server(exam, db)
                await require_migrated(db, service)
                _check_backlog(exam, service.name, await backlog_of(db))
            finally:
                await db.close()
        if is_first and any(each.cure == _IF_DOWN for each in exam.findings):
            return


async def _check_server(exam: Examination, db: Connection) -> None:
    ((pgvector, used, most, clock),) = await db.fetch(_SERVER)
    if pgvector and tuple(map(int, pgvector.split("."))) < _LEAST_PGVECTOR:
        problem = f"pgvector is {pgvector}, whose vacuum can damage the search index"
        cure = "For production, install 0.8.4 or later, and run ALTER EXTENSION vector UPDATE."
        exam.found("Postgres", problem, cure, is_advice=True)
    if used > 0.9 * most:
        cure = "Raise max_connections. Allow 6 for each replica of each service."
        exam.found("Postgres", f"{used} of its {most} connections are in use", cure)
    if (apart := abs(clock - time.time())) > _CLOCK_SECONDS:
        cure = "Keep every machine's time with NTP. Tokens and exams depend on it."
        exam.found("Postgres", f"Its clock is {apart:.0f} s from this machine's", cure)


def _check_backlog(exam: Examination, service: str, backlog: Backlog) -> None:
    if backlog.outbox_age > _OUTBOX_SECONDS:
        problem = f"An event has waited {backlog.outbox_age:,.0f} s in its outbox"
        exam.found(service, problem, "It is down, or Kafka refuses it. Its log names the topic.")
    if backlog.job_age > _STUCK_SECONDS:
        problem = f"A job has been due for {backlog.job_age / 60:,.0f} minutes"
        exam.found(service, problem, "Start it, add a replica, or raise JOURNEY_JOB_SLOTS.")
    if backlog.waiting:
        cure = "Its log says for what: a store, a service, a provider, or a school's budget."
        exam.found(service, f"It has {counted(backlog.waiting, 'job')} waiting", cure)
    if backlog.failed_patches:
        problem = f"The graph has failed to take {backlog.failed_patches:,} of its changes"
        exam.found(service, problem, "See `journey dlq`, and then run `journey graph rebuild`.")
    if backlog.patch_age > _STUCK_SECONDS:
        problem = f"The graph is {backlog.patch_age / 60:,.0f} minutes behind it"
        exam.found(service, problem, "graph-writer and sync-retry must both be running.")
