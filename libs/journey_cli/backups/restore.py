"""Loads a backup. Postgres changes in one transaction, last, so a failed try can be repeated."""

import asyncio
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

from journey_cli.backups import events, table_store
from journey_cli.backups.manifest import EVENTS, Manifest, file_entry, too_new
from journey_cli.errors import BadInput
from journey_cli.operator.services import admin_url, open_kafka, with_their_urls
from journey_cli.topics.reconcile import OWN_TOPICS
from journey_runtime import Service
from journey_runtime.migrator import as_admin, migrate_service, migrations_of
from journey_runtime.postgres import Connection
from journey_runtime.settings import load_settings


def services_in(manifest: Manifest, services: Sequence[Service]) -> list[Service]:
    known = {service.name: service for service in services if service.migrations is not None}
    for name, share in manifest.services.items():
        if name not in known or not set(share.migrations) <= migrations_of(known[name]).keys():
            raise too_new(manifest)
    return [known[name] for name in manifest.services]


async def require_empty(services: Sequence[Service], environment: Mapping[str, str]) -> None:
    async with as_admin(admin_url(environment)) as db:
        await _replaceable(db, services)


async def load_backup(
    services: Sequence[Service],
    environment: Mapping[str, str],
    archive: ZipFile,
    manifest: Manifest,
    report: Callable[[str], None],
) -> None:
    saved = services_in(manifest, services)
    async with as_admin(admin_url(environment)) as db, open_kafka(environment) as kafka:
        present = await _replaceable(db, services)
        roles = with_their_urls(
            [service for service in services if service in saved + present], environment
        )
        names = [unquote(urlsplit(url).username or "") for _, url in roles]
        if role := await table_store.connected_role(db, names):
            message = f"A service is running: {role} is connected. Stop all of them, and try again."
            raise BadInput(message)
        for service in saved:
            await _load_files(service, environment, archive, manifest, report)
        async with db.transaction():
            await table_store.make_room(db, present)
            for service, url in roles:
                if service in saved:
                    report(f"Loading the tables of {service.name}")
                    await table_store.load(db, service, manifest.services[service.name], archive)
                await migrate_service(db, service, url)
                await table_store.arrange_jobs(db, service, manifest.taken_at)
            report("Sending the events that were on their way")
            await kafka.ensure_topics([*OWN_TOPICS, *manifest.outside_topics])
            await events.rewind(kafka, services)
            with archive.open(EVENTS) as entry:
                await events.send_events(kafka, entry)


async def _replaceable(db: Connection, services: Sequence[Service]) -> list[Service]:
    present = [service for service in services if await table_store.installed(db, service)]
    for service in present:
        if await table_store.holds_a_school(db, service):
            raise BadInput(
                f"This installation is not empty: {service.name} holds a school's data. "
                "Restore into a new database, or a new JOURNEY_HOME."
            )
    return present


async def _load_files(
    service: Service,
    environment: Mapping[str, str],
    archive: ZipFile,
    manifest: Manifest,
    report: Callable[[str], None],
) -> None:
    if service.files is None:
        return
    names = manifest.services[service.name].files
    async with service.files(load_settings(service.settings, environment, service.name)) as files:
        for done, name in enumerate(names):
            if done % 100 == 0:
                report(f"Loading the files of {service.name}: {done:,} of {len(names):,}")
            with tempfile.TemporaryDirectory(prefix="journey-") as folder:
                entry = file_entry(service.name, name)
                await files.add(name, Path(await asyncio.to_thread(archive.extract, entry, folder)))
