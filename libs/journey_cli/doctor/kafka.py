"""Kafka: its topics, what nobody reads, and dead letters."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import chain

from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from journey_cli.doctor.findings import Checkup
from journey_cli.operator.services import open_kafka
from journey_cli.topics.reconcile import OWN_TOPICS
from journey_contracts.formatting import counted
from journey_runtime import Service
from journey_runtime.consumer.groups import groups_of
from journey_runtime.kafka.client import DEAD_LETTERS, Kafka
from journey_runtime.kafka.dead_letters import read_dead_letters
from journey_runtime.kafka.offsets import dropped_unread, extent_of, positions_of, unassigned
from journey_runtime.settings import Settings

IF_UNASSIGNED = "Start it, or restart it if it is running."
_MOST_LAG = 10_000
# A group takes this long to find a new topic and rebalance.
_REBALANCE_SECONDS = 6


async def check_kafka(
    checkup: Checkup, environment: Mapping[str, str], wired: Sequence[tuple[Service, Settings]]
) -> None:
    with checkup.of("Kafka", "Start it (`journey up` on one machine), or mend those settings."):
        async with open_kafka(environment) as kafka:
            topics = await kafka.topics()
            retention = kafka.settings.kafka_retention_days
            if missing := [topic for topic in OWN_TOPICS if topic not in topics]:
                problem = f"It lacks {counted(len(missing), 'topic')}, such as {missing[0]}"
                checkup.found("Kafka", problem, "Run `journey topics apply`.")
            if DEAD_LETTERS in topics and (letters := await read_dead_letters(kafka)):
                problem = f"It holds {counted(len(letters), 'dead letter')}"
                checkup.found("Kafka", problem, "`journey dlq` gives the causes, and retries them.")
            if any(settings.keep_days <= retention for _, settings in wired):
                problem = "It keeps events for longer than services remember having read them"
                cure = "Set JOURNEY_KEEP_DAYS above JOURNEY_KAFKA_RETENTION_DAYS."
                checkup.found("Kafka", problem, cure)
            services = [service for service, _ in wired]
            await _check_lag(checkup, kafka, services, topics)
            await _check_assignments(checkup, kafka, groups_of(kafka, services, topics))
            await _check_durability(checkup, kafka, topics)


async def _check_lag(
    checkup: Checkup, kafka: Kafka, services: Sequence[Service], topics: set[str]
) -> None:
    groups = groups_of(kafka, services, topics)
    starts, ends = await extent_of(kafka, {*chain(*groups.values())})
    dropped = await dropped_unread(kafka, groups, starts)
    for group, done in (await positions_of(kafka, groups, starts)).items():
        service = group.split(".")[-2]
        if lost := sum(dropped[group].values()):
            problem = f"Kafka has dropped {counted(lost, 'event')} that it had not read"
            checkup.found(service, problem, "Start it, and run `journey republish`.")
        lag = sum(ends[partition] - at for partition, at in done.items())
        if lag > _MOST_LAG:
            cure = "If that doesn't fall, see its log. If it falls slowly, add a replica."
            checkup.found(service, f"It has {lag:,} events to read", cure)


async def _check_assignments(
    checkup: Checkup, kafka: Kafka, groups: Mapping[str, Sequence[str]]
) -> None:
    unread = await unassigned(kafka, groups)
    for _ in range(_REBALANCE_SECONDS):
        if unread:
            await asyncio.sleep(1)
            unread = await unassigned(kafka, {group: groups[group] for group in unread})
    for group, partitions in unread.items():
        topic = min(partitions).topic
        problem = f"No consumer is assigned {counted(len(partitions), 'partition')}, as of {topic}"
        checkup.found(group.split(".")[-2], problem, IF_UNASSIGNED)


async def _check_durability(checkup: Checkup, kafka: Kafka, topics: set[str]) -> None:
    """By the settings in force, which a topic may have from its broker."""
    own = [topic for topic in OWN_TOPICS if topic in topics]
    resources = [ConfigResource(ConfigResourceType.TOPIC, kafka.prefix + topic) for topic in own]
    async with kafka.admin() as admin:
        replies = await admin.describe_configs(resources) if resources else []
    for *_, name, entries in chain.from_iterable(reply.resources for reply in replies):
        found = {setting: value for setting, value, *_ in entries}
        wanted = kafka.config_of(name.removeprefix(kafka.prefix))
        for setting in ("flush.messages", "message.timestamp.type"):
            if setting in wanted and found.get(setting, wanted[setting]) != wanted[setting]:
                problem = f"A power cut could lose events: {name} lacks {setting}={wanted[setting]}"
                checkup.found("Kafka", problem, "Run `journey topics apply`.")
                return
