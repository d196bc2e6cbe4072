"""Makes each service's role and schema, and applies its numbered SQL files."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

import asyncpg

from journey_runtime.postgres import schema_store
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


async def require_migrated(db: Connection, service: Service) -> None:
    applied = await schema_store.applied_migrations(db)
    missing = [name for name in migrations_of(service) if name not in applied]
    if missing:
        raise BadSettings(
            f"The database at {variable('postgres_url', service.name)} lacks {missing[0]}. "
            "Run `journey migrate`."
        )
    if await schema_store.sees_every_school(db, service.schema):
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
        await schema_store.lock_migrations(db)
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
    await schema_store.grant_use(db, service.schema, role)
    await schema_store.confine_tables(db, service.schema)
    await schema_store.open_graph_sync(db, service.schema, role if service.syncs_graph else None)
    return applied


async def _make_role(db: Connection, service: Service, url: str) -> str:
    parts = urlsplit(url)
    role = unquote(parts.username or "")
    if not role or role == await schema_store.current_role(db):
        setting = variable("postgres_url", service.name)
        raise BadSettings(f"{setting} is wrong: it must name a role for {service.name} alone.")
    await schema_store.save_role(db, role, unquote(parts.password or ""))
    return role


async def apply_migrations(db: Connection, service: Service, names: Collection[str]) -> list[str]:
    """For the rest of the transaction, the service's schema is first in the search path."""
    await schema_store.enter_schema(db, service.schema)
    wanted = set(names) - set(await schema_store.applied_migrations(db))
    pending = {name: path for name, path in migrations_of(service).items() if name in wanted}
    for name, path in pending.items():
        await schema_store.apply(db, name, path.read_text(encoding="utf-8"))
    return [f"{service.name}: {name}" for name in pending]
