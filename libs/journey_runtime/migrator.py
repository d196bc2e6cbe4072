"""Makes each service's role and schema, and applies its numbered SQL files."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

import asyncpg

from journey_runtime.postgres.database import Connection, connect
from journey_runtime.service import Service
from journey_runtime.settings import BadSettings, PostgresUrl, SettingsGroup, variable

_RUNTIME_MIGRATIONS = Path(__file__).parent / "migrations"


class MigrationSettings(SettingsGroup):
    postgres_admin_url: PostgresUrl
    """The database, with a role that may create roles and schemas. No service needs it."""


def migrations_of(service: Service) -> dict[str, Path]:
    """In the order in which they apply: the runtime's, then the service's own."""
    assert service.migrations is not None
    folders = {"runtime": _RUNTIME_MIGRATIONS, service.name: service.migrations}
    return {
        f"{owner}/{path.name}": path
        for owner, folder in folders.items()
        for path in sorted(folder.glob("*.sql"))
    }


async def applied_migrations(db: Connection) -> list[str]:
    """Of the service whose schema is first in the connection's search path."""
    if await db.fetchval("SELECT to_regclass('migrations') IS NULL"):
        return []
    return [row["name"] for row in await db.fetch("SELECT name FROM migrations ORDER BY name")]


async def sees_every_school(db: Connection, schema: str) -> bool:
    query = """
        SELECT rolsuper OR rolbypassrls OR pg_has_role(nspowner, 'USAGE')
        FROM pg_roles, pg_namespace WHERE rolname = user AND nspname = $1
    """
    return bool(await db.fetchval(query, schema))


async def require_migrated(db: Connection, service: Service) -> None:
    applied = await applied_migrations(db)
    missing = [name for name in migrations_of(service) if name not in applied]
    if missing:
        raise BadSettings(
            f"The database at {variable('postgres_url', service.name)} lacks {missing[0]}. "
            "Run `journey migrate`."
        )
    if await sees_every_school(db, service.schema):
        raise BadSettings(
            f"{variable('postgres_url', service.name)} is wrong: its role bypasses row-level "
            "security, so schools would see each other's rows. Give the service a role of its own."
        )


@asynccontextmanager
async def as_admin(admin_url: str) -> AsyncIterator[Connection]:
    """No other migration, backup or restore runs meanwhile."""
    setting = variable("postgres_admin_url")
    db = await connect(admin_url, setting)
    try:
        await db.execute("SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0")
        await db.execute("SELECT pg_advisory_lock(hashtext('journey migrations'))")
        yield db
    except asyncpg.InsufficientPrivilegeError as error:
        raise BadSettings(
            f"The role of {setting} lacks a right: {error.args[0]}. It must own the database and "
            "have CREATEROLE, and someone who may must have run CREATE EXTENSION vector."
        ) from None
    finally:
        await db.close()


async def migrate(admin_url: str, services: Sequence[tuple[Service, str]]) -> list[str]:
    """Takes each service with its own URL, which names its role. Returns what it applied."""
    applied = []
    async with as_admin(admin_url) as db:
        for service, url in services:
            async with db.transaction():
                applied += await migrate_service(db, service, url)
    return applied


async def migrate_service(db: Connection, service: Service, url: str) -> list[str]:
    role = await _make_role(db, service, url)
    applied = await apply_migrations(db, service, migrations_of(service))
    await run_ddl(
        db,
        """
        GRANT USAGE ON SCHEMA %1$I TO %2$I;
        GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %1$I TO %2$I;
        GRANT USAGE ON ALL SEQUENCES IN SCHEMA %1$I TO %2$I;
        REVOKE INSERT, UPDATE, DELETE ON migrations FROM %2$I;
        """,
        service.schema,
        role,
    )
    await _confine_tables(db, service.schema)
    await _open_graph_sync(db, service, role)
    return applied


async def run_ddl(db: Connection, template: str, *words: str) -> None:
    """DDL takes no parameters, so Postgres itself quotes the names."""
    statement = await db.fetchval("SELECT format($1, VARIADIC $2::text[])", template, words)
    await db.execute(statement)


async def _has_role(db: Connection, role: str) -> bool:
    return bool(await db.fetchval("SELECT true FROM pg_roles WHERE rolname = $1", role))


async def _make_role(db: Connection, service: Service, url: str) -> str:
    parts = urlsplit(url)
    role = unquote(parts.username or "")
    if not role or role == await db.fetchval("SELECT current_user"):
        setting = variable("postgres_url", service.name)
        raise BadSettings(f"{setting} is wrong: it must name a role for {service.name} alone.")
    if not await _has_role(db, role):
        await run_ddl(db, "CREATE ROLE %I LOGIN", role)
    if parts.password:
        await run_ddl(db, "ALTER ROLE %I PASSWORD %L", role, unquote(parts.password))
    return role


async def apply_migrations(db: Connection, service: Service, names: Collection[str]) -> list[str]:
    """For the rest of the transaction, the service's schema is first in the search path."""
    await run_ddl(
        db,
        """
        CREATE SCHEMA IF NOT EXISTS %1$I;
        SET LOCAL search_path = %1$I, public;
        CREATE TABLE IF NOT EXISTS migrations (
            name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
        COMMENT ON TABLE migrations IS 'Exempt: it describes the schema.';
        """,
        service.schema,
    )
    wanted = set(names) - set(await applied_migrations(db))
    pending = {name: path for name, path in migrations_of(service).items() if name in wanted}
    for name, path in pending.items():
        await db.execute(path.read_text(encoding="utf-8"))
        await db.execute("INSERT INTO migrations (name) VALUES ($1)", name)
    return [f"{service.name}: {name}" for name in pending]


async def _confine_tables(db: Connection, schema: str) -> None:
    """No table can be forgotten: one without an institution or an exemption fails here.

    The owner sees all rows, for migrations and backups, even where it is no superuser. The
    subquery hides the school from the planner, which would take a new one to have no rows.
    """
    tables = await db.fetch(
        """
        SELECT relname FROM pg_class
        WHERE relnamespace = $1::text::regnamespace AND relkind IN ('r', 'p')
          AND NOT relforcerowsecurity
          AND coalesce(obj_description(oid, 'pg_class'), '') NOT LIKE 'Exempt:%'
        """,
        schema,
    )
    for table in tables:
        await run_ddl(
            db,
            """
            ALTER TABLE %1$I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
            CREATE POLICY own_institution ON %1$I
                USING (institution = (SELECT current_institution()));
            CREATE POLICY owner ON %1$I TO CURRENT_USER USING (true);
            """,
            table["relname"],
        )
    # A view would otherwise read with its owner's rights, past every policy.
    for view in await db.fetch("SELECT viewname FROM pg_views WHERE schemaname = $1", schema):
        await run_ddl(db, "ALTER VIEW %I SET (security_invoker)", view["viewname"])


async def _open_graph_sync(db: Connection, service: Service, role: str) -> None:
    """Through a group, so that owners and sync-retry can be migrated in any order."""
    group = f"{await db.fetchval('SELECT current_database()')}_graph_sync"
    if not await _has_role(db, group):
        await run_ddl(db, "CREATE ROLE %I NOLOGIN", group)
    await run_ddl(
        db,
        """
        GRANT USAGE ON SCHEMA %1$I TO %2$I;
        GRANT SELECT, UPDATE ON graph_sync TO %2$I;
        GRANT SELECT, DELETE ON graph_watches TO %2$I;
        """,
        service.schema,
        group,
    )
    if service.syncs_graph:
        await run_ddl(db, "GRANT %I TO %I", group, role)
