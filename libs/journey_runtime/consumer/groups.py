"""Which topics each service's consumer groups read."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from journey_contracts.external import EXTERNAL_TOPICS, ExternalEvent
from journey_runtime.kafka.client import Kafka
from journey_runtime.service import Service


def groups_of(
    kafka: Kafka, services: Sequence[Service], existing: Collection[str]
) -> dict[str, list[str]]:
    """The topics, among those that exist, of each of the services' groups."""
    groups = defaultdict[str, list[str]](list)
    outside = [topic for topic in existing if topic.startswith(EXTERNAL_TOPICS)]
    for service in services:
        for kind in dict.fromkeys(subscription.event for subscription in service.subscriptions):
            topics = groups[kafka.group(service.name, kind.lane)]
            topics += [topic for topic in kind.topics() if topic in existing]
            if issubclass(kind, ExternalEvent):
                topics += [topic for topic in outside if topic.endswith(f".{kind.channel}")]
    return {group: topics for group, topics in groups.items() if topics}
