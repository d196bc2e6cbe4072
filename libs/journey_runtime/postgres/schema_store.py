"""The statements that make a service's role and schema, and keep schools apart in it."""

from journey_runtime.postgres.database import Connection, fetch_column


async def run_ddl(db: Connection, template: str, *words: str) -> None:
    """DDL takes no parameters, so Postgres itself quotes the names."""
    statement = await db.fetchval("SELECT format($1, VARIADIC $2::text[])", template, words)
    await db.execute(statement)


async def _has_role(db: Connection, role: str) -> bool:
    return bool(await db.fetchval("SELECT true FROM pg_roles WHERE rolname = $1", role))


async def applied_migrations(db: Connection) -> list[str]:
    """Of the service whose schema is first in the connection's search path."""
    if await db.fetchval("SELECT to_regclass('migrations') IS NULL"):
        return []
    return await fetch_column(db, "SELECT name FROM migrations ORDER BY name")


async def was_upgraded_within(db: Connection, days: int) -> bool:
    query = """
        SELECT max(applied_at) > greatest(min(applied_at), now() - $1 * interval '1 day')
        FROM migrations
    """
    return bool(await db.fetchval(query, days))


async def sees_every_school(db: Connection, schema: str) -> bool:
    query = """
        SELECT rolsuper OR rolbypassrls OR pg_has_role(nspowner, 'USAGE')
        FROM pg_roles, pg_namespace WHERE rolname = user AND nspname = $1
    """
    return bool(await db.fetchval(query, schema))


async def lock_migrations(db: Connection) -> None:
    await db.execute("SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0")
    await db.execute("SELECT pg_advisory_lock(hashtext('journey migrations'))")


async def current_role(db: Connection) -> str:
    return str(await db.fetchval("SELECT current_user"))


async def save_role(db: Connection, role: str, password: str) -> None:
    if not await _has_role(db, role):
        await run_ddl(db, "CREATE ROLE %I LOGIN", role)
    if password:
        await run_ddl(db, "ALTER ROLE %I PASSWORD %L", role, password)


async def enter_schema(db: Connection, schema: str) -> None:
    template = """
        CREATE SCHEMA IF NOT EXISTS %1$I;
        SET LOCAL search_path = %1$I, public;
        CREATE TABLE IF NOT EXISTS migrations (
            name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
        COMMENT ON TABLE migrations IS 'Exempt: it describes the schema.';
    """
    await run_ddl(db, template, schema)


async def apply(db: Connection, name: str, statements: str) -> None:
    await db.execute(statements)
    await db.execute("INSERT INTO migrations (name) VALUES ($1)", name)


async def grant_use(db: Connection, schema: str, role: str) -> None:
    template = """
        GRANT USAGE ON SCHEMA %1$I TO %2$I;
        GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %1$I TO %2$I;
        GRANT USAGE ON ALL SEQUENCES IN SCHEMA %1$I TO %2$I;
        REVOKE INSERT, UPDATE, DELETE ON migrations FROM %2$I;
    """
    await run_ddl(db, template, schema, role)


async def confine_tables(db: Connection, schema: str) -> None:
    """No table can be forgotten: one without an institution or an exemption fails here.

    The owner sees all rows, for migrations and backups, even where it is no superuser. The
    subquery hides the school from the planner, which would take a new one to have no rows.
    """
    unconfined = """
        SELECT relname FROM pg_class
        WHERE relnamespace = $1::text::regnamespace AND relkind IN ('r', 'p')
          AND NOT relforcerowsecurity
          AND coalesce(obj_description(oid, 'pg_class'), '') NOT LIKE 'Exempt:%'
    """
    template = """
        ALTER TABLE %1$I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
        CREATE POLICY own_institution ON %1$I USING (institution = (SELECT current_institution()));
        CREATE POLICY owner ON %1$I TO CURRENT_USER USING (true);
    """
    for table in await fetch_column(db, unconfined, schema):
        await run_ddl(db, template, table)
    # A view would otherwise read with its owner's rights, past every policy.
    for view in await db.fetch("SELECT viewname FROM pg_views WHERE schemaname = $1", schema):
        await run_ddl(db, "ALTER VIEW %I SET (security_invoker)", view["viewname"])


async def open_graph_sync(db: Connection, schema: str, new_member: str | None) -> None:
    """To a group of roles, so that owners and sync-retry can be migrated in any order."""
    group = f"{await db.fetchval('SELECT current_database()')}_graph_sync"
    if not await _has_role(db, group):
        await run_ddl(db, "CREATE ROLE %I NOLOGIN", group)
    template = """
        GRANT USAGE ON SCHEMA %1$I TO %2$I;
        GRANT SELECT, UPDATE ON graph_sync TO %2$I;
        GRANT SELECT, DELETE ON graph_watches TO %2$I;
    """
    await run_ddl(db, template, schema, group)
    if new_member:
        await run_ddl(db, "GRANT %I TO %I", group, new_member)
