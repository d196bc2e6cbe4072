"""Brings each topic's partitions and settings in line with the installation's."""

from collections.abc import Collection
from typing import Any, NamedTuple

from aiokafka.admin import AIOKafkaAdminClient, NewPartitions
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import for_code

from journey_cli.errors import CommandFailed
from journey_contracts.catalogue import EVENTS
from journey_contracts.external import EXTERNAL_TOPICS
from journey_runtime.kafka.client import DEAD_LETTERS, Kafka

OWN_TOPICS = (DEAD_LETTERS, *(topic for kind in EVENTS for topic in kind.topics()))
# Kafka's number for a setting that was made on the topic itself.
_SET_ON_TOPIC = 1


class Difference(NamedTuple):
    topic: str
    setting: str
    found: str | None
    wanted: str
    is_mended: bool = True


async def reconcile_topics(kafka: Kafka, *, dry_run: bool) -> list[Difference]:
    existing = await kafka.topics()
    missing = [topic for topic in OWN_TOPICS if topic not in existing]
    differences = [Difference(topic, "exists", None, "yes") for topic in missing]
    ours = [
        topic
        for topic in sorted(existing)
        if topic in OWN_TOPICS or topic.startswith(EXTERNAL_TOPICS)
    ]
    if ours:
        async with kafka.admin() as admin:
            configs = await _configs(admin, [kafka.prefix + topic for topic in ours])
            for described in await admin.describe_topics(list(configs)):
                config = configs[described["topic"]]
                differences += await _reconcile(kafka, admin, described, config, dry_run)
    if not dry_run:
        await kafka.ensure_topics(missing)
    return differences


async def _configs(admin: AIOKafkaAdminClient, names: Collection[str]) -> dict[str, dict[str, str]]:
    configs = {}
    resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in names]
    for reply in await admin.describe_configs(resources):
        for code, _, _, name, entries in reply.resources:
            _require_done(code, name)
            configs[name] = {
                key: value for key, value, _, source, *_ in entries if source == _SET_ON_TOPIC
            }
    return configs


async def _reconcile(
    kafka: Kafka, admin: AIOKafkaAdminClient, described: Any, config: dict[str, str], dry_run: bool
) -> list[Difference]:
    name = described["topic"]
    partitions = described["partitions"]
    topic = name.removeprefix(kafka.prefix)
    differences = []
    count = kafka.partitions_of(topic)
    wanted = kafka.config_of(topic)
    replicas = min(len(partition["replicas"]) for partition in partitions)
    if replicas < (least := kafka.settings.kafka_replicas):
        differences.append(Difference(topic, "replicas", str(replicas), str(least), False))
        # Asking more to be in sync than there are would stop all writing.
        del wanted["min.insync.replicas"]
    if len(partitions) < count:
        differences.append(Difference(topic, "partitions", str(len(partitions)), str(count)))
        if not dry_run:
            await admin.create_partitions({name: NewPartitions(count)})
    changed = [key for key, value in wanted.items() if config.get(key) != value]
    differences += [Difference(topic, key, config.get(key), wanted[key]) for key in changed]
    if changed and not dry_run:
        # This call drops whatever it is not given.
        resource = ConfigResource(ConfigResourceType.TOPIC, name, config | wanted)
        for reply in await admin.alter_configs([resource]):
            _require_done(reply.resources[0][0], name)
    return differences


def _require_done(code: int, topic: str) -> None:
    if code:
        raise CommandFailed(f"Kafka refuses the settings of {topic}: {for_code(code).__name__}.")
