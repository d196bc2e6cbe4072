"""One service's tables, out of Postgres and back in.

Only rows are kept. The migrations make the tables again, under the new installation's roles.
"""

from datetime import datetime
from typing import IO, BinaryIO, cast
from zipfile import ZipFile

from journey_cli.backups.manifest import ServiceBackup, TableBackup, table_entry
from journey_cli.errors import BadInput
from journey_contracts.base import PLATFORM
from journey_runtime import Service
from journey_runtime.jobs.worker import kind_of
from journey_runtime.migrator import apply_migrations
from journey_runtime.outbox.store import OUTBOXES_LOCK, SENT_TABLES
from journey_runtime.postgres import Connection, fetch_mapping
from journey_runtime.postgres.schema_store import applied_migrations, run_ddl, sees_every_school
from journey_runtime.settings import BadSettings, variable
from journey_runtime.work import FollowRestore, StartNight

_TABLES = """
    SELECT relname, array_agg(attname::text ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = to_regnamespace($1) AND relkind = 'r' AND relname <> 'migrations'
      AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname ORDER BY relname
"""
# Statements in pairs. Loading is quicker without these, and its order then doesn't matter.
_SET_ASIDE = """
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
           format('ALTER TABLE %s ADD CONSTRAINT %I %s',
                  conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE connamespace = to_regnamespace($1) AND contype = 'f'
    UNION ALL
    SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index JOIN pg_class ON oid = indexrelid
    WHERE relnamespace = to_regnamespace($1) AND NOT indisunique
    UNION ALL
    SELECT format('ALTER TABLE %s DISABLE TRIGGER USER', oid::regclass),
           format('ALTER TABLE %s ENABLE TRIGGER USER', oid::regclass)
    FROM pg_class WHERE relnamespace = to_regnamespace($1) AND relhastriggers
"""
# A night's scan would find the graph still empty, and keep that in the trend of coverage.
_PUT_NIGHTS_OFF = f"""
    UPDATE %I.jobs SET due_at = due_at + interval '24 hours'
        * ceil(extract(epoch FROM now() + interval '6 hours' - due_at) / 86400)
    WHERE name = '{StartNight.__name__}'
"""
_FOLLOW = f"""
    WITH turn AS (
        INSERT INTO job_turns (institution) VALUES ($1)
        ON CONFLICT (institution) DO UPDATE SET served_at = DEFAULT
    )
    INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
    VALUES ($1, '{FollowRestore.__name__}', jsonb_build_object('taken_at', $2::timestamptz),
            'service:operator', '', now())
"""


async def installed(db: Connection, service: Service) -> bool:
    if await db.fetchval("SELECT to_regnamespace($1) IS NULL", service.schema):
        return False
    if not await sees_every_school(db, service.schema):
        raise BadSettings(
            f"{variable('postgres_admin_url')} is wrong: its role can't see all of "
            f"{service.name}'s rows. Use the one that `journey migrate` ran as."
        )
    return True


async def hold_outboxes(db: Connection) -> None:
    """Until this connection closes, no relay drops a row."""
    await db.execute(f"SELECT pg_advisory_lock({OUTBOXES_LOCK})")


async def begin_snapshot(db: Connection) -> datetime:
    """A transaction's first query fixes its snapshot."""
    taken_at: datetime = await db.fetchval("SELECT clock_timestamp()")
    await db.execute("SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 1")
    return taken_at


async def dump(db: Connection, service: Service, archive: ZipFile) -> ServiceBackup:
    await run_ddl(db, "SET LOCAL search_path = %I, public", service.schema)
    tables = {}
    for name, columns in await db.fetch(_TABLES, service.schema):
        if name in SENT_TABLES:
            continue
        with archive.open(table_entry(service.name, name), "w", force_zip64=True) as entry:
            rows = await _copy_out(db, name, columns, entry)
        tables[name] = TableBackup(columns=columns, rows=rows)
    query = """
        SELECT sequencename, last_value FROM pg_sequences
        WHERE schemaname = $1 AND last_value IS NOT NULL
    """
    sequences = await fetch_mapping(db, query, service.schema)
    return ServiceBackup(
        migrations=await applied_migrations(db), tables=tables, sequences=sequences
    )


async def _copy_out(db: Connection, table: str, columns: list[str], entry: IO[bytes]) -> int:
    async def write(piece: bytes) -> None:
        entry.write(piece)

    return int((await db.copy_from_table(table, columns=columns, output=write)).split()[-1])


async def holds_a_school(db: Connection, service: Service) -> bool:
    for name, columns in await db.fetch(_TABLES, service.schema):
        if "institution" in columns:
            template = "SELECT true FROM %I.%I WHERE institution::text <> $1 LIMIT 1"
            query = await db.fetchval(
                "SELECT format($1, $2::text, $3::text)", template, service.schema, name
            )
            if await db.fetchval(query, str(PLATFORM)):
                return True
    return False


async def connected_role(db: Connection, roles: list[str]) -> str | None:
    query = """
        SELECT min(usename) FROM pg_stat_activity
        WHERE datname = current_database() AND usename = ANY($1)
    """
    role: str | None = await db.fetchval(query, roles)
    return role


async def make_room(db: Connection, replaced: list[Service]) -> None:
    await db.execute("SET LOCAL maintenance_work_mem = '256MB'")
    for service in replaced:
        await run_ddl(db, "DROP SCHEMA %I CASCADE", service.schema)


async def load(db: Connection, service: Service, share: ServiceBackup, archive: ZipFile) -> None:
    """Into a schema that is not there yet, which it leaves as the backup's release had it."""
    await apply_migrations(db, service, share.migrations)
    set_aside = await db.fetch(_SET_ASIDE, service.schema)
    for taking_off, _ in set_aside:
        await db.execute(taking_off)
    for name, table in share.tables.items():
        # A migration may have put rows there.
        await run_ddl(db, "TRUNCATE %I", name)
        with archive.open(table_entry(service.name, name)) as entry:
            rows = cast(BinaryIO, entry)
            done = await db.copy_to_table(name, columns=list(table.columns), source=rows)
        if done != f"COPY {table.rows}":
            raise BadInput(f"The backup is damaged: {service.name}'s {name} lacks rows.")
        await run_ddl(db, "ANALYZE %I", name)
    for _, putting_back in set_aside:
        await db.execute(putting_back)
    await db.executemany("SELECT setval(quote_ident($1), $2)", share.sequences.items())
    # So sync-retry fills the graph even if nothing more is done.
    await db.execute("UPDATE graph_sync SET state = 'pending', resends = 0, failure = NULL")


async def arrange_jobs(db: Connection, service: Service, taken_at: datetime) -> None:
    """Of a service that has just been restored."""
    await run_ddl(db, _PUT_NIGHTS_OFF, service.schema)
    if FollowRestore in map(kind_of, service.jobs):
        await db.execute(_FOLLOW, PLATFORM, taken_at)
