"""Takes a backup while the services go on working."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

from journey_cli.backups import events, table_store
from journey_cli.backups.manifest import EVENTS, FILE_NAME, MANIFEST, Manifest, file_entry
from journey_cli.operator.services import admin_url, open_kafka
from journey_contracts.external import EXTERNAL_TOPICS
from journey_runtime import Service
from journey_runtime.kafka.client import DEAD_LETTERS, Kafka
from journey_runtime.kafka.offsets import Extent, extent_of
from journey_runtime.migrator import as_admin
from journey_runtime.postgres import Connection
from journey_runtime.postgres.database import connect
from journey_runtime.settings import load_settings, variable


async def take_backup(
    services: Sequence[Service],
    environment: Mapping[str, str],
    archive: ZipFile,
    report: Callable[[str], None],
) -> Manifest:
    url = admin_url(environment)
    shares = {}
    async with open_kafka(environment) as kafka:
        async with as_admin(url) as db:
            services = [service for service in services if await table_store.installed(db, service)]
            async with _snapshot(db, url, kafka, services) as (taken_at, stretches):
                for service in services:
                    report(f"Saving the tables of {service.name}")
                    shares[service.name] = await table_store.dump(db, service, archive)
        report("Saving the events that are on their way")
        with archive.open(EVENTS, "w", force_zip64=True) as entry:
            count = sum([await events.write_events(kafka, stretch, entry) for stretch in stretches])
        outside = [topic for topic in await kafka.topics() if topic.startswith(EXTERNAL_TOPICS)]
    # After the snapshot, so that they include each one that it names.
    for service in services:
        names = await _save_files(service, environment, archive, report)
        shares[service.name] = shares[service.name].model_copy(update={"files": names})
    manifest = Manifest(
        release=metadata.version("journey-os"),
        taken_at=taken_at,
        services=shares,
        outside_topics=sorted(outside),
        events=count,
        withdrawals=Path(environment.get(variable("withdrawals"), "")).name or None,
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


@asynccontextmanager
async def _snapshot(
    db: Connection, url: str, kafka: Kafka, services: Sequence[Service]
) -> AsyncIterator[tuple[datetime, list[Extent]]]:
    """One moment of Postgres, and the stretches of Kafka that belong to it.

    No outbox drops a row between reading Kafka's ends and the snapshot. So an event from before
    the snapshot is in one or the other, and an event from after it is in neither.
    """
    oldest = await events.oldest_unread(kafka, services)
    # In this order, a dead letter that is made or retried meanwhile is among the unread events.
    letters = await extent_of(kafka, {DEAD_LETTERS} & await kafka.topics())
    async with db.transaction(isolation="repeatable_read", readonly=True):
        holder = await connect(url, variable("postgres_admin_url"))
        try:
            await table_store.hold_outboxes(holder)
            # Listed again, for an integration that has just been added.
            starts, ends = await extent_of(kafka, await events.topics_read(kafka, services))
            taken_at = await table_store.begin_snapshot(db)
        finally:
            await holder.close()
        yield taken_at, [Extent(starts | oldest, ends), letters]


async def _save_files(
    service: Service,
    environment: Mapping[str, str],
    archive: ZipFile,
    report: Callable[[str], None],
) -> tuple[str, ...]:
    if service.files is None:
        return ()
    async with service.files(load_settings(service.settings, environment, service.name)) as files:
        names = [name for name in await files.names() if FILE_NAME.fullmatch(name)]
        for done, name in enumerate(names):
            if done % 100 == 0:
                report(f"Saving the files of {service.name}: {done:,} of {len(names):,}")
            async with files.open(name) as path:
                entry = file_entry(service.name, name)
                await asyncio.to_thread(archive.write, path, entry, ZIP_STORED)
    return tuple(names)
