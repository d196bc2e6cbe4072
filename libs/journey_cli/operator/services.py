"""journey run, migrate and download."""

import asyncio
import gc
import os
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager

import uvloop

from journey_runtime import Service, migrator
from journey_runtime.kafka.client import Kafka
from journey_runtime.observability.logs import log_as_json
from journey_runtime.registry import load_service, service_names
from journey_runtime.replica import Replica
from journey_runtime.server.serving import run_until_signalled
from journey_runtime.settings import KafkaSettings, Settings, load_settings
from journey_runtime.terminal import AsJson, note, print_json, show


def chosen_services(names: Sequence[str]) -> list[Service]:
    everything = not names or "all" in names
    return [load_service(name) for name in (service_names() if everything else names)]


def run(service: str, /, *more: str) -> None:
    """Run one service, several or `all` in this process, until SIGTERM or Ctrl-C."""
    services = chosen_services([service, *more])
    settings = [chosen.load_settings(os.environ) for chosen in services]
    log_as_json(settings[0].log_level)
    runtimes = [*map(Replica, services, settings)]
    # Or each batch of events would have the collector walk all that was imported.
    gc.freeze()
    uvloop.run(run_until_signalled(runtimes))


def migrate(*services: str, json: AsJson = False) -> None:
    """Create or update the roles and schemas of the given services, or of all, and the topics."""
    applied = prepare_stores(chosen_services(services), os.environ)
    if json:
        print_json({"applied": applied})
    else:
        show("\n".join(applied) or "The database is up to date.")


def admin_url(environment: Mapping[str, str]) -> str:
    settings = load_settings(migrator.MigrationSettings, environment)
    return settings.postgres_admin_url.get_secret_value()


@asynccontextmanager
async def open_kafka(environment: Mapping[str, str]) -> AsyncIterator[Kafka]:
    kafka = Kafka(load_settings(KafkaSettings, environment, required=["kafka_servers"]))
    try:
        yield kafka
    finally:
        await kafka.close()


def with_their_urls(
    services: Sequence[Service], environment: Mapping[str, str]
) -> list[tuple[Service, str]]:
    """Those that have a database."""
    roles = []
    for service in services:
        if service.migrations is not None:
            url = load_settings(Settings, environment, service.name, ["postgres_url"]).postgres_url
            assert url is not None
            roles.append((service, url.get_secret_value()))
    return roles


def prepare_stores(services: Sequence[Service], environment: Mapping[str, str]) -> list[str]:
    # Here, so that a service loads only the events that it uses.
    from journey_cli.topics.reconcile import OWN_TOPICS

    async def prepare() -> list[str]:
        admin = admin_url(environment)
        async with open_kafka(environment) as kafka:
            applied = await migrator.migrate(admin, with_their_urls(services, environment))
            await kafka.ensure_topics(OWN_TOPICS)
        return applied

    return asyncio.run(prepare())


def download(*services: str) -> None:
    """Fetch what the given services, or all, need into the cache, so that they start offline."""
    download_for(chosen_services(services), note)


def download_for(services: Sequence[Service], report: Callable[[str], None]) -> None:
    for fetch in dict.fromkeys(service.download for service in services):
        if fetch is not None:
            fetch(report)
