"""Makes each service's role and schema, and applies its numbered SQL files."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

import asyncpg

from journey_runtime.database import Connection, connect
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


async def require_migrated(db: Connection, service: Service) -> None:
    try:
        applied = {row["name"] for row in await db.fetch("SELECT name FROM migrations")}
    except asyncpg.UndefinedTableError:
        applied = set()
    missing = [name for name in migrations_of(service) if name not in applied]
    if missing:
        raise BadSettings(
            f"The database at {variable('postgres_url', service.name)} lacks {missing[0]}. "
            "Run `journey migrate`."
        )
    if await db.fetchval("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = user"):
        raise BadSettings(
            f"{variable('postgres_url', service.name)} is wrong: its role bypasses row-level "
            "security, so schools would see each other's rows. Give the service a role of its own."
        )


async def migrate(admin_url: str, services: Sequence[tuple[Service, str]]) -> list[str]:
    """Takes each service with its own URL, which names its role. Returns what it applied."""
    db = await connect(admin_url, variable("postgres_admin_url"))
    applied = []
    try:
        await db.execute("SET lock_timeout = 0")
        await db.execute("SELECT pg_advisory_lock(hashtext('journey migrations'))")
        for service, url in services:
            async with db.transaction():
                role = await _make_role(db, service, url)
                applied += await _apply(db, service, role)
                await _confine_tables(db, service.schema)
                await _open_graph_sync(db, service, role)
    finally:
        await db.close()
    return applied


async def _run(db: Connection, template: str, *words: str) -> None:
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
        await _run(db, "CREATE ROLE %I LOGIN", role)
    if parts.password:
        await _run(db, "ALTER ROLE %I PASSWORD %L", role, unquote(parts.password))
    return role


async def _apply(db: Connection, service: Service, role: str) -> list[str]:
    await _run(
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
    done = {row["name"] for row in await db.fetch("SELECT name FROM migrations")}
    pending = {name: path for name, path in migrations_of(service).items() if name not in done}
    for name, path in pending.items():
        await db.execute(path.read_text(encoding="utf-8"))
        await db.execute("INSERT INTO migrations (name) VALUES ($1)", name)
    await _run(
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
    return [f"{service.name}: {name}" for name in pending]


async def _confine_tables(db: Connection, schema: str) -> None:
    """No table can be forgotten: one without an institution or an exemption fails here."""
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
        await _run(
            db,
            """
            ALTER TABLE %1$I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
            CREATE POLICY own_institution ON %1$I USING (institution = current_institution());
            """,
            table["relname"],
        )
    # A view would otherwise read with its owner's rights, past every policy.
    for view in await db.fetch("SELECT viewname FROM pg_views WHERE schemaname = $1", schema):
        await _run(db, "ALTER VIEW %I SET (security_invoker)", view["viewname"])


async def _open_graph_sync(db: Connection, service: Service, role: str) -> None:
    """Through a group, so that owners and sync-retry can be migrated in any order."""
    group = f"{await db.fetchval('SELECT current_database()')}_graph_sync"
    if not await _has_role(db, group):
        await _run(db, "CREATE ROLE %I NOLOGIN", group)
    await _run(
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
        await _run(db, "GRANT %I TO %I", group, role)
